"""This module reads a Word document, as if its tracked changes were accepted."""

import email
import email.policy
from collections.abc import Iterator
from typing import NamedTuple

from hmmcore.documents.archive import Archive, Element, attribute, local
from hmmcore.documents.markup import decode_html, read_html
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.paragraphs import Paragraph
from hmmcore.errors import Message

PARTS = {
    "footnotes": Message("Footnotes"),
    "endnotes": Message("Endnotes"),
    "header": Message("Page headers"),
    "footer": Message("Page footers"),
}
"""These parts are read after the body. Each key is the role of a link from the body."""
_UNREAD = {
    "comments": Message("comments"),
    "image": Message("pictures"),
    "chart": Message("charts"),
    "diagramData": Message("diagrams"),
    "oleObject": Message("embedded objects"),
    "package": Message("embedded objects"),
}
# A text box has paragraphs of its own, and `rt` is a pronunciation printed above a character.
_SKIPPED = {"del", "moveFrom", "rt", "p", "pPr", "rPr"}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The parts of an equation are written on one line, as in x^2/(a+b).
_SIGNS |= {"den": "/", "sup": "^", "sub": "_", "rad": "√"}


class Run(NamedTuple):
    """A run is a piece of a paragraph's text. A tab or a break has no element that holds it."""

    text: str
    element: Element | None = None


def read_docx(archive: Archive) -> Iterator[Paragraph]:
    links = archive.links(archive.main_part)
    heading_styles = {
        attribute(style, "styleId")
        for path in archive.linked(archive.main_part, "styles")
        for style in archive.tree(path).iterfind("{*}style")
        if attribute(style.find("{*}name"), "val").lower().startswith(("heading", "title"))
    }
    for role, path in links.values():
        if role in _UNREAD and (role != "comments" or len(archive.tree(path))):
            archive.file.add_unread(_UNREAD[role])
    for block, runs in blocks(_with_one_copy(archive.tree(archive.main_part))):
        if local(block.tag) != "altChunk":
            yield from _lines(runs, attribute(block.find("*/{*}pStyle"), "val") in heading_styles)
        elif inserted := inserted_paragraphs(archive, block):
            yield from inserted
        else:
            archive.file.add_unread(_UNREAD["package"])
    for role, title in PARTS.items():
        paths = [link.path for link in links.values() if link.role == role]
        roots = (_with_one_copy(archive.tree(path)) for path in paths)
        lines = [line.text for root in roots for _, runs in blocks(root) for line in _lines(runs)]
        if role in ("header", "footer"):  # Each section repeats them, and many are a page number.
            lines = [line for line in dict.fromkeys(lines) if not line.strip("-–— ").isdigit()]
        yield from (Paragraph(line, part=str(title)) for line in lines)


def blocks(root: Element) -> Iterator[tuple[Element, list[Run]]]:
    """Yield each paragraph with its runs, and with none each place where a file is inserted."""
    held: dict[Element | None, list[Run]] = {}
    for block in root.iter("{*}p", "{*}altChunk"):
        runs = [*held.pop(block.getparent(), ()), *_runs(block)]
        # A drop cap is stored as a paragraph, and so is one whose ending has been deleted.
        goes_on = attribute(block.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
        goes_on |= block.find("{*}pPr/{*}rPr/{*}del") is not None
        if goes_on and next(block.itersiblings("{*}p"), None) is not None:
            held[block.getparent()] = runs
        else:
            yield block, runs


def inserted_paragraphs(archive: Archive, place: Element) -> list[Paragraph]:
    """Return the text of a web page or a document that Word inserts on opening, if it has any."""
    link = archive.links(archive.main_part).get(attribute(place, "id"))
    data = archive.markup(link.path) if link else b""
    if data.startswith(b"PK"):
        return list(read_docx(archive.inner(data)))
    if data[:100].lower().lstrip().startswith(b"mime-version"):
        page = email.message_from_bytes(data, policy=email.policy.default).get_body()
        data = page.get_payload(decode=True)  # type: ignore[union-attr, assignment]
    if not link or data.startswith(b"{\\rtf"):
        return []
    text, file = decode_html(data)[0], OpenFile(link.path, data, archive.file.limits)
    return list(_lines([Run(text)])) if link.path.endswith(".txt") else read_html(text, file)


def _runs(parent: Element) -> Iterator[Run]:
    for element in parent:
        tag = local(element.tag)
        if tag == "t":
            text = element.text or ""
            if text[:1].isdigit() and _is_raised(parent) and not _is_raised(parent.getprevious()):
                yield Run(" ")  # A note's number is no part of the name before it.
            yield Run(text, element)
        elif tag == "d":  # An equation's brackets.
            yield from (Run("("), *_runs(element), Run(")"))
        elif tag == "sym":
            yield Run(chr(int(attribute(element, "char") or "20", 16)))
        elif tag not in _SKIPPED:
            if tag in _SIGNS:
                yield Run(_SIGNS[tag])
            yield from _runs(element)


def _is_raised(run: Element | None) -> bool:
    return run is not None and attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript"


def _with_one_copy(root: Element) -> Element:
    """Word stores a text box or an emoji twice, once for older programs. This drops one copy."""
    for fallback in list(root.iter("{*}Fallback")):
        if fallback.getparent().find("{*}Choice//{*}t") is not None:
            fallback.clear()
    return root


def _lines(runs: list[Run], is_heading: bool = False) -> Iterator[Paragraph]:
    text = "".join(run.text for run in runs)
    lines = [text.replace("\n", " ")] if is_heading else text.split("\n")
    return (Paragraph(line.strip(), is_heading) for line in lines if line.strip())
