"""This module reads the lines of one page of a PDF, and tells by their places where blocks end."""

import re
import unicodedata
from ctypes import c_double
from itertools import pairwise, repeat
from statistics import median

import pypdfium2
from pypdfium2 import raw

# Fonts give some characters the codes of their look-alikes: radicals, and ligatures such as ﬁ.
_LOOKALIKE = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\ufb00-\ufb06]")
# PDFium puts \x02 for a hyphen that ends a line, and no line break after it.
_LINE = re.compile(r"[^\s\0][^\r\n\x02]*\x02?")
_LAST_HYPHEN = re.compile("[\x02\ufffe\u2010]$")
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")
_WIDE = "[\u3001-\u9fff\uff01-\uff5e“”‘’]"
_SPACED_CHINESE = re.compile(rf"(?<!{_WIDE}){_WIDE}(?: {_WIDE}){{2,}}(?!{_WIDE})")
_SPACED_LETTERS = re.compile(r"(?<!\S)(?:[^\W\d] ){5}")
_LETTER = re.compile(r"[^\W\d]")
_BREAK = re.compile(r"(?<=[^\s\0])( *)\r\n(?=[^\s\0])")
_ATTACHED_NUMBER = re.compile(r"(?<=[^\s\0\d])\d")
_REMOVED = "\0"
"""This stands for a removed character, so that the others keep their indices."""


class PageText:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._layer = layer = page.get_textpage()
        indices = range(layer.count_chars())
        codes = map(raw.FPDFText_GetUnicode, repeat(layer.raw), indices)
        errors = list(map(raw.FPDFText_HasUnicodeMapError, repeat(layer.raw), indices))
        self.is_whole = not any(errors)
        """This says whether every character of the page could be decoded."""
        self._text = "".join(
            [_REMOVED if e else chr(c) for c, e in zip(codes, errors, strict=True)]
        )
        lines = _LINE.findall(self._text)
        is_doubled = any(line[: len(line) // 4] in line[1:] for line in lines if len(line) > 3)
        if is_doubled or len(set(lines)) < len(lines):
            self._remove_overprinting()
        self._text = _BREAK.sub(self._true_break, self._text)

    def lines(self) -> list[str]:
        """Return the lines. One that ends a block, such as a paragraph, ends with a line feed."""
        found = list(_LINE.finditer(self._text))
        # A footnote's raised number does not tell where its line is.
        letters = (_LETTER.search(self._text, *line.span()) or line for line in found)
        places = [self._baseline_and_height(letter.start()) for letter in letters]
        drops = [above - below for (above, _), (below, _) in pairwise(places)]
        lines = list(map(self._cleaned, found))
        for number, (drop, (_, height)) in enumerate(zip(drops, places, strict=False)):
            # The lines of a block are evenly spaced, and after a column's end they start higher up.
            nearby = [own for own in drops[max(number - 4, 0) : number + 5] if own > 0.8 * height]
            is_gap = drop > min(1.25 * min(nearby, default=drop), 3 * height) > 0
            if is_gap or (drop < -height and lines[number].endswith(tuple(".。!！?？"))):
                lines[number] += "\n"
        return [line for line in lines if line.strip()]

    def _baseline_and_height(self, index: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._layer.raw, index, x, y)
        _, bottom, _, top = self._layer.get_charbox(index, loose=True)
        return y.value, top - bottom

    def _true_break(self, found: re.Match[str]) -> str:
        """PDFium also breaks a line after a raised character. Such a break is removed here."""
        _, bottom, right, top = self._layer.get_charbox(found.start() - 1, loose=True)
        left, below, _, above = self._layer.get_charbox(found.end(), loose=True)
        gap = (left - right) / (above - below or 1)
        if not (below < (bottom + top) / 2 < above and -0.2 < gap < 4):
            return found[0]
        return (" " * bool(found[1] or gap > 0.15)).ljust(len(found[0]), _REMOVED)

    def _is_raised(self, index: int) -> bool:
        (low, large), (high, small) = map(self._baseline_and_height, (index - 1, index))
        return small < 0.9 * large and 0.15 * large < high - low < 0.7 * large

    def _remove_overprinting(self) -> None:
        """Bold is sometimes faked by printing the text again, less than a point away."""
        characters, places = list(self._text), dict[tuple[str, int, int], int]()
        for index, own in enumerate(self._text):
            if not own.isspace():
                left, bottom, right, _ = self._layer.get_charbox(index, loose=True)
                x, y = round(left), round(bottom)
                reach = (-1, 0, 1) if right - left > 2.5 else (0,)  # Narrow letters stand close.
                first = min(places.get((own, x + a, y + b), index) for a in reach for b in reach)
                if first < index - 1:  # The two letters of the ligature ﬀ share a place too.
                    characters[index] = _REMOVED
                places.setdefault((own, x, y), index)
        self._text = "".join(characters)

    def _cleaned(self, line: re.Match[str]) -> str:
        # A note's number is no part of the name before it.
        text = _ATTACHED_NUMBER.sub(
            lambda digit: " " * self._is_raised(line.start() + digit.start()) + digit[0], line[0]
        )
        text = self._unspaced(line) if _SPACED_LETTERS.search(line[0]) else text
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = _UNPRINTED.sub("", _LAST_HYPHEN.sub("-", text)).strip()
        text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        return _SPACED_CHINESE.sub(lambda found: found[0].replace(" ", ""), text)

    def _unspaced(self, line: re.Match[str]) -> str:
        """Return a letter-spaced line with spaces only in the gaps that are wider than most."""
        indices = [index for index in range(*line.span()) if self._text[index] not in " \0"]
        if 2 * len(line[0].split()) < len(indices):
            return line[0]
        boxes = [self._layer.get_charbox(index, loose=True) for index in indices]
        gaps = [after[0] - before[2] for before, after in pairwise(boxes)]
        widest = median(gaps) + 0.15 * (boxes[0][3] - boxes[0][1])
        pairs = zip(indices, [*gaps, 0], strict=True)
        return "".join(self._text[index] + " " * (gap > widest) for index, gap in pairs)
