"""Files of each format as running text, and which lines count as hard-wrapped."""

import io
import textwrap
import zipfile

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, NameObject, read_object

from hmmcore.documents import (
    ReadingChoices,
    ReadingLimits,
    Section,
    in_reading_order,
    read_collection,
    read_document,
)
from hmmcore.documents.paragraphs import is_heading
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError, LimitError
from tests.core.made_files import archive, paragraph, patched, pdf_file, typeset, word_file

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


@pytest.mark.parametrize("width", [15, 20, 31])
@pytest.mark.parametrize("between", [[], [""]])
def test_wrapped_chinese_is_joined_and_headings_stay_apart(width, between):
    whole = "　　" + CHINESE
    lines = ["第一章 重逢", *folded(whole, width), *between, *folded(whole, width)]
    assert unwrap(lines) == ["第一章 重逢", whole, *between, whole]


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
        [
            "今天去了西湖，人真多。下次再也不周末去了",
            "新买的手机到了！屏幕很好，电池一般吧",
            "王小明请客吃饭。大家都很开心，下次我来请",
            "加班到十点。地铁都快没了，真想辞职回家啊啊",
            "北京又下雪了！路上太堵，迟到了半小时",
            "看完了电影。结局太意外了，推荐给你们",
        ],
        [
            "Loved the hotel in Oslo. Great view and lovely staff",
            "Train was late again. Missed my meeting with Anna",
            "New phone arrived today. Battery is not that great",
            "Peter bought us dinner. Next time it is on me then",
            "Snow in Bergen again. Roads are a complete mess now",
            "Saw the film at last. Did not expect that ending.",
        ],
        ["Anna Berg flew to Oslo on Monday.", "Peter Lund stayed behind in Bergen."],
        ["University of California, Berkeley", "Massachusetts Institute of Technology"] * 2,
    ],
)
def test_lines_that_stand_alone_are_left(lines):
    assert unwrap(lines) == lines


def test_headings_are_told_from_sentences():
    assert all(
        map(
            is_heading,
            [
                "第一二〇回　甲乙，丙丁",
                "第3章重逢",
                "第一卷 第三回",
                "第一卷第三回 甲，乙",
                "CHAPTER IV.",
                "## Notes",
            ],
        )
    )
    assert not any(map(is_heading, ["第三章写得最好。", "Part of it was lost", "Book I read it"]))


def test_a_collection_knows_its_files_and_headings():
    files = [("甲.txt", f"第一回 起\r\n{CHINESE}\r\n".encode("gbk")), ("b.HTM", b"<h2>End</h2>So.")]
    read = read_collection(files)
    assert read.text == f"第一回 起\n{CHINESE}\n\nEnd\nSo."
    second = read.text.index("End")
    assert read.headings == (Section("第一回 起", 0), Section("End", second))
    assert read.files == (Section("甲.txt", 0), Section("b.HTM", second))
    assert read.documents[0].choices.encoding == "gb18030"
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


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_offsets_lead_to_the_users_own_file(ending):
    english = textwrap.wrap(ENGLISH.replace("Thornfield to", "Thorn- field to"), 45)
    lines = ["第一章", *folded("　　" + CHINESE, 15), "", "- - -", *english, "", "  - 完。"]
    source = ending.join(lines)
    document = read_document("a.txt", source.encode("utf-8-sig"), ReadingChoices(joins_lines=True))
    assert CHINESE in document.text
    for at, character in enumerate(document.text):
        assert character.isspace() or source[slice(*document.file_span(at, at + 1))] == character
    start = document.text.index("老同学")
    assert source[slice(*document.file_span(start, start + 3))] == f"老同{ending}学"


def test_the_joining_of_lines_is_told_and_can_be_chosen():
    wrapped = "\n".join(folded(CHINESE * 2, 20))
    guessed = read_document("a", wrapped.encode())
    kept = read_document("a", wrapped.encode(), ReadingChoices(joins_lines=False))
    assert (guessed.text, guessed.choices.joins_lines) == (CHINESE * 2, True)
    assert (kept.text, kept.choices.joins_lines) == (wrapped, False)
    assert read_document("a", wrapped.encode(), guessed.choices).text == guessed.text


