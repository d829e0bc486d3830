"""Tables as people save them."""

import io
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from hmmcore.dictionary.entries import read_entries
from hmmcore.documents import ReadingChoices, ReadingLimits, read_document, read_list
from hmmcore.documents.columns import lost_in_writing, write_table
from hmmcore.errors import InputError, LimitError
from tests.core.made_files import archive, patched, saved, unpacked, workbook

SHEET = "xl/worksheets/sheet1.xml"
TEXTS = ["很好, 真的", '他说"不错"', "", "两行\n文字"]
CLEAN = 'id,评论\n1,"很好, 真的"\n2,"他说""不错"""\n3,\n4,"两行\n文字"\n'


def read_table(data, name, limits=None, **choices):
    choices = ReadingChoices(as_table=True, **choices)
    return read_document(name, data, choices, limits or ReadingLimits()).table


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("gbk"),
        CLEAN.replace(",", "\t").replace("\t 真", ", 真").encode("utf-16"),
        CLEAN.replace(",", ";").replace("; 真", ", 真").encode(),
        f"三月的评论\n\n{CLEAN}\n\n".encode(),
        f"三月的评论,\n,\n{CLEAN},\n".encode(),
        CLEAN.replace("\n", "\r").replace("行\r", "行\n").encode(),
        f"详情,\n{CLEAN}".encode(),
        f"sep=,\n{CLEAN}".encode(),
        CLEAN.replace("id,评论", ", 评论 ").encode(),
        CLEAN.replace("3,", "3").encode(),
        saved(
            workbook(
                说明=[["见下页"], ["三月"]], 数据=[["标题"], [], ["id", "评论"], *enumerate(TEXTS)]
            )
        ),
    ],
    ids=range(13),
)
def test_every_way_of_saving_gives_the_same_texts(data):
    table = read_table(data, "reviews")
    assert table.text_column() == "评论"
    assert table.texts("评论") == TEXTS


def test_one_column_keeps_its_commas_and_stray_quotes():
    lines = ["好,很好", '"好"的', "不错", "行"]
    assert read_table("\n".join(["text", *lines]).encode(), "a.csv").texts("text") == lines


def test_a_column_is_found_by_a_loose_name_or_its_letter():
    table = read_table("Text,Text,\n甲,乙,丙\n".encode(), "a.csv")
    assert table.columns == ("Text", "Text (B)", "C")
    assert [table.texts(name) for name in (" ＴＥＸＴ", "b", "C")] == [["甲"], ["乙"], ["丙"]]
    with pytest.raises(InputError, match=r"The columns are: Text, Text \(B\), C"):
        table.texts("review")


def test_the_header_can_be_named_or_absent():
    data = "导出,三月\nid,text\n1,好\n".encode()
    assert read_table(data, "a.csv", column="text").texts("text") == ["好"]
    assert read_table(data, "a.csv", header_row=2).first_row == 3
    assert read_table(data, "a.csv", header_row=0).texts("B") == ["三月", "text", "好"]


def test_numbers_and_dates_read_as_they_are_shown():
    book = workbook(a=[["x"], [1], [12.0], [0.5], [datetime(2024, 3, 1).date()], [True], [63]])
    book["a"]["A7"].number_format = "000000"
    shown = ["1", "12", "0.5", "2024-03-01", "TRUE", "000063"]
    assert read_table(saved(book), "a.xlsx").texts("x") == shown


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        ('id,text\n1,"好\n2,坏\n3,行\n'.encode(), "line 2"),
        ("id,text\n1,好\n2,坏,很坏\n3,行\n".encode(), "Row 3 has more cells"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "or .xlsx without"),
        (b"%PDF-1.7", "pdf, not a table"),
        (saved(workbook(a=[["x"]]))[:300], "damaged"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data, "a.csv")


def test_limits_cover_what_a_workbook_unpacks_to():
    far = workbook(a=[["x"], ["y"]])
    far["a"]["XFD2000"] = "far away"
    with pytest.raises(LimitError, match="cells"):
        read_table(saved(far), "a.xlsx")
    repeated = saved(workbook(a=[["好" * 1000]] * 200))
    with pytest.raises(LimitError, match="characters"):
        read_table(repeated, "a.xlsx", limits=ReadingLimits(characters=100_000))
    with zipfile.ZipFile(file := io.BytesIO(repeated), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 2**21)
    with pytest.raises(LimitError, match="larger than the limit of 2 MB"):
        read_table(file.getvalue(), "a.xlsx", limits=ReadingLimits(unpacked_bytes=2**21))


@pytest.mark.parametrize(
    ("source", "header_row"),
    [
        ("id,review,,\n1,{},a,b\n2,{},c,d\n3,{},e,f", 1),
        ("1,{}\n2,{}\n3,{}", 0),
        ("{}\n{}\n{}", 0),
        ("{},好评\n{},差评\n{},好评", 0),
        ("反馈\n{}\n{}\n{}", 1),
        ("明细,,金额\nid,review,price\n1,{},5\n2,{},6\n3,{},7", 2),
        ("```tsv\n姓名\t评论\n甲\t{}\n乙\t{}\n丙\t{}\n```", 2),
    ],
)
def test_every_text_is_read_whatever_the_header(source, header_row):
    texts = ["质量很好", "物流很快", "还会再来买"]
    document = read_document("a.csv", source.format(*texts).encode())
    assert (document.texts[:3], document.choices.header_row) == (texts, header_row)


