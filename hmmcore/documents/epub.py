"""This module reads the chapters of an e-book, in reading order and without the contents page."""

from collections.abc import Iterator

from hmmcore.documents.archive import Archive
from hmmcore.documents.markup import decode_html, read_html
from hmmcore.documents.paragraphs import Paragraph
from hmmcore.documents.refusals import encrypted

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(archive: Archive) -> Iterator[Paragraph]:
    package_path = archive.tree("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = archive.tree(package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    locked = set()
    if _ENCRYPTION in archive:
        references = archive.tree(_ENCRYPTION).iterfind(".//{*}CipherReference")
        locked = {archive.beside("", reference.get("URI")) for reference in references}
    unread = []
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items.get(key := reference.get("idref"), {"href": key})
        path = archive.beside(package_path, item.get("href").partition("#")[0])
        if path in locked:
            raise encrypted(archive.file.name)
        if "nav" in item.get("properties", "").split():
            continue
        is_there = path in archive and "html" in item.get("media-type", "html")
        source = decode_html(archive.markup(path))[0] if is_there else ""
        if not (chapter := read_html(source, archive.file)):
            unread.append(item.get("href"))
        yield from chapter
    if unread:
        archive.file.add_notice(
            "%(file)s lists chapters that are missing or hold only pictures: %(chapters)s.",
            chapters=", ".join(unread[:10]) + "…" * (len(unread) > 10),
        )
