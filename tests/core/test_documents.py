"""Files of each format as running text, and which lines count as hard-wrapped."""

import io
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from hmmcore.documents import ReadingLimits, Section, read_collection, read_document
from hmmcore.documents.paragraphs import is_heading
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError, LimitError

CHINESE = (
    "那天下午，从上海回来的老同学王小明在车站等了很久。他说路上遇见了李建国，两个人谈起"
    "1998年的事情，都觉得时间过得太快。后来天黑了，他们才各自回家。"
)
ENGLISH = (
    "On the morning after the fair, a letter came for Margaret Holloway from her brother. "
    "She read it twice at the gate, and then walked over to Thornfield to show it to the "
    "vicar, who had never been to Thornfield before that spring."
)


def folded(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def archive(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as made:
        for name, content in members.items():
            made.writestr(name, content)
    return file.getvalue()


def epub(first, second, **more):
    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
        <item id="b" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="text/z%201.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"""
    page = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>{}</body></html>'
    return archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
            "O/p.opf": package,
            "O/a.xhtml": page.format(second),
            "O/text/z 1.xhtml": page.format(first),
            **more,
        }
    )


def typeset(*pages, password=None):
    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        content.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {shown} ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("width", [15, 20, 31])
@pytest.mark.parametrize("between", [[], [""]])
def test_wrapped_chinese_is_joined_and_headings_stay_apart(width, between):
    paragraph = "　　" + CHINESE
    lines = ["第一章 重逢", *folded(paragraph, width), *between, *folded(paragraph, width)]
    assert unwrap(lines) == ["第一章 重逢", paragraph, *between, paragraph]


@pytest.mark.parametrize("width", [40, 58, 72])
def test_wrapped_english_is_joined(width):
    lines = ["Chapter 1", *textwrap.wrap(ENGLISH, width), "", "Nobody answered."]
    assert unwrap(lines) == ["Chapter 1", ENGLISH, "", "Nobody answered."]


def test_a_wrapped_letter_in_a_book_of_whole_paragraphs_is_joined():
    whole = "    " + CHINESE * 3
    letter = ["    " + line for line in (CHINESE[:32], CHINESE[32:])]
    lines = "\n\n".join([whole, *letter, whole]).split("\n")
    assert unwrap(lines) == [whole, "", "    " + CHINESE, "", whole]


@pytest.mark.parametrize(
    "lines",
    [
        ["白日依山尽，黄河入海流。", "欲穷千里目，更上一层楼。"] * 2,
        ["质量很好，物流也很快。下次还来", "一般", "用了三天就坏了，客服也不理人，再也不买了。"],
        ["国务院发布新一轮促进消费的措施", "北京今年将新建三十所中小学校舍"] * 3,
        ["新一轮促进消费的措施昨天在北京发布", "有关部门表示，措施将从下月起实行。"],
        ["Anna Berg flew to Oslo on Monday.", "Peter Lund stayed behind in Bergen."],
        ["University of California, Berkeley", "Massachusetts Institute of Technology"] * 2,
    ],
)
def test_lines_that_stand_alone_are_left(lines):
    assert unwrap(lines) == lines


def test_headings_are_told_from_sentences():
    assert all(map(is_heading, ["第一二〇回　甲乙，丙丁", "第3章重逢", "CHAPTER IV.", "## Notes"]))
    assert not any(map(is_heading, ["第三章写得最好。", "Part of it was lost", "Book I read it"]))


def test_a_collection_knows_its_files_and_headings():
    files = [("甲.txt", f"第一回 起\r\n{CHINESE}\r\n".encode("gbk")), ("b.HTM", b"<h2>End</h2>So.")]
    read = read_collection(files)
    assert read.text == f"第一回 起\n{CHINESE}\n\nEnd\nSo."
    second = read.text.index("End")
    assert read.headings == (Section("第一回 起", 0), Section("End", second))
    assert read.files == (Section("甲.txt", 0), Section("b.HTM", second))
    assert read.encodings["甲.txt"] == "gb18030"
    assert read_collection(files, limits=ReadingLimits(len(read.text))).text == read.text
    with pytest.raises(LimitError, match=r"b\.HTM"):
        read_collection(files, limits=ReadingLimits(len(read.text) - 1))


def test_html_gives_what_a_reader_sees():
    page = """<!DOCTYPE html><title>Tab</title><style>p {}</style><nav><p>Home</nav>
        <p>王<b>小
        明</b>到了<ruby>北京<rt>běijīng</ruby>。<script>x()</script><p hidden>No<p>Ann
        Lee &amp; <i>Bo</i><br>left.<table><tr><td>one<td>two</table>"""
    assert read_document("saved", page.encode()).text == (
        "王小明到了北京。\nAnn Lee & Bo\nleft.\none\ntwo"
    )
    assert read_document("deep.html", b"<font>a<br>" * 3000).text.count("a") == 3000


def test_docx_gives_headings_tables_and_tracked_changes():
    made = docx.Document()
    made.add_heading("重逢")
    paragraph = made.add_paragraph("王")
    for change in "ins", "del":
        run = f"<w:r><w:t>{'小明' if change == 'ins' else '大明'}</w:t></w:r>"
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    made.add_table(1, 2).cell(0, 1).text = "北京"
    made.add_paragraph("完。")
    made.save(file := io.BytesIO())
    read = read_document("a.docx", file.getvalue())
    assert (read.text, read.headings) == ("重逢\n王小明\n北京\n完。", (Section("重逢", 0),))


def test_epub_follows_its_spine():
    read = read_document("a.epub", epub("<h1>One</h1><p>甲&nbsp;乙</p>", "<h1>Two</h1>"))
    assert read.text == "One\n甲\xa0乙\nTwo"
    assert [heading.title for heading in read.headings] == ["One", "Two"]


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_runs_on_over_its_pages(password):
    before, after = ENGLISH.replace("Thornfield to", "Thorn-|field to").split("|")
    lines = textwrap.wrap(before, 48) + textwrap.wrap(after, 48)
    pages = [["The Letter", *lines[n * 2 : n * 2 + 2], f"- {n + 1} -"] for n in range(3)]
    assert read_document("a.pdf", typeset(*pages, password=password)).text == ENGLISH


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="O/a.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (typeset([], ["2"]), "no text layer"),
        (typeset(["Secret."], password="word"), "encrypted"),
        (typeset(["Cut short."])[:200], "damaged"),
        (epub("a", "b")[:-30], "damaged"),
        (epub("a", "b", **LOCK), "encrypted"),
        (epub("<img/>", ""), "no text"),
        (archive({"xl/workbook.xml": ""}), "none of these"),
        (archive({"word/document.xml": ""}, zipfile.ZIP_BZIP2), "none of these"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "older format"),
        (b" \n", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"(?=.*mine.bin).*{cause}"):
        read_document("mine.bin", data)


@pytest.mark.parametrize(
    ("limits", "data", "cause"),
    [
        (ReadingLimits(unpacked_bytes=6000), epub("a", "b", picture="0" * 6000), "Unpacked"),
        (ReadingLimits(unpacked_bytes=6000), epub("a" * 700, "b" * 700), "Unpacked"),
        (ReadingLimits(pages=1), typeset(["a"], ["b"]), "more than 1 pages"),
    ],
    ids=["archive", "markup", "pdf"],
)
def test_what_a_file_unpacks_to_is_limited(limits, data, cause):
    assert read_document("a", data).text
    with pytest.raises(LimitError, match=cause):
        read_document("a", data, limits=limits)