@pytest.mark.parametrize(
    "names",
    [
        [f"第{number}回.txt" for number in ("一", "二", "三", "九", "十", "十一", "十二", "一百")],
        ["水浒（上）.txt", "水浒（中）.txt", "水浒（下）.txt"],
        ["a.txt", "A 2.txt", "a 10.txt"],
        ["卷一第十回.txt", "卷二第2回.txt", "卷二第一〇回.txt"],
    ],
)
def test_files_are_put_in_the_order_of_their_numbers(names):
    assert in_reading_order(names[::-1]) == list(range(len(names)))[::-1]


def test_files_are_put_in_order_as_old_books_number_them():
    names = ["第廿九回", "第卅回", "第一百回", "第一百二回", "第一百十回", "第一百二十回"]
    assert in_reading_order(names[::-1]) == [5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ('<meta charset="gbk"><p>学习'.encode("gbk"), "学习"),
        ('<meta charset="gb2312"><p>改存为统一码'.encode(), "改存为统一码"),
        (b'<meta charset=gbk><meta content="\xb1"><p>' + "北京".encode("gbk"), "北京"),
        (b'<p>a<i style="DISPLAY: none">b</i>c<dialog>d</dialog><video>e</video>', "ac"),
        (b"<legend>a</legend><button>b</button><iframe>c</iframe>", "a\nb"),
    ],
)
def test_html_is_read_as_a_browser_reads_it(data, text):
    document = read_document("a.html", data)
    assert (document.text, bool(document.notices)) == (
        text,
        b"DISPLAY" in data or b"iframe" in data,
    )


def test_a_pages_pictures_and_frames_are_named_once():
    page = b"<p>Ann<img src=a><svg><text>Bo</text></svg><iframe src=b></iframe><img src=c>"
    assert list(map(str, read_document("a.html", page).notices)) == [
        "The pictures in a.html were not read.",
        "The embedded objects in a.html were not read.",
    ]


def test_a_broken_byte_in_a_pages_text_is_told():
    document = read_document("a.html", "<p>北京很好，上海也很好".encode() + b"\xff")
    assert "damaged" in str(*document.notices)


BOX = f"<w:txbxContent>{paragraph('框')}</w:txbxContent>"
FRACTION = "<m:f><m:num><m:t>a</m:t></m:num><m:den><m:d><m:t>b+c</m:t></m:d></m:den></m:f>"


def either(new, old):
    copies = f"<mc:Choice>{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("王", "<w:ins><w:t>小明</w:t></w:ins><w:del><w:t>大明</w:t></w:del>"), "王小明"),
        (paragraph("Ann", '<w:r><w:br w:type="page"/></w:r>', "Bob"), "Ann\nBob"),
        (paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "王小") + paragraph("明"), "王小明"),
        (paragraph('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "A") + paragraph("nn"), "Ann"),
        (paragraph("好", either("<w:symEx/>", "<w:t>😊</w:t>")), "好😊"),
        (paragraph("甲", either(BOX, BOX), "乙"), "甲乙\n框"),
        (paragraph("x=", f"<m:oMath>{FRACTION}</m:oMath>"), "x=a/(b+c)"),
        (f"<w:tbl><w:tr><w:tc>{paragraph('北京')}</w:tc></w:tr></w:tbl>", "北京"),
        (paragraph("题") + '<w:altChunk r:id="aFChunk"/>', "题\n插入的正文"),
    ],
)
def test_docx_gives_what_word_shows(body, text):
    data = word_file(body, aFChunk=("more.html", "<p>插入的正文"))
    usual = "schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = patched(data, "word/document.xml", usual, "purl.oclc.org/ooxml/wordprocessingml/main")
    assert read_document("a", data).text == read_document("a", strict).text == text


def test_docx_has_its_notes_apart_and_names_what_is_left_out():
    data = word_file(
        paragraph('<w:pPr><w:pStyle w:val="1"/></w:pPr>', "重逢") + paragraph("正文"),
        styles='<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>',
        footnotes=paragraph("脚注"),
        header=paragraph("页眉"),
        footer=paragraph("1"),
        comments=paragraph("批注"),
        image=("a.png", "picture"),
    )
    read = read_document("a.docx", data)
    assert (read.text, read.headings) == ("重逢\n正文\n\n脚注\n\n页眉", (Section("重逢", 0),))
    assert read.parts == (Section("Footnotes", 7), Section("Page headers", 11))
    assert [str(notice).split()[1] for notice in read.notices] == ["comments", "pictures"]


