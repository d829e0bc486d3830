"""This reads files of JSON records, which have one on each line or all in one array."""

import json
import re
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from hmmcore.corpus.document import CorpusText
from hmmcore.errors import InputError, LimitError, Message
from hmmcore.text.encodings import SURROGATE
from hmmcore.text.nesting import json_levels

_START = re.compile(r'(//.*\n)?\s*(\[\s*)?\{\s*["}]|\s*\[\s*(\]\s*$|\[\s*")')
_RECORD = re.compile(r'\s*\{\s*"')
_OPENING = re.compile(r"\s*\[")
_BETWEEN = re.compile(r"[\s,\]]*")
_DECODER = json.JSONDecoder(strict=False)


class Mention(NamedTuple):
    """A span as the file gives it, with the end exclusive."""

    start: int
    end: int
    label: str | None
    quote: str | None = None
    """This is the span's text, in the formats that repeat it."""


class Record(NamedTuple):
    """A record is one annotation of one text. A format fills in the first three fields."""

    text: str
    mentions: list[Mention]
    recency: int = 0
    """This is greater for a record that was made later, if the tool says when."""
    line: int = 0
    example: Hashable = None
    """The key is equal for the records that annotate one example."""

    def row(self, start: int = 0) -> str:
        """Returns the part of the text that is shown with a problem."""
        return " ".join(self.text[start : start + 200].split())


RecordReader = Callable[[dict[str, Any]], list[Record]]
"""A reader gives the records in a JSON object. It may fail in any way on another shape."""


def is_json(document: CorpusText) -> bool:
    return bool(_START.match(document.text)) or _has_record_per_line(document)


def _has_record_per_line(document: CorpusText) -> bool:
    return 2 * sum(bool(_RECORD.match(line)) for line in document.head) > len(document.head)


def first_objects(document: CorpusText) -> list[dict[str, Any]]:
    """Returns enough of the first records to tell the format by."""
    return [value for *_, value in islice(_values(document), 50) if isinstance(value, dict)]


def read_records(document: CorpusText, reader: RecordReader) -> list[Record]:
    records = []
    for number, (line, row, value) in enumerate(_values(document)):
        try:
            if isinstance(value, InputError):
                raise value
            found = reader(value)
            example = str(value["id"]) if "id" in value else (document, number)
            records += [_checked(record, line, example) for record in found]
        except InputError as error:
            document.note(line, error, row=row)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            message = Message("The record does not have the fields of this format.")
            document.note(line, message, row=row)
    return records


def _checked(record: Record, line: int, example: Hashable) -> Record:
    """Completes a format's record, whose offsets may be strings and whose labels numbers."""
    mentions = [
        Mention(int(start), int(end), _label(label), quote if isinstance(quote, str) else None)
        for start, end, label, quote in record.mentions
    ]
    if any(map(SURROGATE.search, [record.text, *(mention.label or "" for mention in mentions)])):
        raise InputError("The record has half of a character, a lone surrogate.")
    return Record(record.text, mentions, record.recency, line, (example, record.text))


def _label(value: Any) -> str | None:
    if value is None:
        return None
    return " ".join((str(value) if isinstance(value, int) else value).split()) or None


def _values(document: CorpusText) -> Iterator[tuple[int, str, Any]]:
    """Yields each record's line, its first characters, and its value or its error."""
    text = document.text
    opening = _OPENING.match(text)
    if not opening and _has_record_per_line(document):
        # One bad line of JSON Lines does not spoil the others.
        for number, line in enumerate(document.lines(), 1):
            if line.strip():
                try:
                    for _, row, value in _consecutive_values(line, 0, document.max_json_depth):
                        yield number, row, value
                except json.JSONDecodeError:
                    yield number, line, InputError("The line is not valid JSON.")
        return
    try:
        yield from _consecutive_values(
            text, opening.end() if opening else 0, document.max_json_depth
        )
    except json.JSONDecodeError as error:
        raise InputError(
            "Its JSON is broken or cut off at line %(line)s, column %(column)s.",
            line=error.lineno,
            column=error.colno,
        ) from None


def _consecutive_values(text: str, start: int, max_depth: int) -> Iterator[tuple[int, str, Any]]:
    line, counted = 1, 0
    while (gap := _BETWEEN.match(text, start)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
            too_deep = sum(1 for _ in json_levels(value)) > max_depth + 1
        except RecursionError:
            too_deep = True
        except json.JSONDecodeError:
            raise
        except ValueError:  # an integer of thousands of digits
            raise json.JSONDecodeError("", text, start) from None
        if too_deep:
            raise LimitError("The JSON is nested more than %(limit)s levels deep.", limit=max_depth)
        yield line, " ".join(text[start : min(end, start + 600)].split()), value
        start = end
