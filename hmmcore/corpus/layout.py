"""This works out from a file's first rows which of its columns holds what."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hmmcore.corpus.document import is_unspaced
from hmmcore.corpus.rows import FileRow, Mark
from hmmcore.corpus.schemes import split_tag

_TOKEN_HEADING = re.compile(r"(word|token|char(acter)?|form|text)s?|字符?|单?词语?|文本", re.I)
_LABEL_HEADING = re.compile(
    r"((ner?|bio|iob|[ux]?pos|gold)[ _-]?)?(tag|label|class|entity)s?|ner?|bio|iob2?|[ux]?pos"
    r"|标签|标注|词性|类别",
    re.I,
)
_SENTENCE_HEADING = re.compile(r"sent(ence)?[ _-]?(#|id|idx|no|num(ber)?)?|句子?(编?号)?", re.I)
_CODE = re.compile(r"[A-Z][A-Z\d$+|_-]{0,11}|[A-Za-z][a-z\d]?|[^\w\s]{1,2}|-\w+-")
_NAME = re.compile(r"[A-Za-z][!-~]{0,40}|.{1,4}词|标点(符号)?")
_FUSED = re.compile("(O|[BIMES](-[A-Z]+)?)[^ -~]$|[BIMES]-[A-Z]{3,}[a-z.,]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


def split_cells(line: str, separator: str) -> list[str]:
    """Splits a row into cells. A cell of only whitespace stays, since it can be a token."""
    if separator in ",;":
        try:
            cells = next(csv.reader([line], delimiter=separator))
        except csv.Error:
            return [line]
        if len(cells) == 3 and line.startswith(2 * separator) and cells[2]:
            cells = [separator, cells[2]]  # the separator as a token, not quoted
    elif separator == "\t" and "\t" in line.rstrip():
        first, *others = line.rstrip().split("\t")
        cells = [first, *filter(None, others)]
        if '"' in line:
            cells = [_unquoted(cell) for cell in cells]
    else:
        # Label Studio writes the label last, spaces and all.
        return line.strip().split(maxsplit=3 if " -X- _ " in line else -1)
    return [cell.strip() or cell[:1] for cell in cells]


def _unquoted(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell


@dataclass(frozen=True)
class ColumnLayout:
    separator: str
    width: int
    regular: bool
    """This says whether most rows have the expected number of cells."""
    token: int = 0
    label: int | None = None
    marks_spans: bool = False
    part_of_speech: int | None = None
    index: int | None = None
    first_index: str = "1"
    sentence: int | None = None
    header: str | None = None
    has_long_labels: bool = False
    """Says whether words after a tag are the rest of its label: `Ann B-Person Name`."""

    def parse_row(self, line: str) -> FileRow | Mark:
        if self.width == 1 and line == "\u3000":
            return FileRow(line, "")
        if mark := Mark.of_line(line):
            return mark
        cells = split_cells(line, self.separator)
        if self._joins_rows(cells) and not line.lstrip().startswith("# "):
            return Mark.UNREADABLE
        cells = self._fitted(cells, line)
        if line == self.header or not any(cells):
            return Mark.BLANK
        token, label, part_of_speech, index, sentence = (
            cells[column] if column is not None and column < len(cells) else ""
            for column in (self.token, self.label, self.part_of_speech, self.index, self.sentence)
        )
        if line.lstrip().startswith("#") and self._is_comment(line, label):
            return Mark.COMMENT
        if not token and not label:
            return Mark.UNREADABLE
        # An editor that trims lines leaves nothing of a token that was a space.
        return FileRow(token or " ", label, part_of_speech, index == self.first_index, sentence)

    def _joins_rows(self, cells: list[str]) -> bool:
        """Says whether a line end was lost, as in `新 M-ORG 华 M-ORG` and `新 M-ORG华 M-ORG`."""
        if self.label is None or len(cells) < 2 * self.width - 1:
            return False
        if len(cells) == 2 * self.width - 1:
            return self.marks_spans and bool(_FUSED.match(cells[self.width - 1]))
        first, second = cells[self.label], cells[self.label + self.width]
        if not self.marks_spans:
            return all(_CODE.fullmatch(cell) and cell.isalpha() for cell in (first, second))
        # In the token "U S A", the S is no tag.
        is_tag = first == "O" or len(first) > 1 or (len(second) == 1 and second != "O")
        return bool(is_tag and split_tag(first) and split_tag(second))

    def _fitted(self, cells: list[str], line: str) -> list[str]:
        """Mend a row whose token is a space, or has one inside."""
        if self.label is None:
            return [line.strip()] if self.width == 1 else cells
        if self.separator == "\t" and len(cells) > self.width and not cells[0].strip():
            cells = cells[1:]  # an indent
        extra = len(cells) - self.width
        if extra == -1 and cells and self.token < self.label:
            is_label = self.marks_spans and split_tag(cells[min(self.label, len(cells)) - 1])
            if (line[0].isspace() or self.token) and (is_label or not self.marks_spans):
                space = line[0] if line[0] == "\u3000" else " "
                return [*cells[: self.token], space, *cells[self.token :]]
        if extra > 0 and self.marks_spans and self.token < self.label == self.width - 1:
            if not split_tag(cells[-1]):
                label = " ".join(cells[self.label :])
                return [*cells[: self.label], label] if self.has_long_labels else cells
            end = self.token + extra + 1 if self.label == self.token + 1 else self.token + 1
            joiner = self.separator.replace("\t", " ")
            token = joiner.join(cells[self.token : end])
            return [*cells[: self.token], token, *cells[self.token + extra + 1 :]]
        return cells

    def _is_comment(self, line: str, label: str) -> bool:
        """`#` and `#hashtag` are tokens when their row is like any other."""
        cells = split_cells(line, self.separator)
        if self.token > 0 or (
            self.separator == "\t" and line.startswith("# ") and "\t" not in line
        ):
            return not (self.marks_spans and self.token == 0 and split_tag(label))
        if len(cells) != self.width:
            return len(cells) > 1 or "=" in line or not line.strip("# -")
        if self.label is None:
            return False
        return not (split_tag(label) if self.marks_spans else _CODE.fullmatch(label))


def find_layout(head: Sequence[str]) -> ColumnLayout:
    """Finds the layout under the separator that shows labels, or else one without labels."""
    lines = [line for line in head if not Mark.of_line(line)]
    lines = [line for line in lines if not line.lstrip().startswith("#")] or lines
    spacing = "\t" if 2 * sum("\t" in line.strip() for line in lines) > len(lines) else " "
    commas = [mark for mark in ",;" if sum(mark in line for line in lines) > 0.8 * len(lines)]
    layouts = [_layout_with(lines, separator) for separator in (*commas, spacing)]
    labelled = [layout for layout in layouts if layout.label is not None]
    return max(labelled, key=lambda layout: layout.marks_spans, default=layouts[-1])


def _layout_with(lines: Sequence[str], separator: str) -> ColumnLayout:
    split = [(line, cells) for line in lines if any(cells := split_cells(line, separator))]
    widths = Counter(len(cells) for _, cells in split)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    rows = [cells for _, cells in split if len(cells) == width]
    layout = ColumnLayout(separator, width, regular=len(rows) >= 0.7 * (len(split) - 1))
    for line, cells in split[:5]:
        if len(cells) == width and _is_header(cells):
            layout = _with_header(layout, line, cells)
            rows = rows[rows.index(cells) + 1 :]
            break
    if not rows:
        return layout
    columns = dict(enumerate(zip(*rows, strict=True)))
    layout = _with_numbering(layout, columns)
    taken = layout.index, layout.sentence
    layout = _with_labels(layout, {key: columns[key] for key in columns if key not in taken})
    return replace(layout, has_long_labels=_has_long_labels(layout, [cells for _, cells in split]))


def _has_long_labels(layout: ColumnLayout, rows: list[list[str]]) -> bool:
    """Some tag has more words after it every time. After a slip or a remark, it has them once."""
    if layout.separator != " " or not layout.marks_spans:
        return False
    tagged = [cells[layout.width - 1 :] for cells in rows if len(cells) >= layout.width]
    types = [(tag[1], len(cells) > 1) for cells in tagged if (tag := split_tag(cells[0]))]
    uses = Counter(types)
    return any(name and uses[name, True] > 1 and not uses[name, False] for name, _ in types)


def _is_header(cells: list[str]) -> bool:
    has_token = any(map(_TOKEN_HEADING.fullmatch, cells))
    return has_token and any(map(_LABEL_HEADING.fullmatch, cells))


def _with_header(layout: ColumnLayout, line: str, cells: list[str]) -> ColumnLayout:
    token, sentence = (
        next((column for column, cell in enumerate(cells) if heading.fullmatch(cell)), None)
        for heading in (_TOKEN_HEADING, _SENTENCE_HEADING)
    )
    return replace(layout, header=line, token=token or 0, sentence=sentence)


def _with_numbering(layout: ColumnLayout, columns: dict[int, tuple[str, ...]]) -> ColumnLayout:
    """Leading columns of numbers count the tokens, or the sentences."""
    last = columns[layout.width - 1]
    is_labelled = _looks_like_spans(last) or _looks_like_codes(last)
    for column in range(min(2, layout.width - 1 - is_labelled)):
        values = columns[column]
        numbers = [int(value) for value in values if value.isdecimal() and len(value) < 10]
        if column == layout.sentence:
            continue
        if len(numbers) < 0.9 * len(values):
            break
        steps = Counter(after - before for before, after in pairwise(numbers))
        if steps[0] > steps[1]:
            layout = replace(layout, sentence=column)
        elif steps[1] or layout.width > 2:
            layout = replace(layout, index=column, first_index=str(min(1, *numbers)))
    return layout


def _with_labels(layout: ColumnLayout, columns: dict[int, tuple[str, ...]]) -> ColumnLayout:
    spanning = [column for column, values in columns.items() if _looks_like_spans(values)]
    label = spanning[-1] if spanning and len(columns) > 1 else None
    token = layout.token if layout.header else min(columns.keys() - {label}, default=0)
    later = [column for column in columns if column > token and column not in spanning]
    tagging = [column for column in later if _looks_like_codes(columns[column])]
    layout = replace(layout, token=token)
    if label is not None:
        part_of_speech = min(tagging, default=None)
        return replace(layout, label=label, marks_spans=True, part_of_speech=part_of_speech)
    # Short sentences of equally many words look like rows too, so spaces need more proof.
    spaced = layout.separator == " " and len(later) > 1
    if not layout.regular or (spaced and not layout.header and is_unspaced(columns[later[0]])):
        return layout
    if layout.header:
        tagging = tagging or later
    elif not spaced:
        tagging = tagging or [column for column in later if _looks_like_names(columns[column])]
    return replace(layout, label=max(tagging, default=None))


def _looks_like_spans(values: Sequence[str]) -> bool:
    marked = [value for value in values if split_tag(value)]
    if any(len(value) > 1 for value in marked):
        return len(marked) + values.count("0") >= len(values) / 2
    # The parts of speech m, u and e are not prefixes, unless there is nothing else.
    doubtful = all(value.islower() and value != "o" for value in marked)
    return len(marked) > (0.9 if doubtful else 0.6) * len(values)


def _looks_like_codes(values: Sequence[str]) -> bool:
    """Says whether the cells look like tags such as NN, PROPN and ns."""
    codes = [value for value in values if _CODE.fullmatch(value)]
    with_letters = sum(any(map(str.isalpha, code)) for code in codes)
    return len(values) > 1 and len(codes) > 0.7 * len(values) and 2 * with_letters >= len(values)


def _looks_like_names(values: Sequence[str]) -> bool:
    """Says whether the cells look like tags such as noun and 名词."""
    names = [value for value in values if _NAME.fullmatch(value)]
    return len(names) > 0.7 * len(values) and len(set(names)) <= min(0.75 * len(names), 200)
