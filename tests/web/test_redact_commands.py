"""`trellis redact` and `restore`, with a search of every byte that they write."""

import html
import io
import json
import stat
import zipfile
from pathlib import Path
from urllib.parse import quote, unquote

import docx
import openpyxl
import pytest
from click.testing import CliRunner
from openpyxl.comments import Comment

from hmmcore.documents import read_document
from hmmweb.commands import main
from tests.core.made_files import archive, paragraph, saved, unpacked, word_file, workbook

SECRETS = [
    *(
        "Margaret",
        "Okafor",
        "Daniel",
        "Whitfield",
        "Priyanka",
        "Raghunathan",
        "王振华",
        "振华",
        "老王",
    ),
    *(
        "李晓梅",
        "13924681357",
        "555-2671",
        "m.okafor@example.org",
        "11010519491231002X",
        "Baker Street",
    ),
]
ENGLISH = (
    "Margaret Okafor met Daniel Whitfield at 221B Baker Street. Okafor's number is "
    "(415) 555-2671, and her e-mail is m.okafor@example.org."
)
CHINESE = "记者采访了王振华，他的电话是13924681357。老王说，身份证号是11010519491231002X。"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, input=None, status=0):
    result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def every_reading(name, data):
    """Yields a file's name and bytes in each way that they could spell something."""
    yield name
    if zipfile.is_zipfile(io.BytesIO(data)):
        for member, content in unpacked(data).items():
            yield from every_reading(member, content)
        return
    for encoding in "utf-8", "gb18030", "utf-16-le", "utf-16-be":
        text = data.decode(encoding, "ignore")
        yield html.unescape(unquote(text))
        yield "".join(piece.partition(">")[2] for piece in text.split("<"))


def leaks(*paths):
    readings = [text for path in paths for text in every_reading(path.name, path.read_bytes())]
    return {secret for secret in SECRETS if any(secret.lower() in r.lower() for r in readings)}


def write_word_files():
    made = docx.Document()
    made.core_properties.author, made.core_properties.title = "Priyanka Raghunathan", "On Okafor"
    made.add_paragraph(ENGLISH)
    parted = made.add_paragraph("It was signed by Daniel Whit")
    parted.add_run("field").bold = True
    made.add_comment(parted.runs, "Ask Margaret first.", author="Priyanka Raghunathan")
    made.sections[0].header.paragraphs[0].text = "OKAFOR v. WHITFIELD"
    made.add_table(1, 2).cell(0, 1).text = "王振华"
    made.save("Margaret_Okafor_notes.docx")
    body = paragraph(
        CHINESE,
        '<w:del w:author="李晓梅"><w:r><w:delText>振华和李晓梅</w:delText></w:r></w:del>',
        '<w:r><w:instrText> HYPERLINK "mailto:m.okafor@example.org" </w:instrText></w:r>',
    )
    notes = f'<w:footnote w:id="2">{paragraph("据王振华所说。")}</w:footnote>'
    Path("王振华笔录.docx").write_bytes(word_file(body, footnotes=notes))


def write_workbook():
    rows = [["姓名", "手机", "金额", "备注"], ["李晓梅", 13924681357, 12345678, CHINESE]]
    book = workbook(**{"名单": rows, "王振华": [[ENGLISH]], "sums": [['="Okafor"&王振华!A1']]})
    book["王振华"].sheet_state, book.properties.creator = "hidden", "Priyanka Raghunathan"
    book["名单"]["A2"].comment = Comment("老王介绍的", "Daniel Whitfield")
    book["名单"]["D2"].hyperlink = f"https://example.org/{quote('王振华')}"
    Path("list.xlsx").write_bytes(saved(book))


def write_text_files():
    Path("notes.txt").write_bytes(f"{CHINESE}\r\n\r\n{CHINESE}\r\n".encode("gb18030"))
    Path("wide.txt").write_bytes(ENGLISH.encode("utf-16"))
    Path("calls.csv").write_text(f'name,note\nDaniel Whitfield,"{ENGLISH}"\n', "utf-8-sig")
    Path("page.html").write_text(
        '<!doctype html><meta charset="utf-8"><meta name="author" content="Daniel Whitfield">'
        f"<title>Okafor</title><!-- Margaret --><p>{ENGLISH}<p hidden>&#29579;<b>振华</b>"
        f'<img alt="Margaret Okafor" src="okafor.png"><a href="tel:13924681357">{CHINESE}</a>',
        "utf-8",
    )