def test_epub_is_read_despite_unmarked_names_and_missing_chapters():
    data = patched(epub("甲", "乙", **{"O/XXX.xhtml": "丙"}), "O/p.opf", '"a.xhtml', '"章.xhtml')
    data = patched(data, "O/p.opf", "<spine>", '<spine><itemref idref="cover"/>')
    read = read_document("a.epub", data.replace(b"O/XXX", "O/章".encode()))
    assert read.text == "甲\n丙"
    assert "cover" in str(*read.notices)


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


def chinese(text, x=50, y=700, spacing=0):
    return f"BT /Song 12 Tf {spacing} Tc {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def test_the_raised_number_of_a_note_is_no_part_of_a_name():
    up = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{}</w:t></w:r>'.format
    page = "<p>To Godwin{} on the 1<sup>st</sup>.".format
    drawn = "BT /F {} Tf {} {} Td ({}) Tj ET ".format
    files = [
        ("a.html", page("<sup><a>1</a>2</sup>").encode()),
        ("a.html", page('<a epub:type="noteref">12</a>').encode()),
        ("a.docx", word_file(paragraph("To Godwin", up(1), up(2), " on the 1", up("st"), "."))),
        (
            "a.pdf",
            pdf_file(
                drawn(12, 50, 700, "To Godwin")
                + drawn(7, 108, 705, 12)
                + drawn(12, 116, 700, " on the 1st.")
            ),
        ),
    ]
    for name, data in files:
        assert read_document(name, data).text == "To Godwin 12 on the 1st."


def test_a_pdf_gives_ordinary_characters_once_each():
    lines = chinese("加粗的标题") + chinese("王小明到北京。", y=650, spacing=8)
    lines += "".join(chinese(f"第{n}行。", y=600 - 20 * n) for n in range(6))
    spaced = "BT /F 12 Tf 6 Tc 50 300 Td (ANNUAL REPORT) Tj ET "
    read = read_document("a.pdf", pdf_file(lines + spaced + chinese("加粗的标题", x=50.3)))
    found = read.text.split("\n")
    assert (found[:2], found[-1]) == (["加粗的标题", "王小明到北京。"], "ANNUAL REPORT")


def test_lines_that_differ_are_no_running_heads():
    pages = [
        [f"Record {n + 1}", "Seen by Dr Lee.", "All well.", f"{n * 13 + 350}"] for n in range(4)
    ]
    read = read_document("a.pdf", typeset(*pages), ReadingChoices(joins_lines=False))
    assert (read.text.split("\n"), read.notices) == ([line for own in pages for line in own], ())


def test_a_pdf_names_the_pages_that_it_cannot_read():
    picture = "500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID 0 EI"
    undecoded = "BT /Unknown 12 Tf 50 650 Td <010101020103> Tj ET "
    read = read_document("a.pdf", pdf_file(chinese("封面。") + undecoded, picture, picture))
    assert read.text == "封面。"
    assert [notice.values["pages"] for notice in read.notices] == ["2–3", "1"]


def test_a_pdf_gives_what_was_typed_into_its_form():
    writer = PdfWriter(io.BytesIO(typeset(["Name:"])))
    look = writer._add_object(ContentStream(None, None)).get_object()
    look.update(read_object(io.BytesIO(b"<< /Subtype /Form /BBox [0 0 99 20] >>"), None))
    look[NameObject("/Resources")] = writer.pages[0]["/Resources"]
    look.set_data(b"BT /F 12 Tf 2 4 Td (Ann Lee) Tj ET")
    field = read_object(io.BytesIO(b"<< /Subtype /Widget /Rect [90 746 189 766] /AP <<>> >>"), None)
    field["/AP"][NameObject("/N")] = look.indirect_reference
    writer.add_annotation(0, field)
    writer.write(file := io.BytesIO())
    assert read_document("a.pdf", file.getvalue()).text.split() == ["Name:", "Ann", "Lee"]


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
        (b"\x89PNG\r\n", "It is a picture"),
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
