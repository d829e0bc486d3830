"""A file comes back as it was but for its edits, and what was replaced is nowhere in its bytes."""

import base64
import html
import io
import re
import textwrap
from datetime import date
from urllib.parse import quote, unquote

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from hmmcore.documents import read_document
from hmmcore.documents.rewriting import Edit, Stretch, rewrite, stretches
from hmmcore.documents.rewriting.editor import edited
from tests.core.made_files import (
    ROLES,
    SCHEMAS,
    archive,
    paragraph,
    patched,
    saved,
    unpacked,
    word_file,
    workbook,
)

SECRETS = {"王小明": "[人名1]", "Holloway": "[PERSON 2]", "13812345678": "[PHONE 1]"}
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\x08tEXtHollowayCRC!\0\0\0\0IENDCRC!"


def hidden(name, data, secrets=SECRETS):
    document, pattern = read_document(name, data), re.compile("|".join(map(re.escape, secrets)))
    # The edits are settled beforehand, so a stretch that was not listed is an error.
    edits = {
        stretch: [Edit(*own.span(), secrets[own[0]]) for own in pattern.finditer(stretch.text)]
        for stretch in stretches(document)
    }
    done = rewrite(document, edits.__getitem__)
    parts = unpacked(done.data) if done.data.startswith(b"PK") else {"": done.data}
    for path, content in parts.items():
        for encoding in "utf-8", "gb18030", "utf-16-le":
            text = unquote(html.unescape(content.decode(encoding, "ignore")))
            for spelling in done.name, path, text, re.sub(r"<[^>]*>|\s", "", text):
                assert not pattern.search(spelling), path
    assert not pattern.search(" ".join(map(str, done.notices)))
    return done


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab", max_size=3), min_size=1), st.lists(st.integers(0, 9), unique=True))
def test_edits_of_runs_add_up_to_the_edits_of_their_text(runs, cuts):
    text = expected = "".join(runs)
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    edits = [Edit(start, end, "X") for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    for start, end, _ in reversed(edits):
        expected = f"{expected[:start]}X{expected[end:]}"
    assert "".join(edited(runs, edits)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_plain_text_keeps_its_encoding_and_its_lines(encoding):
    text = "那天下午，从上海回来的老同学王小明在车站等了很久。他说路上遇见了李建国。" * 3
    source = "\r\n".join(textwrap.wrap(text, 15)) + "\r\n"
    assert "王\r\n小明" in source
    done = hidden("王小明的信.txt", source.encode(encoding))
    expected = re.sub(r"王(\s*)小(\s*)明", r"[人名1]\1\2", source)
    assert (done.name, done.data) == ("[人名1]的信.txt", expected.encode(encoding))


def test_a_replacement_that_the_encoding_lacks_makes_the_file_utf8():
    done = hidden("a.txt", "Café Holloway".encode("cp1252"), {"Holloway": "██"})
    assert done.data.decode("utf-8-sig") == "Café ██"


def test_a_csv_changes_only_in_the_cells_that_are_edited():
    source = '王小明表\r\n"id";姓名;话\r\n007;王小明;"说""好""\n13812345678"\r\n\r\n2;Holloway;"x"'
    done = hidden("a.csv", source.encode("gbk"), SECRETS | {"Holloway": "a;b"})
    assert done.data.decode("gbk") == (
        '[人名1]表\r\n"id";姓名;话\r\n007;[人名1];"说""好""\n[PHONE 1]"\r\n\r\n2;"a;b";"x"'
    )
    assert Stretch("王小明", "cell", "姓名") in stretches(read_document("a.csv", source.encode()))


def test_a_web_page_keeps_its_markup():
    picture, attached = (base64.b64encode(data).decode() for data in (PNG, b"Holloway"))
    page = f"""<!DOCTYPE html><html><head><meta charset="gbk"><title>王小明</title>
        <meta name="author" content="Ann"><style>p > b::after {{content: "Holloway"}}</style>
        <script>x = "\\u738b\\u5c0f\\u660e"</script></head><body><!-- Holloway -->
        <p class="a" data-who='"\\u738b\\u5c0f\\u660e"' onclick="f('Holloway')">&#29579;<b>小
        明</b>来了 &lt;3<p><ruby>王小明<rt>xiaoming</rt></ruby><p>Hollo<i hidden>?</i>way
        <a href="/u/{quote("王小明")}?a=1&amp;b=2" title="Holloway">家</a><br>
        <ann@example.com>
        <div hidden>王<b>小明</b></div><input value="13812345678"><textarea>Holloway</textarea>
        <img alt="王小明" src="data:image/png;base64,{picture}"><iframe srcdoc="Holloway">
        Holloway</iframe><a href="data:text/plain;base64,{attached}">x</a></body></html>Holloway"""
    done = hidden("a.html", page.encode("gbk"))
    written = done.data.decode("gbk")
    text = read_document("a.html", done.data).text
    assert text.startswith("[人名1]来了 <3\n[人名1]\n[PERSON 2]家")
    assert f'href="/u/{quote("[人名1]")}?a=1&amp;b=2"' in written
    assert 'p > b::after {content: "[PERSON 2]"}' in written
    assert not re.search(f"Ann|ann@|738b|xiaoming|{re.escape(picture)}|{attached}", written)
    assert "pictures in a.html (1 in all)" in str(done.notices[-1])


def test_a_word_document_is_searched_in_every_part():
    box = f"<w:txbxContent>{paragraph('王', '小明')}</w:txbxContent>"
    body = paragraph("见到王", "<w:r><w:rPr><w:b/></w:rPr><w:t>小明了</w:t></w:r>") + paragraph(
        '<w:del w:author="Ann"><w:r><w:delText>Old Holloway</w:delText></w:r></w:del>',
        '<w:ins w:author="Ann"><w:r><w:t>Holloway</w:t></w:r></w:ins>',
        '<w:bookmarkStart w:name="Holloway"/><w:hyperlink r:id="hyperlink" w:tooltip="王小明"/>',
        '<w:r><w:instrText>HYPERLINK "mailto:Hollo</w:instrText>'
        '<w:instrText>way"</w:instrText></w:r>',
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>"
        f'<v:shape alt="王小明" o:gfxdata="UEsD"><v:imagedata r:id="image"/>{box}</v:shape>'
        "</mc:Fallback></mc:AlternateContent></w:r>",
        '<w:r><w:object><o:OLEObject r:id="oleObject"/></w:object></w:r>',
        "<w:r><w:ruby><w:rt><w:r><w:t>xiaoming</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>王小明"
        "</w:t></w:r></w:rubyBase></w:ruby></w:r>",
    )
    data = word_file(
        body + '<w:altChunk r:id="aFChunk"/>',
        header=paragraph("Holloway"),
        footnotes=f"<w:footnote>{paragraph('138', '12345678')}</w:footnote>",
        comments=f'<w:comment w:author="Ann" w:initials="Ann">{paragraph("王小明")}</w:comment>',
        settings='<w:docVars><w:docVar w:name="a" w:val="Ann"/></w:docVars>',
        hyperlink=(f"https://example.com/{quote('王小明')}", None),
        image=("media/Holloway.png", PNG),
        oleObject=("embeddings/a.bin", "Holloway".encode("utf-16-le")),
        customXml=("item.xml", "<a>Ann</a>"),
        aFChunk=("more.html", "<p>还有王小明"),
    )
    done = hidden("a.docx", archive(unpacked(data) | {"unlinked.txt": "Holloway"}))
    assert read_document("a.docx", done.data).text == (
        "见到[人名1]了\n[PERSON 2][人名1]\n[人名1]\n还有[人名1]\n\n[PHONE 1]\n\n[PERSON 2]"
    )
    everything = b"".join(unpacked(done.data).values()).decode(errors="ignore")
    assert re.search("<w:b/></w:rPr><w:t[^>]*>了<", everything)
    assert not re.search("Ann|Old|xiaoming|UEsD|oleObject", everything)
    notices = " ".join(map(str, done.notices))
    assert all(word in notices for word in ("deletions", "embedded", "authors", "pictures"))


def test_a_workbook_is_searched_in_every_part_and_its_formulas_follow():
    rows = [["id", "王小明", "phone"], [1, "x", 13812345678], [2, date(2024, 3, 1), 5]]
    book = workbook(data=rows, 王小明=[["Holloway"]])
    sheet, book.properties.creator, book["王小明"].sheet_state = book["data"], "Ann", "hidden"
    sheet["B2"] = CellRichText("见王", TextBlock(InlineFont(b=True), "小明了"))
    sheet["A5"] = '=王小明!A1&"Holloway"&SUM(Staff[王小明])&Holloway_pay'
    sheet["A2"].comment = Comment("问王小明", "Ann")
    sheet["A3"].hyperlink = "mailto:Holloway@example.com"
    sheet.oddHeader.left.text = "Holloway"
    sheet.add_table(Table(displayName="Staff", ref="A1:C3"))
    sheet.add_data_validation(
        DataValidation(
            "list",
            '"王小明,别人"',
            prompt="Holloway",
            sqref="D1",
        )
    )
    book.defined_names["Holloway_pay"] = DefinedName("Holloway_pay", attr_text="'王小明'!$A$1")
    chart = BarChart()
    chart.title = "Holloway"
    chart.add_data(Reference(book["王小明"], 1, 1, 1, 1))
    sheet.add_chart(chart)
    data = patched(saved(book), "xl/worksheets/sheet1.xml", "</f><v></v>", "</f><v>13812345678</v>")
    done = hidden("a.xlsx", data)
    back = openpyxl.load_workbook(io.BytesIO(done.data), rich_text=True)
    sheet = back["data"]
    assert (back.sheetnames, back["(人名1)"].sheet_state) == (["data", "(人名1)"], "hidden")
    assert [cell.value for cell in sheet[1]] == sheet.tables["Staff"].column_names
    assert [str(run) for run in sheet["B2"].value] == ["见[人名1]", "了"]
    assert (sheet["C2"].value, sheet["B3"].is_date, sheet["C3"].value) == ("[PHONE 1]", True, 5)
    (name,) = back.defined_names
    assert sheet["A5"].value == f"""='(人名1)'!A1&"[PERSON 2]"&SUM(Staff['[人名1']])&{name}"""
    assert (sheet["A2"].comment.text, len(sheet._charts)) == ("问[人名1]", 1)
    assert b"Ann" not in b"".join(unpacked(done.data).values())


def test_shared_strings_and_pivot_caches_keep_nothing():
    main = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
    data = saved(workbook(a=[["x", "y"]]))
    for letter, number in ("x", 0), ("y", 1):
        old = f't="inlineStr"><is><t>{letter}</t></is>'
        data = patched(data, "xl/worksheets/sheet1.xml", old, f't="s"><v>{number}</v>')
    new = "".join(
        f'<Relationship Id="{role}" Type="{ROLES}/{role}" Target="{role}.xml"/>'
        for role in ("sharedStrings", "pivotCacheDefinition")
    )
    data = patched(data, "xl/_rels/workbook.xml.rels", "</Rel", f"{new}</Rel")
    parts = {
        "xl/sharedStrings.xml": f"<sst {main}><si><t>王小明</t><rPh><t>Ann</t></rPh></si>"
        "<si><t>kept</t></si><si><t>Ann was deleted</t></si></sst>",
        "xl/pivotCacheDefinition.xml": f'<p {main} refreshedBy="Ann"><sharedItems '
        'maxValue="13812345678"><s v="Holloway"/><n v="13812345678"/></sharedItems></p>',
    }
    done = hidden("a.xlsx", archive(unpacked(data) | parts))
    table = read_document("a.xlsx", done.data).table
    assert (table.header or table.rows[0]) == ["[人名1]", "kept"]
    assert b"Ann" not in b"".join(unpacked(done.data).values())


def test_an_e_book_comes_back_as_text_and_says_so():
    package = '<p><manifest><item id="a" href="a.html"/></manifest>'
    package += '<spine><itemref idref="a"/></spine></p>'
    container = '<c><rootfile full-path="p.opf"/></c>'
    data = archive({"META-INF/container.xml": container, "p.opf": package, "a.html": "<p>王小明来"})
    done = hidden("Holloway.epub", data)
    assert (done.name, done.data.decode()) == ("[PERSON 2].txt", "[人名1]来\n")
    assert "comes back as text" in str(done.notices[0])
