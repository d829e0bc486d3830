"""A result as a file to keep."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from flask import Response, abort, stream_template

from hmmcore import exports
from hmmcore.errors import Message
from hmmweb.results.live import Result
from hmmweb.results.records import gather
from hmmweb.settings import STATIC


class Format(NamedTuple):
    title: Message
    mimetype: str
    write: Callable[[exports.Record], Iterator[str]]
    has_probabilities: bool = True


def _standalone_html(record: exports.Record) -> Iterator[str]:
    return stream_template(
        "demo/standalone.html",
        record=record,
        batches=exports.batches(record["spans"]),
        stylesheet=(STATIC / "trellis.css").read_text("utf-8"),
    )


FORMATS = {
    "txt": Format(Message("Segmented text"), "text/plain", exports.stream_segmented_text, False),
    "csv": Format(Message("CSV for Excel"), "text/csv", exports.stream_spans_csv),
    "conll": Format(Message("CoNLL columns"), "text/plain", exports.stream_conll, False),
    "jsonl": Format(Message("JSON Lines"), "application/jsonl", exports.stream_json_lines),
    "html": Format(Message("Standalone HTML"), "text/html", _standalone_html),
}


def download(source: Result, extension: str) -> Response:
    _title, mimetype, write, has_probabilities = FORMATS.get(extension) or abort(404)
    disposition = f"attachment; filename=trellis-{source.task}.{extension}"
    content: Iterable[bytes] | Iterable[str]
    if has_probabilities:
        whole = gather(source, tokens=False)
        content = write(whole.record() | {"label_counts": whole.label_counts.most_common()})
    else:
        # These files are small. Written before the reply starts, a fault is still an error page.
        content = [piece.encode() for piece in write(_best_path(source))]
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})


def _best_path(source: Result) -> exports.Record:
    spans = (
        {"start": start, "end": start + len(text), "text": text, "label": label}
        for start, text, label in source.mentions()
    )
    return {"text": source.text, "model": None, "task": source.task, "spans": spans}
