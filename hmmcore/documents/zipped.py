"""Word documents and e-books, which are both zip archives of markup."""

import io
import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from lxml import etree

from hmmcore.documents.markup import read_html
from hmmcore.documents.paragraphs import Paragraph
from hmmcore.documents.refusals import encrypted, refusing_damage, too_large, unknown_format
from hmmcore.text.encodings import decode

MAX_UNPACKED_BYTES = 256 << 20
MAX_MARKUP_BYTES = 32 << 20
"""Parsed, markup takes many times its size."""
_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_HAS_PASSWORD = 1


def read_zipped(name: str, data: bytes) -> Iterator[Paragraph]:
    with refusing_damage(name), ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if any(member.flag_bits & _HAS_PASSWORD for member in members):
            raise encrypted(name)
        # zipfile inflates no more than a member declares, except from bzip2 and LZMA.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise unknown_format(name)
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise too_large(name, MAX_UNPACKED_BYTES)
        if _CONTAINER in archive.namelist():
            yield from _read_epub(name, archive)
        elif any(member.filename.startswith("word/") for member in members):
            yield from _read_docx(name, archive)
        else:
            raise unknown_format(name)


class _Markup:
    """Reads members of an archive until they pass the limit together."""

    def __init__(self, name: str, archive: ZipFile) -> None:
        self.name, self.archive, self.room = name, archive, MAX_MARKUP_BYTES

    def read(self, path: str) -> bytes:
        with self.archive.open(path) as member:
            data = member.read(self.room + 1)
        self.room -= len(data)
        if self.room < 0:
            raise too_large(self.name, MAX_MARKUP_BYTES)
        return data

    def tree(self, path: str) -> etree._Element:
        return etree.fromstring(self.read(path), etree.XMLParser(resolve_entities=False))


def _read_epub(name: str, archive: ZipFile) -> Iterator[Paragraph]:
    """The chapters in reading order, without the table of contents."""
    markup = _Markup(name, archive)
    package_path = markup.tree(_CONTAINER).find(".//{*}rootfile").get("full-path")
    package = markup.tree(package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    locked = set()
    if _ENCRYPTION in archive.namelist():
        references = markup.tree(_ENCRYPTION).iterfind(".//{*}CipherReference")
        locked = {unquote(reference.get("URI")) for reference in references}
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items[reference.get("idref")]
        path = _beside(package_path, unquote(item.get("href")))
        if path in locked:
            raise encrypted(name)
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", ""):
            yield from read_html(decode(markup.read(path))[0])


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative)).lstrip("/")


def _read_docx(name: str, archive: ZipFile) -> Iterator[Paragraph]:
    """The body with its tables and text boxes, as if tracked changes were accepted."""
    from docx.oxml import parse_xml

    # python-docx's `Document` would inflate every picture, and skip tracked insertions.
    markup = _Markup(name, archive)
    links = markup.tree("_rels/.rels")
    main = next(link for link in links if link.get("Type").endswith("/officeDocument"))
    path = _beside("", main.get("Target"))
    body = parse_xml(markup.read(path)).body
    heading_styles = set()
    if (styles := _beside(path, "styles.xml")) in archive.namelist():
        heading_styles = {
            style.styleId
            for style in parse_xml(markup.read(styles)).style_lst
            if (style.name_val or "").lower().startswith(("heading", "title"))
        }
    # A text box is stored twice, moved text at both ends, and `rt` holds a pronunciation.
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}rt")
    tag = body.tag.removesuffix("body")
    for paragraph in body.iter(f"{tag}p"):
        runs = paragraph.iter(f"{tag}r")
        text = "".join(run.text for run in runs if next(run.iterancestors(f"{tag}p")) is paragraph)
        is_heading = paragraph.style in heading_styles
        for line in [text.replace("\n", " ")] if is_heading else text.split("\n"):
            if line.strip():
                yield Paragraph(line.strip(), is_heading)
