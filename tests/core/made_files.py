"""These functions build the files that the tests of documents read."""

import io
import zipfile

import openpyxl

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
