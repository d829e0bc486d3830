"""The text layer of a PDF, without its page numbers and running heads."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from pypdf import PdfReader

from hmmcore.documents.paragraphs import Paragraph, is_heading
from hmmcore.documents.refusals import encrypted, refusing_damage, too_large
from hmmcore.documents.wrapping import unwrap
from hmmcore.errors import InputError, LimitError

MAX_PAGES = 3_000
MAX_CONTENT_BYTES = 32 << 20
# Fonts give some characters the codes of their look-alikes: radicals, and ligatures such as ﬁ.
_LOOKALIKE = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\ufb00-\ufb06]")
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")
_PAGE_NUMBER = re.compile(r"[-–—·\s]*(?:第|Page)?\s*#\s*(?:(?:/|of)\s*#)?\s*[页頁]?[-–—·\s]*")

# It warns of each flaw that it mends, on standard error unless it has a handler.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(name: str, data: bytes) -> Iterator[Paragraph]:
    with refusing_damage(name):
        pages = list(_pages(name, PdfReader(io.BytesIO(data))))
    lines = _without_margins(pages)
    if not any(character.isalpha() for line in lines for character in line):
        raise InputError(
            "%(file)s has no text layer: its pages are pictures, as in a scan. "
            "Run it through text recognition (OCR) first.",
            file=name,
        )
    yield from map(Paragraph, unwrap(lines, typeset=True))


def _pages(name: str, reader: PdfReader) -> Iterator[list[str]]:
    # Many a PDF is encrypted only to forbid changes, and opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise encrypted(name)
    if len(reader.pages) > MAX_PAGES:
        raise LimitError(
            "%(file)s has more than %(limit)s pages. Split it into parts.",
            file=name,
            limit=f"{MAX_PAGES:,}",
        )
    room = MAX_CONTENT_BYTES
    for page in reader.pages:
        contents = page.get_contents()
        room -= 0 if contents is None else len(contents.get_data())
        if room < 0:
            raise too_large(name, MAX_CONTENT_BYTES)
    for page in reader.pages:
        text = _UNPRINTED.sub("", page.extract_text())
        text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        yield [line for line in text.split("\n") if line.strip()]


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A page's first or last line is dropped if it is a number, or if many pages have it there."""

    def pattern(line: str) -> str:
        return re.sub(r"\d+", "#", line.strip())

    # Twice, as a page may have its number and its running head at the same end.
    for _ in range(2):
        seen = Counter(p for page in pages for p in set(map(pattern, page[:1] + page[-1:])))
        for page in pages:
            for end in 0, -1:
                if page and not is_heading(page[end]):
                    line = pattern(page[end])
                    is_running = seen[line] >= max(3, len(pages) / 3) and len(page) > 2
                    if is_running or _PAGE_NUMBER.fullmatch(line):
                        del page[end]
    return [line for page in pages for line in page]
