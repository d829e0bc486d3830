"""This module reads the text layer of a PDF, without its page numbers and running heads."""

import re
import threading
from collections import Counter
from contextlib import closing
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.paragraphs import is_heading
from hmmcore.documents.pdf_page import PageText
from hmmcore.documents.refusals import encrypted
from hmmcore.errors import InputError, LimitError

_PDFIUM = threading.Lock()  # The library is not thread-safe.
_NUMBER_ALONE = re.compile(r"[-–—·\s]*(\d{1,4})[-–—·\s]*")
_NUMBERING = re.compile(
    r"第\s*(\d+)\s*[页頁](?:\W*共\s*\d+\s*[页頁])?|(?i:page) (\d+)(?: of \d+)?"
    r"|(?<!\S)(\d+) ?(?:/|of) ?\d+$"
)
_CAPTION = 40
"""A page that is mostly a picture and has no more characters than this counts as a picture."""


def read_pdf(file: OpenFile) -> list[str]:
    """Return the lines as they were typeset. One that ends a block ends with a line feed."""
    pages, pictures, undecoded, length = [], [], [], 0
    with _PDFIUM, closing(_opened(file)) as document:
        for number in range(1, len(document) + 1):
            with closing(_with_filled_forms(document, number - 1)) as page:
                layer = PageText(page)
                pages.append(layer.lines())
                text = "".join(pages[-1])
                if not layer.is_whole:
                    undecoded.append(number)
                elif len(text) <= _CAPTION and _is_picture(page, text):
                    pictures.append(number)
            file.require_short(length := length + len(text))
    if not any(character.isalpha() for page in pages for line in page for character in line):
        raise InputError(
            "%(file)s has no text layer that can be read: its pages are pictures, as in a scan, "
            "or its fonts cannot be decoded. Run it through text recognition (OCR) first.",
            file=file.name,
        )
    if pictures:
        file.add_notice(
            "Pages of %(file)s that are pictures were not read (%(count)s in all): %(pages)s. "
            "They need text recognition (OCR).",
            count=len(pictures),
            pages=_as_ranges(pictures),
        )
    if undecoded:
        file.add_notice(
            "%(file)s has a font that cannot be decoded. Its text is missing from these "
            "pages: %(pages)s.",
            pages=_as_ranges(undecoded),
        )
    if margins := _remove_margins(pages):
        file.add_notice(
            "The page numbers and running heads of %(file)s were left out, such as: %(lines)s",
            lines=" | ".join(margins[:4]),
        )
    return [line for page in pages for line in page]


def _opened(file: OpenFile) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(file.data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted(file.name) from None
        raise
    if len(document) > file.limits.pages:
        document.close()
        raise LimitError(
            "%(file)s has more than %(limit)s pages. Split it into parts.",
            file=file.name,
            limit=f"{file.limits.pages:,}",
        )
    return document


def _with_filled_forms(document: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """Return a page whose text includes what was typed into its form fields and text boxes."""
    page = document[index]
    if raw.FPDFPage_GetAnnotCount(page.raw):
        raw.FPDFPage_Flatten(page.raw, raw.FLAT_NORMALDISPLAY)
        page.close()
        return document[index]
    return page


def _is_picture(page: pypdfium2.PdfPage, text: str) -> bool:
    """A scan may have a stamp as text. Letters that are drawn as curves are a picture too."""
    width, height = page.get_size()
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    is_drawn = bool(boxes) or raw.FPDFPage_CountObjects(page.raw) > 20
    return 3 * area > width * height or (is_drawn and not any(map(str.isalpha, text)))


def _as_ranges(numbers: list[int]) -> str:
    """Return [2, 3, 4, 7] as "2–4, 7"."""
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _remove_margins(pages: list[list[str]]) -> list[str]:
    """Remove the first and last lines that many pages share, and return one of each kind."""
    removed: dict[tuple[str, int | None], str] = {}
    # This is done twice, as a page may have its number and its running head at the same end.
    for _ in range(2):
        seen = Counter(
            form
            for number, page in enumerate(pages, 1)
            for form in {_margin_form(line, number) for line in page[:1] + page[-1:]}
        )
        for number, page in enumerate(pages, 1):
            for end in 0, -1:
                if page and not is_heading(page[end]):
                    rest, shift = form = _margin_form(page[end], number)
                    is_running = seen[form] >= max(3, len(pages) / 3) and len(page) > 2
                    is_number = shift is not None and (seen[form] > 1 or not (shift or rest))
                    if is_running or is_number:
                        removed.setdefault(form, page.pop(end).strip())
                        if page:  # The gap above a footer does not end a paragraph.
                            page[-1] = page[-1].rstrip()
    return list(removed.values())


def _margin_form(line: str, page: int) -> tuple[str, int | None]:
    """Return a line without its page number, and how far that number is from the true one."""
    if found := _NUMBER_ALONE.fullmatch(line) or _NUMBERING.search(line.rstrip()):
        number = int(found[found.lastindex or 0])
        return line.strip().replace(found[0].strip(), "").strip("-–—· "), number - page
    return line.strip(), None
