"""This module reads the text layer of a PDF, without its page numbers and running heads."""

import re
import threading
import unicodedata
from collections import Counter
from contextlib import closing
from itertools import groupby, repeat

import pypdfium2
from pypdfium2 import raw

from hmmcore.documents.choices import ReadingLimits
from hmmcore.documents.paragraphs import is_heading
from hmmcore.documents.refusals import encrypted, too_long
from hmmcore.errors import InputError, LimitError, Message

_PDFIUM = threading.Lock()  # The library is not thread-safe.
# Fonts give some characters the codes of their look-alikes: radicals, and ligatures such as ﬁ.
_LOOKALIKE = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\ufb00-\ufb06]")
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium puts it for a hyphen and the line's end.
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")
_WIDE = "[\u3001-\u9fff\uff01-\uff5e“”‘’]"
_SPACED_CHINESE = re.compile(rf"(?<!{_WIDE}){_WIDE}(?: {_WIDE}){{2,}}(?!{_WIDE})")
_SPACED_LETTERS = re.compile(r"(?<!\S)(?:[^\W\d] ){5}")
_NUMBER_ALONE = re.compile(r"[-–—·\s]*(\d{1,4})[-–—·\s]*")
_NUMBERING = re.compile(
    r"第\s*(\d+)\s*[页頁](?:\W*共\s*\d+\s*[页頁])?|(?i:page) (\d+)(?: of \d+)?"
    r"|(?<!\S)(\d+) ?(?:/|of) ?\d+$"
)
_CAPTION = 40
"""A page that is mostly a picture and has no more characters than this counts as a picture."""


def read_pdf(name: str, data: bytes, limits: ReadingLimits, notices: list[Message]) -> list[str]:
    """Return the lines as they were typeset."""
    pages, pictures, undecoded, length = [], [], [], 0
    with _PDFIUM, closing(_opened(name, data, limits)) as document:
        for number, page in enumerate(document, 1):
            with closing(page):
                text, is_whole = _page_text(page.get_textpage())
                if not is_whole:
                    undecoded.append(number)
                elif len(text) <= _CAPTION and _is_picture(page, text):
                    pictures.append(number)
            pages.append([line for line in text.split("\n") if line.strip()])
            if (length := length + len(text)) > limits.characters:
                raise too_long(name, limits.characters)
    if not any(character.isalpha() for page in pages for line in page for character in line):
        raise InputError(
            "%(file)s has no text layer that can be read: its pages are pictures, as in a scan, "
            "or its fonts cannot be decoded. Run it through text recognition (OCR) first.",
            file=name,
        )
    if pictures:
        notices.append(
            Message(
                "Pages of %(file)s that are pictures were not read (%(count)s in all): %(pages)s. "
                "They need text recognition (OCR).",
                file=name,
                count=len(pictures),
                pages=_as_ranges(pictures),
            )
        )
    if undecoded:
        notices.append(
            Message(
                "%(file)s has a font that cannot be decoded. Its text is missing from these "
                "pages: %(pages)s.",
                file=name,
                pages=_as_ranges(undecoded),
            )
        )
    if margins := _remove_margins(pages):
        notices.append(
            Message(
                "The page numbers and running heads of %(file)s were left out, such as: %(lines)s",
                file=name,
                lines=" | ".join(margins[:4]),
            )
        )
    return [line for page in pages for line in page]


def _opened(name: str, data: bytes, limits: ReadingLimits) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted(name) from None
        raise
    if len(document) > limits.pages:
        document.close()
        raise LimitError(
            "%(file)s has more than %(limit)s pages. Split it into parts.",
            file=name,
            limit=f"{limits.pages:,}",
        )
    return document


def _page_text(layer: pypdfium2.PdfTextPage) -> tuple[str, bool]:
    """Return a page's text, and whether all of its characters could be decoded."""
    text, indices = layer.get_text_range(), range(layer.count_chars())
    is_whole = not any(map(raw.FPDFText_HasUnicodeMapError, repeat(layer.raw), indices))
    lines = [line for line in text.split("\r\n") if line]
    may_be_overprinted = len(set(lines)) < len(lines) or any(
        line[: len(line) // 4] in line[1:] for line in lines if len(line) > 3
    )
    if may_be_overprinted or not is_whole or _SPACED_LETTERS.search(text):
        text = _by_character(layer)
    text = _UNPRINTED.sub("", _BREAKING_HYPHEN.sub("-\n", text))
    text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _SPACED_CHINESE.sub(lambda found: found[0].replace(" ", ""), text), is_whole


def _by_character(layer: pypdfium2.PdfTextPage) -> str:
    """Return a page's text without undecoded characters, overprinting or letter-spacing."""
    characters, places = [], set()
    for index in range(layer.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(layer.raw, index))
        if character == " " and raw.FPDFText_IsGenerated(layer.raw, index):
            character = "\0"  # PDFium has put a space for a gap.
        elif raw.FPDFText_HasUnicodeMapError(layer.raw, index):
            continue
        elif not character.isspace():
            # Bold is sometimes faked by printing the text again, less than a point away.
            x, y = map(round, layer.get_charbox(index)[:2])
            if any((character, x + a, y + b) in places for a in (-1, 0, 1) for b in (-1, 0, 1)):
                continue
            places.add((character, x, y))
        characters.append(character)
    text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return "\n".join(
        line.replace("\0", "" if _SPACED_LETTERS.search(line.replace("\0", " ")) else " ").strip()
        for line in text.split("\n")
    )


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
    return list(removed.values())


def _margin_form(line: str, page: int) -> tuple[str, int | None]:
    """Return a line without its page number, and how far that number is from the true one."""
    if found := _NUMBER_ALONE.fullmatch(line) or _NUMBERING.search(line.rstrip()):
        number = int(found[found.lastindex or 0])
        return line.replace(found[0], "").strip("-–—· "), number - page
    return line.strip(), None
