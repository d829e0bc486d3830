"""These functions build the files that the tests of documents read."""

import io
import zipfile

import openpyxl
from pypdf import PdfWriter
from pypdf.generic import ContentStream, NameObject, read_object

SCHEMAS = "http://schemas.openxmlformats.org"
ROLES = f"{SCHEMAS}/officeDocument/2006/relationships"
WORD = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{ROLES}" '
    f'xmlns:mc="{SCHEMAS}/markup-compatibility/2006" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
)


def archive(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as made:
        for name, content in members.items():
            made.writestr(name, content)
    return file.getvalue()


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def links(targets):
    """Each link's id is its role."""
    listed = "".join(
        f'<Relationship Id="{role}" Type="{ROLES}/{role}" Target="{target}"'
        + ' TargetMode="External"' * (":" in target)
        + "/>"
        for role, target in targets.items()
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def paragraph(*runs):
    """A run that starts with a tag is taken as it is."""
    marked = (run if run[0] == "<" else f"<w:r><w:t>{run}</w:t></w:r>" for run in runs)
    return f"<w:p>{''.join(marked)}</w:p>"


def word_file(body, **parts):
    """A part is given under its role, as XML inside its root, or as a path and its bytes."""
    members, targets = {}, {}
    for role, part in parts.items():
        root = {"header": "hdr", "footer": "ftr"}.get(role, role)
        as_xml = f"{role}.xml", f"<w:{root} {WORD}>{part}</w:{root}>"
        targets[role], content = as_xml if isinstance(part, str) else part
        members |= {f"word/{targets[role]}": content} if content else {}
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": links(targets),
            **members,
        }
    )


def pdf_file(*pages, password=None):
    """Each page is given as PDF's own commands. No font is embedded."""

    def composite(encoding, ordering):
        glyphs = f"/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 2 >>"
        font = f"<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light {glyphs} >>"
        return f"<< /Type /Font /Subtype /Type0 /Encoding /{encoding} /DescendantFonts [{font}] >>"

    fonts = (
        "/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> "
        f"/Song {composite('UniGB-UCS2-H', 'GB1')} /Unknown {composite('Identity-H', 'Identity')}"
    )
    writer = PdfWriter()
    for commands in pages:
        page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
        resources = io.BytesIO(f"<< /Font << {fonts} >> >>".encode())
        page[NameObject("/Resources")] = read_object(resources, None)
        content.set_data(commands.encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def typeset(*pages, password=None):
    """Each page is given as its lines of English."""
    shown = (" ".join(f"({line}) Tj T*" for line in lines) for lines in pages)
    return pdf_file(*(f"BT /F 12 Tf 14 TL 50 750 Td {own} ET" for own in shown), password=password)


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


def patched(data, path, old, new):
    parts = unpacked(data)
    assert old.encode() in parts[path]
    return archive(parts | {path: parts[path].replace(old.encode(), new.encode())})
