"""A result's record as files. Each but the CSV and the bracketed text reads back as a corpus.

Only `text`, `model`, `task` and `spans` are used, so the record of a whole book needs no tokens.
Spans must be in order and must not overlap.
"""

import csv
import io
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

from hmmcore.analysis import Span
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.text.english import tokenize
from hmmcore.text.sentences import language_of, split_sentences

if TYPE_CHECKING:
    from hmmcore.model import Model

Record = Mapping[str, Any]

CSV_COLUMNS = ("start", "end", "text", "label", "probability", "source")
_SCHEMES = {"words": "BMES", "entities": "BIO", "tags": "plain"}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_LINE_BREAK = re.compile(r"\r\n?|\n")
# JSON leaves these bare, and some readers of lines break at them.
_JSON_ESCAPES = re.compile("[\x85\u2028\u2029]")


def record_of(text: str, model: "Model", spans: Iterable[Span]) -> Record:
    """The record of a best path, which is much quicker to find than a whole analysis."""
    rows = [span._asdict() for span in spans]
    return {"text": text, "model": model.name, "task": model.task, "spans": rows}


def segmented_text(record: Record, separator: str = " ") -> str:
    """A line for each line: words, `word/tag` pairs, or the text with `[entities/LABEL]`."""
    if record["task"] == "entities":
        return marked_text(record, bracketed)
    text, position = record["text"], 0
    pieces: list[str] = []
    for span in record["spans"]:
        breaks = "\n" * len(_LINE_BREAK.findall(text, position, span["start"]))
        word = span["text"] if span["label"] is None else f"{span['text']}/{span['label']}"
        pieces += breaks or (separator if pieces else ""), word
        position = span["end"]
    return "".join(pieces) + "\n" * len(_LINE_BREAK.findall(text, position))


def bracketed(text: str, label: str) -> str:
    return f"[{text}/{label}]"


def marked_text(record: Record, mark: Callable[[str, str], str]) -> str:
    """The text, with `mark(text, label)` in the place of each span."""
    text, position = record["text"], 0
    pieces: list[str] = []
    for span in record["spans"]:
        pieces += text[position : span["start"]], mark(span["text"], span["label"])
        position = span["end"]
    return "".join(pieces) + text[position:]


def conll(record: Record) -> str:
    """A row of `token<TAB>tag` for each token, and an empty line after each sentence."""
    rows: list[str] = []
    for sentence in _sentences(record):
        offsets = _token_offsets(sentence)
        starts = [start for start, _ in offsets]
        spans = [
            (bisect_left(starts, span["start"]), bisect_left(starts, span["end"]), span["label"])
            for span in sentence["spans"]
        ]
        tags = tags_from_spans(spans, len(offsets), _SCHEMES[record["task"]])
        tokens = (" ".join(sentence["text"][start:end].split()) for start, end in offsets)
        rows += [f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True)]
        rows.append("\n")
    return "".join(rows)


def json_lines(record: Record) -> str:
    """A record for each sentence. Its spans count from its start, which is `offset` in the text."""
    return "".join(map(json_line, _sentences(record)))


def json_line(record: Record) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _JSON_ESCAPES.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def spans_csv(record: Record) -> bytes:
    """A row for each span."""
    rows = ([span.get(column) for column in CSV_COLUMNS] for span in record["spans"])
    return csv_table(CSV_COLUMNS, rows)


def csv_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """A whole CSV file, with the byte-order mark that Excel needs to read it as UTF-8."""
    return csv_rows(chain([header], rows)).encode("utf-8-sig")


def csv_rows(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return stream.getvalue()


def _sentences(record: Record) -> Iterator[Record]:
    """A record for each sentence, or for several where a span runs from one into the next."""
    text, spans = record["text"], record["spans"]
    starts = [span["start"] for span in spans]
    first, opening = 0, None
    for start, end in split_sentences(text):
        opening = start if opening is None else opening
        last = bisect_left(starts, end, first)
        if last > first and spans[last - 1]["end"] > end:
            continue
        yield {
            "text": text[opening:end],
            "offset": opening,
            "model": record["model"],
            "task": record["task"],
            "spans": [
                {**span, "start": span["start"] - opening, "end": span["end"] - opening}
                for span in spans[first:last]
            ],
        }
        first, opening = last, None


def _token_offsets(sentence: Record) -> list[tuple[int, int]]:
    text = sentence["text"]
    if sentence["task"] == "tags":
        return [(span["start"], span["end"]) for span in sentence["spans"]]
    if sentence["task"] == "words" or language_of(text) == "zh":
        return [(at, at + 1) for at, character in enumerate(text) if not character.isspace()]
    # A pin or a dictionary entry may end inside a token.
    edges = sorted({span[edge] for span in sentence["spans"] for edge in ("start", "end")})
    return [
        piece
        for start, end in tokenize(text)
        for piece in pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
    ]
