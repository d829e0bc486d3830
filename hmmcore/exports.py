"""A result's record as files. Each but the CSV and the bracketed text reads back as a corpus.

Only `text`, `model`, `task` and `spans` are used, so the record of a whole book needs no tokens.
Spans must be in order and must not overlap. They are read once, and each `stream_` function gives
its file in pieces, so that neither the spans nor the file need be in memory all at once.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, repeat, zip_longest
from typing import Any

import orjson

from hmmcore.analysis import Span
from hmmcore.analysis.json_values import json_of
from hmmcore.analysis.rows import batches, span_rows, unread_batches
from hmmcore.corpus.pieces import Mark, sentence_of
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.model import Model
from hmmcore.tables.delimited import FORMULA
from hmmcore.text.sentences import language_of, split_sentences

Record = Mapping[str, Any]

CSV_COLUMNS = ("start", "end", "text", "label", "probability", "source")
_PIECE_BYTES = 1 << 16
_SCHEMES = {"words": "BMES", "entities": "BIO", "tags": "plain"}
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_LINE_BREAK = re.compile(r"\r\n?|\n")


def record_of(text: str, model: Model, spans: Iterable[Span]) -> Record:
    """Makes the record of a best path, which is much quicker to find than a whole analysis."""
    rows = list(span_rows(spans))
    return {"text": text, "model": model.name, "task": model.task, "spans": rows}


def segmented_text(record: Record, separator: str = " ") -> str:
    """Writes each line as words, `word/tag` pairs, or the text with `[entities/LABEL]`."""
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
    """Returns the text, with `mark(text, label)` in the place of each span."""
    text, position = record["text"], 0
    pieces: list[str] = []
    for span in record["spans"]:
        pieces += text[position : span["start"]], mark(span["text"], span["label"])
        position = span["end"]
    return "".join(pieces) + text[position:]


def conll(record: Record) -> str:
    """Writes a row of `token<TAB>tag` for each token, and an empty line after each sentence."""
    return "".join(stream_conll(record))


def stream_conll(record: Record) -> Iterator[str]:
    return map("".join, batches(map(_conll_rows, _sentences(record))))


def json_lines(record: Record) -> str:
    """Writes a record for each sentence. Its spans count from its `offset` in the text."""
    return "".join(stream_json_lines(record))


def stream_json_lines(record: Record, change: Callable[[Record], Record] = dict) -> Iterator[str]:
    """Yields `json_lines` in pieces. Each sentence's record passes through `change`."""
    sentences = map(_for_doccano, map(change, _sentences(record)))
    return map("".join, batches(map(json_line, sentences)))


def _for_doccano(sentence: Record) -> Record:
    """doccano imports spans from `label`, and keeps the other fields as they are."""
    if sentence["task"] == "words":
        return sentence
    return {**sentence, "label": doccano_rows(sentence["text"], _marks(sentence))}


def doccano_rows(text: str, places: Iterable[Mark]) -> list[list[Any]]:
    """Returns spans as doccano takes them: each with a label, and with offsets in UTF-16 units."""
    wide = [match.start() for match in _TWO_UNITS.finditer(text)]
    return [
        [start + bisect_left(wide, start), end + bisect_left(wide, end), label or "WORD"]
        for start, end, label in places
    ]


def json_line(record: Record) -> str:
    return json_of(record).decode() + "\n"


def stream_json(record: Record) -> Iterator[str]:
    """Yields a line of JSON. A value that is an iterator becomes an array, a batch at a time."""
    return map(bytes.decode, json_pieces(record))


def json_pieces(record: Record) -> Iterator[bytes]:
    """Yields the pieces of `stream_json` in UTF-8."""
    pending, size, comma = [b"{"], 0, b""
    for name, value in record.items():
        pending += comma, json_of({name: 0})[1:-2]  # The name and its colon.
        comma = b","
        if (arrays := _json_batches(value)) is None:
            pending.append(json_of(value))
            continue
        pending.append(b"[")
        for index, array in enumerate(arrays):
            pending += (b",", array) if index else (array,)
            if (size := size + len(array)) > _PIECE_BYTES:
                yield b"".join(pending)
                pending, size = [], 0
        pending.append(b"]")
    yield b"".join((*pending, b"}\n"))


def _json_batches(value: object) -> Iterator[bytes] | None:
    """Gives the JSON of an iterator's items in batches, or None if the value is no iterator."""
    if (unread := unread_batches(value)) is not None:
        return (batch.json() for batch in unread)
    if isinstance(value, Iterator):
        return (json_of(batch)[1:-1] for batch in batches(value))
    return None


def spans_csv(record: Record) -> bytes:
    """Writes a row for each span."""
    return "".join(stream_spans_csv(record)).encode()


def stream_spans_csv(record: Record, columns: Sequence[str] = CSV_COLUMNS) -> Iterator[str]:
    yield csv_table(columns, []).decode()
    for batch in unread_batches(record["spans"]) or ():
        by_name = batch.columns()
        yield _csv_columns([by_name.get(name) or [None] * len(batch.spans) for name in columns])
    for spans in batches(record["spans"]):
        yield _csv_columns([list(map(dict.get, spans, repeat(name))) for name in columns])


def csv_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """Writes a whole CSV file, with the byte-order mark that Excel needs to read it as UTF-8."""
    return (csv_rows([header]) + csv_rows(rows)).encode("utf-8-sig")


def csv_rows(rows: Iterable[Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return "".join(_csv_columns(zip_longest(*batch)) for batch in batches(rows))


def _csv_columns(columns: Iterable[Sequence[Any]]) -> str:
    """Writes rows a column at a time, so that each different text is escaped only once."""
    return "\r\n".join([*map(",".join, zip(*map(_csv_cells, columns), strict=True)), ""])


def _csv_cells(cells: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, cells))
    if kinds <= {int, float}:
        return orjson.dumps(cells)[1:-1].decode().split(",")
    if kinds <= {str, type(None)}:
        changed = {
            cell: _csv_cell(cell) for cell in filterfalse(str.isalnum, filter(None, set(cells)))
        }
        return map((changed | {None: ""}).get, cells, cells)
    return map(_csv_cell, cells)


def _csv_cell(cell: Any) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    cell = f"'{cell}" if FORMULA.match(cell) else cell
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _line_breaks(text: str) -> str:
    return "\n" * len(_LINE_BREAK.findall(text))


def _sentences(record: Record) -> Iterator[Record]:
    """Yields a record for each sentence, or for several where a span runs into the next."""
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
    text, task = sentence["text"], sentence["task"]
    language = language_of(text) if task == "entities" else "zh"
    tokens, spans, _ = sentence_of(text, _marks(sentence), task, language)
    rows = zip(tokens, tags_from_spans(spans, len(tokens), _SCHEMES[task]), strict=True)
    return "".join([f"{' '.join(token.split())}\t{tag}\n" for token, tag in rows]) + "\n"


def _marks(sentence: Record) -> list[Mark]:
    return [(span["start"], span["end"], span["label"]) for span in sentence["spans"]]