def test_nothing_that_was_hidden_is_in_any_byte_of_any_file():
    write_word_files(), write_workbook(), write_text_files()
    originals = sorted(Path().iterdir())
    assert leaks(*originals) == set(SECRETS)
    result = run("redact", *map(str, originals), "-o", "out", "--key", "key.json")
    outputs = sorted(Path("out").iterdir())
    assert sorted(path.suffix for path in outputs) == sorted(path.suffix for path in originals)
    assert {path.name: leaks(path) for path in outputs if leaks(path)} == {}
    assert not [secret for secret in SECRETS if secret in result.output]
    assert stat.S_IMODE(Path("key.json").stat().st_mode) == 0o600

    sheet = openpyxl.load_workbook("out/list.xlsx")["名单"]
    assert [cell.value for cell in sheet[1]] == ["姓名", "手机", "金额", "备注"]
    assert sheet["C2"].value == 12345678

    run("restore", *map(str, outputs), "--key", "key.json", "-o", "back")
    for name in "notes.txt", "wide.txt", "calls.csv":
        assert Path("back", name).read_bytes() == Path(name).read_bytes()
    back = read_document("a.docx", Path("back/Margaret_Okafor_notes.docx").read_bytes())
    assert back.text.startswith(ENGLISH + "\nIt was signed by Daniel Whitfield")


def test_standard_input_is_filtered_and_an_answer_restored():
    redacted = run("redact", "--key", "key.json", input=ENGLISH + "\n")
    assert redacted.stdout == (
        "[PERSON 1] met [PERSON 2] at [ADDRESS 1]. [PERSON 1]'s number is [PHONE 1], and her "
        "e-mail is [EMAIL 1].\n"
    )
    assert redacted.stderr == ""
    answer = run("restore", "--key", "key.json", input="Ask Person_2, not [PERSON 9].")
    assert answer.stdout == "Ask Daniel Whitfield, not [PERSON 9]."
    assert "[PERSON 9]" in answer.stderr
    assert run("redact", input="").stdout == ""


def test_options_add_and_spare():
    Path("keep.txt").write_text("Daniel Whitfield\n\n")
    Path("terms.txt").write_text("Project Falcon\n")
    text = "Margaret Okafor told Daniel Whitfield of Project Falcon in Paris, on 415-555-2671."
    options = "--keep", "keep.txt", "--dict", "terms.txt", "--hide", "loc,date", "--show", "PHONE"
    assert run("redact", *options, input=text).stdout == (
        "[PERSON 1] told Daniel Whitfield of [TERM 1] in [PLACE 1], on 415-555-2671."
    )
    assert run("redact", "--black-out", input=text).stdout.startswith("████ told ████")


def test_a_key_that_is_there_loses_nothing():
    run("redact", "--key", "key.json", input="Margaret Okafor spoke.")
    second = run("redact", "--key", "key.json", input="Daniel Whitfield spoke.")
    assert second.stdout == "[PERSON 2] spoke."
    assert len(json.loads(Path("key.json").read_bytes())["names"]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["redact", "a.txt", "-o", "a.txt"], "would be written over"),
        (["redact", "a.txt", "b.txt", "-o", "."], "would be written over"),
        (["redact", "a.txt", "--key", "b.txt"], "would be written over"),
        (["redact", "a.txt", "-o", "new", "--key", "new"], "would be written over"),
        (["redact", "a.txt", "b.txt"], "Name a folder"),
        (["redact", "a.txt", "--black-out", "--key", "new"], "no --key"),
        (["redact", "a.txt", "--hide", "ORGG"], "no label ORGG"),
        (["restore", "a.txt", "--key", "b.txt"], "not a key"),
    ],
)
def test_a_slip_is_refused_and_changes_no_file(arguments, message):
    for name in "a.txt", "b.txt":
        Path(name).write_text(ENGLISH)
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code and message in result.stderr and not result.stdout
    assert {path.name: path.read_text() for path in Path().iterdir()} == dict.fromkeys(
        ["a.txt", "b.txt"], ENGLISH
    )


def test_an_e_book_comes_back_as_text_and_says_so():
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container><rootfiles>"
        '<rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><manifest><item id="a" href="a.html" '
        'media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="a"/></spine></package>',
        "a.html": f"<p>{ENGLISH}</p>",
    }
    Path("book.epub").write_bytes(archive(members))
    result = run("redact", "book.epub", "-o", "Okafor.epub")
    assert Path("Okafor.txt").read_text().startswith("[PERSON 1] met")
    assert (
        "comes back as text" in result.stderr and "holds something that was hidden" in result.stderr
    )


def test_a_column_of_names_is_hidden_in_a_word_table_but_the_fields_of_a_form_are_not():
    names = [["Name", "Team"], ["Sunny Day", "blue"], ["River Stone", "red"]]
    form = [["Name", "Margaret Okafor"], ["Department", "sales"], ["MRN", "48213"]]
    for name, rows in ("names", names), ("form", form):
        file = docx.Document()
        table = file.add_table(0, 2)
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
        file.save(f"{name}.docx")
        Path(f"{name}.csv").write_text("\n".join(map(",".join, rows)))
        for path in Path(f"{name}.docx"), Path(f"{name}.csv"):
            run("redact", str(path), "-o", str(out := path.with_stem(f"{name}-out")))
            data = out.read_bytes()
            text = read_document(out.name, data).text if out.suffix == ".docx" else data.decode()
            assert not any(word in text for word in ("Sunny", "Stone", "Okafor", "48213"))
            assert "Name" in text and (rows is names or "Department" in text)