def test_data_may_be_wider_than_its_header():
    rows = [["id", "review"], [1, "质量很好"], *([n, "很快", "注", "x"] for n in (2, 3, 4))]
    assert read_document("a", saved(workbook(a=rows))).texts == ["质量很好", *["很快"] * 3]


def test_a_comma_in_every_text_parts_no_columns():
    texts = ["质量很好,物流快", "不错,还会再来", "一般,有点贵"]
    assert read_document("a.csv", "\n".join(["review", *texts]).encode()).texts == texts


@pytest.mark.parametrize("separator", "\t,")
def test_stray_quotes_that_pair_up_swallow_no_rows(separator):
    texts = ['"质量很好', "物流很快", '屏幕是15"', "不错"]
    lines = [f"id{separator}review", *(f"{n}{separator}{text}" for n, text in enumerate(texts))]
    assert read_document("a.tsv", "\n".join(lines).encode()).texts == texts


def test_chinese_date_formats_and_durations_stay_dates():
    book = workbook(a=[["x"], [45352], [timedelta(hours=26, minutes=30)], ["#N/A"]])
    book["a"]["A2"].number_format = "mm-dd-yy"
    data = patched(saved(book), "xl/styles.xml", 'numFmtId="14"', 'numFmtId="31"')
    assert read_table(data, "a").texts("x") == ["2024-03-01", "26:30:00", "#N/A"]


def test_a_strict_workbook_with_backslashes_is_read():
    parts = unpacked(saved(workbook(a=[["text"], ["好"]])))
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = b"purl.oclc.org/ooxml/spreadsheetml/main"
    data = archive({n.replace("/", "\\"): own.replace(usual, strict) for n, own in parts.items()})
    assert read_document("a.xlsx", data).texts == ["好"]
    assert with_added(read_document("a.xlsx", data)).table.texts("new") == ["<0>"]


def test_formulas_without_values_and_other_sheets_are_named():
    book = workbook(a=[["title", "review"], ["质量很好", "=A2"]], more=[["x"]], blank=[])
    document = read_document("a.xlsx", saved(book))
    sheets, formulas = document.notices
    assert (sheets.values["others"], formulas.values["columns"]) == ("more", "B")
    with pytest.raises(InputError, match="formulas without saved values"):
        document.table.texts("review")


def test_a_formula_of_text_without_a_value_is_named_and_stays():
    data = saved(workbook(a=[["review"], ["质量很好", "=A2"]]))
    data = patched(data, SHEET, '"B2"><f>A2</f><v></v>', '"B2" t="str"><f>A2</f>')
    document = read_document("a.xlsx", data)
    assert "without saved values" in str(*document.notices)
    assert b"<f>A2</f>" in unpacked(with_added(document).data)[SHEET]


def test_a_workbook_with_macros_comes_back_as_a_plain_xlsx():
    data = saved(workbook(a=[["review"], ["质量很好"]]))
    usual = "openxmlformats-officedocument.spreadsheetml.sheet.main"
    data = patched(data, "[Content_Types].xml", usual, "ms-excel.sheet.macroEnabled.main")
    link = '<Relationship Id="m" Type="a/vbaProject" Target="vbaProject.bin"/></Relationships>'
    data = patched(data, "xl/_rels/workbook.xml.rels", "</Relationships>", link)
    document = read_document("a.xlsm", archive(unpacked(data) | {"xl/vbaProject.bin": b"1"}))
    written = str(unpacked(with_added(document).data))
    assert usual in written
    assert "vbaProject" not in written
    assert "macros" in str(*lost_in_writing(document, "xlsx"))


def test_a_row_of_empty_cells_counts_towards_the_limit():
    data = patched(saved(workbook(a=[["x"]])), SHEET, "</row>", "<c/>" * 2000 + "</row>")
    with pytest.raises(LimitError, match="1,000 cells"):
        read_table(data, "a.xlsx", limits=ReadingLimits(cells=1000))


def with_added(document):
    added = {"new": [f"<{row}>" * bool(text) for row, text in enumerate(document.texts)]}
    write_table(document, added, "xlsx", file := io.BytesIO())
    return read_document("out.xlsx", file.getvalue())


