"""The commands that read raw text print here: a result for each line, or a list of words."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

from hmmcore import Method, Span, exports
from hmmcore.analysis import span_rows
from hmmcore.analysis.likely import is_likely
from hmmcore.collection.mentions import listed_name, with_entries
from hmmcore.documents.alignment import Alignment
from hmmcore.documents.wrapping import JoinedLine
from hmmcore.search import search_spans

AsText = Callable[[Method, list[str]], str]
"""Gives the results of a block of lines, with a line break between them."""

UNSURE = "?"


def write(text: str) -> None:
    """Prints at once, for whoever waits on the other end of a pipe."""
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def write_lines(
    method: Method, blocks: Iterable[list[str]], form: str, as_text: AsText, search: bool = False
) -> None:
    """Prints the result of each block of lines as it arrives, unless discovery needs them all."""
    if method.discover:
        blocks = list(blocks)
        method = method.learn(map("\n".join, blocks))
    if form == "csv":
        columns = ("line", *exports.CSV_COLUMNS, *(["entry"] if method.headings else []))
        write(exports.csv_table(columns, []).decode())
    numbers = count(1)
    for lines in blocks:
        if form != "csv":  # Only CSV needs a `JoinedLine`, and a plain string is read faster.
            lines = [str(line) if isinstance(line, JoinedLine) else line for line in lines]
        if form == "text":
            write(as_text(method, lines) + "\n")
        elif form == "conll":
            write(each_record(exports.conll, "")(method, lines))
        elif form == "csv":
            write(exports.csv_rows(_span_rows(method, lines, numbers)))
        else:  # In pieces, since a whole book may have come as one line.
            records = (_record(method, line, search) for line in lines)
            for piece in chain.from_iterable(map(exports.json_pieces, records)):
                sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()


def each_record(show: Callable[[exports.Record], str], between: str = "\n") -> AsText:
    return lambda method, lines: between.join(
        show(exports.record_of(line, method.model, printed_spans(method, line))) for line in lines
    )


def printed_spans(method: Method, line: str) -> list[Span]:
    """Text must keep every word, so a word under `--min-probability` gets the tag `?`."""
    if not method.min_probability or method.model.task == "entities":
        return method.spans(line)
    spans, least = method.model.analyze(line, method.dictionary).spans, method.min_probability
    return [span if is_likely(span, least) else span._replace(label=UNSURE) for span in spans]


def write_list(fields: Sequence[str], rows: Iterable[Sequence[Any]], output_format: str) -> None:
    if output_format == "csv":
        write(exports.csv_table(fields, rows).decode())
    elif output_format == "jsonl":
        write("".join(exports.json_line(dict(zip(fields, row, strict=True))) for row in rows))
    else:
        write("".join("\t".join(map(_shown, row)) + "\n" for row in rows))


def _span_rows(method: Method, lines: list[str], numbers: Iterator[int]) -> Iterator[tuple]:
    """Yields a row for each span. `numbers` counts the input's own lines, before any joining."""
    for line in lines:
        spans: Sequence[Any] = method.analyze(line).spans
        if method.headings:
            names = (listed_name(line, span.start, span.text, span.label) for span in spans)
            spans = [(*s, method.headings.get(n, n)) for s, n in zip(spans, names, strict=True)]
        if not isinstance(line, JoinedLine):
            number = next(numbers)
            yield from ((number, *span) for span in spans)
            continue
        alignment = Alignment(line, line.source)
        starts = [0, *(match.end() for match in re.finditer("\n", line.source))]
        own_numbers = list(islice(numbers, len(starts)))
        for span in spans:
            start, end = alignment.span(*span[:2])
            row = bisect_right(starts, start) - 1
            yield own_numbers[row], start - starts[row], end - starts[row], *span[2:]


def _record(method: Method, line: str, search: bool) -> exports.Record:
    analysis = method.analyze(line)
    record = analysis.to_lazy_dict()
    if search:
        record["search"] = span_rows(search_spans(analysis.spans, method.model, method.dictionary))
    return with_entries(record, method.headings) if method.headings else record


def _shown(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else " ".join(str(value).split())
