"""A result's record as files. Each but the CSV and the bracketed text reads back as a corpus.

Only `text`, `model`, `task` and `spans` are used, so the record of a whole book needs no tokens.
Spans must be in order and must not overlap. They are read once, and each `stream_` function gives
its file in pieces, so that neither the spans nor the file need be in memory all at once.
"""

import csv
import io
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from hmmcore.analysis import Span, span_rows
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.text.english import tokenize
from hmmcore.text.sentences import language_of, split_sentences

if TYPE_CHECKING:
    from hmmcore.model import Model

Record = Mapping[str, Any]
Item = TypeVar("Item")

CSV_COLUMNS = ("start", "end", "text", "label", "probability", "source")
_BATCH = 1_000
_SCHEMES = {"words": "BMES", "entities": "BIO", "tags": "plain"}
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_LINE_BREAK = re.compile(r"\r\n?|\n")
# JSON leaves these bare, and some readers of lines break at them.
_LINE_SEPARATORS = "\x85\u2028\u2029"


def record_of(text: str, model: "Model", spans: Iterable[Span]) -> Record:
    """The record of a best path, which is much quicker to find than a whole analysis."""
    rows = list(span_rows(spans))
    return {"text": text, "model": model.name, "task": model.task, "spans": rows}


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Enough at a time to spread the cost of a call or a write, and few enough to stay small."""
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def segmented_text(record: Record, separator: str = " ") -> str:
    """A line for each line: words, `word/tag` pairs, or the text with `[entities/LABEL]`."""
    return "".join(stream_segmented_text(record, separator))


def stream_segmented_text(record: Record, separator: str = " ") -> Iterator[str]:
    if record["task"] == "entities":
        yield marked_text(record, bracketed)
        return
    text, position = record["text"], 0
    for spans in batches(record["spans"]):
        pieces: list[str] = []
        for span in spans:
            start, word, label = span["start"], span["text"], span["label"]
            breaks = _line_breaks(text[position:start]) if start > position else ""
            pieces.append(breaks or (separator if position else ""))
            pieces.append(word if label is None else f"{word}/{label}")
            position = span["end"]
        yield "".join(pieces)
    yield _line_breaks(text[position:])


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
    return "".join(stream_conll(record))


def stream_conll(record: Record) -> Iterator[str]:
    return map("".join, batches(map(_conll_rows, _sentences(record))))


def json_lines(record: Record) -> str:
    """A record for each sentence. Its spans count from its start, which is `offset` in the text."""
    return "".join(stream_json_lines(record))


def stream_json_lines(record: Record) -> Iterator[str]:
    return map("".join, batches(json_line(_for_doccano(each)) for each in _sentences(record)))


def _for_doccano(sentence: Record) -> Record:
    """doccano imports spans from `label`, and keeps the other fields as they are."""
    if sentence["task"] == "words":
        return sentence
    rows = [[span["start"], span["end"], span["label"]] for span in sentence["spans"]]
    return {**sentence, "label": rows}


def json_line(record: Record) -> str:
    return _json(record) + "\n"


def stream_json(record: Record, comma: str = ", ", colon: str = ": ") -> Iterator[str]:
    """A line of JSON. A value that is an iterator is written as an array, a batch at a time."""
    pending = "{"
    for index, (name, value) in enumerate(record.items()):
        pending += f'{comma if index else ""}"{name}"{colon}'
        if not isinstance(value, Iterator):
            pending += _json(value, comma, colon)
            continue
        pending += "["
        for number, batch in enumerate(batches(value)):
            if number:
                yield pending
                pending = comma
            pending += _json(batch, comma, colon)[1:-1]
        pending += "]"
    yield pending + "}\n"


def spans_csv(record: Record) -> bytes:
    """A row for each span."""
    return "".join(stream_spans_csv(record)).encode()


def stream_spans_csv(record: Record) -> Iterator[str]:
    yield csv_table(CSV_COLUMNS, []).decode()
    for spans in batches(record["spans"]):
        yield csv_rows(map(span.get, CSV_COLUMNS) for span in spans)


def csv_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """A whole CSV file, with the byte-order mark that Excel needs to read it as UTF-8."""
    return csv_rows(chain([header], rows)).encode("utf-8-sig")


def csv_rows(rows: Iterable[Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return stream.getvalue()


def _line_breaks(text: str) -> str:
    return "\n" * len(_LINE_BREAK.findall(text))


def _json(value: Any, comma: str = ", ", colon: str = ": ") -> str:
    text = json.dumps(value, ensure_ascii=False, check_circular=False, separators=(comma, colon))
    for character in _LINE_SEPARATORS:
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _sentences(record: Record) -> Iterator[Record]:
    """A record for each sentence, or for several where a span runs from one into the next."""
    text, spans = record["text"], iter(record["spans"])
    span, opening = next(spans, None), None
    own: list[Record] = []
    for start, end in split_sentences(text):
        opening = start if opening is None else opening
        while span is not None and span["start"] < end:
            own.append({**span, "start": span["start"] - opening, "end": span["end"] - opening})
            span = next(spans, None)
        if own and opening + own[-1]["end"] > end:
            continue
        yield {
            "text": text[opening:end],
            "offset": opening,
            "model": record["model"],
            "task": record["task"],
            "spans": own,
        }
        own, opening = [], None


def _conll_rows(sentence: Record) -> str:
    text, offsets = sentence["text"], _token_offsets(sentence)
    starts = [start for start, _ in offsets]
    spans = [
        (bisect_left(starts, span["start"]), bisect_left(starts, span["end"]), span["label"])
        for span in sentence["spans"]
    ]
    tags = tags_from_spans(spans, len(offsets), _SCHEMES[sentence["task"]])
    tokens = (" ".join(text[start:end].split()) for start, end in offsets)
    return "".join([f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True)]) + "\n"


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