def test_a_workbook_comes_back_as_the_same_workbook():
    rows = [["三月"], ["id", "review", "twice"], [1, "很好", "=A3*2"], [], [2, "一般", "=A5*2"]]
    book = workbook(data=rows, other=[[1]])
    sheet = book["data"]
    sheet.merge_cells("A1:C1")
    sheet["B3"].hyperlink = "https://example.com"
    sheet["C2"].font = sheet["D3"].font = sheet["F3"].font = Font(bold=True)
    sheet.column_dimensions.group("D", "F", hidden=True)
    sheet.add_table(Table(displayName="Reviews", ref="A2:C5"))
    sheet.add_chart(chart := BarChart())
    chart.add_data(Reference(sheet, 1, 3, 1, 5))
    data = saved(book)
    written = with_added(read_document("a.xlsx", data)).data
    before, after = unpacked(data), unpacked(written)
    assert {path for path in before if after[path] != before[path]} == {
        SHEET,
        "xl/tables/table1.xml",
    }
    back = openpyxl.load_workbook(io.BytesIO(written))["data"]
    assert [row[:3] for row in back.values] == [row[:3] for row in sheet.values]
    assert [cell.value for cell in back["D"]] == [None, "new", "<0>", None, "<2>"]
    assert back["B3"].hyperlink and back["D2"].font.b and back["F3"].font.b
    assert [back.column_dimensions[letter].hidden for letter in "DE"] == [False, True]
    assert (back.tables["Reviews"].ref, str(back.merged_cells)) == ("A2:D5", "A1:C1")


def test_columns_are_added_to_a_sheet_with_prefixes_and_no_places():
    cell = "<x:c t='inlineStr'><x:is><x:t>{}</x:t></x:is></x:c>"
    rows = "<x:row/>".join(f"<x:row>{cell.format(own)}</x:row>" for own in ("text", "好"))
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f"<x:worksheet xmlns:x='{main}'><x:sheetData>{rows}</x:sheetData></x:worksheet>"
    data = archive(unpacked(saved(workbook(a=[]))) | {SHEET: sheet})
    assert with_added(read_document("a.xlsx", data)).table.texts("new") == ["", "<1>"]


def test_ods_comes_back_as_xlsx_with_every_sheet():
    def sheet(name, *cells):
        rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
        return f'<table:table table:name="{name}">{rows}</table:table>'

    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    day = '<table:table-cell office:value-type="date" office:date-value="2024-03-01"/>'
    content = sheet("a", text.format("text"), text.format("好")) + sheet("b", day)
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content}
    document = read_document("a.ods", archive(parts | {"META-INF/manifest.xml": "<m/>"}))
    written = with_added(document)
    assert written.table.rows == [["好", "<0>"]]
    assert read_table(written.data, "a", sheet="b", header_row=0).rows == [[date(2024, 3, 1)]]
    assert "without formulas" in str(*lost_in_writing(document, "xlsx"))
    assert "saved values" not in " ".join(map(str, document.notices))
    parts["content.xml"] += sheet("c", '<table:table-cell table:formula="of:=[.A1]"/>')
    unsaved = read_document("a.ods", archive(parts | {"META-INF/manifest.xml": "<m/>"}))
    assert "saved values" in str(unsaved.notices[-1])


def test_xls_comes_back_as_xlsx_with_every_sheet():
    """LibreOffice saved this file, since no library that the tests use can write xls."""
    data = (Path(__file__).parents[1] / "data" / "reviews.xls").read_bytes()
    document = read_document("a.xls", data)
    assert document.table.groups("地区") == ["华北", "华北"]
    written = with_added(document).table
    assert written.columns == ("地区", "日期", "评论", "new")
    assert written.rows[0] == ["华北", date(2024, 3, 1), "北京的门店很好。", "<0>"]
    assert written.sheets == ("明细", "汇总")


def test_markup_under_the_name_of_a_workbook_is_not_read_as_rows():
    with pytest.raises(InputError, match="Save its table as xlsx"):
        read_table(b"<table>\n<tr><td>Fine</td></tr>\n</table>", "export.xls")


def test_a_merged_cell_names_the_group_of_every_row_that_it_covers():
    rows = [[area, "很好。"] for area in ("华北", None, None, "华东", None)]
    book = workbook(a=[["标题", None, None, "单位：元"], ["地区", "评论"], *rows])
    for area in "A1:B1", "A3:A4", "A6:A9":
        book["a"].merge_cells(area)
    table = read_table(saved(book), "a.xlsx")
    assert table.groups("地区") == ["华北", "华北", "", "华东", "华东"]


TERMS = [["阿司匹林", "药品"], ["vitamin B 12", "营养"]]


@pytest.mark.parametrize(
    "rows",
    [
        [["药品名称", "类别"], *TERMS],
        [["药品名称", "大类"], *TERMS],
        [["药品", "类别"], *TERMS, ["", "其他"]],
        [["常用药品表"], [], ["term", "label"], *TERMS, ["合计", "2"]],
        [["id", "类别", "药品名称"], *([str(n), *term[::-1]] for n, term in enumerate(TERMS))],
    ],
)
def test_a_list_of_terms_is_read_as_a_table(rows):
    for data in "\n".join(map(",".join, rows)).encode("gbk"), saved(workbook(a=rows)):
        entries = read_entries(read_list("a.csv", data).text.split("\n"), 10)
        assert [[word, entries.labels[n]] for n, word in enumerate(entries.words)] == TERMS
