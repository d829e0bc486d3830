"""Tables as people save them."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from hmmcore.documents import ReadingChoices, ReadingLimits, read_document
from hmmcore.errors import InputError, LimitError

TEXTS = ["很好, 真的", '他说"不错"', "", "两行\n文字"]
CLEAN = 'id,评论\n1,"很好, 真的"\n2,"他说""不错"""\n3,\n4,"两行\n文字"\n'


def read_table(data, name, limits=None, **choices):
    choices = ReadingChoices(as_table=True, **choices)
    return read_document(name, data, choices, limits or ReadingLimits()).table


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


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
        f"sep=,\n{CLEAN}".encode(),
        CLEAN.replace("id,评论", ", 评论 ").encode(),
        CLEAN.replace("3,", "3").encode(),
        saved(
            workbook(
                说明=[["见下页"], ["三月"]], 数据=[["标题"], [], ["id", "评论"], *enumerate(TEXTS)]
            )
        ),
    ],
    ids=range(11),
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
