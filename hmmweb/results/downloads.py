"""A result as a file to keep."""

from collections import Counter
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from flask import Response, abort, render_template

from hmmcore import exports
from hmmcore.errors import Message
from hmmweb.results.snapshot import Snapshot


class Format(NamedTuple):
    title: Message
    mimetype: str
    write: Callable[[exports.Record], str | bytes]


def _standalone_html(record: exports.Record) -> str:
    return render_template(
        "demo/standalone.html",
        record=record,
        label_counts=Counter(
            filter(None, (span["label"] for span in record["spans"]))
        ).most_common(),
        stylesheet=(files("hmmweb.static") / "trellis.css").read_text("utf-8"),
    )


FORMATS = {
    "txt": Format(Message("Segmented text"), "text/plain", exports.segmented_text),
    "csv": Format(Message("CSV for Excel"), "text/csv", exports.spans_csv),
    "conll": Format(Message("CoNLL columns"), "text/plain", exports.conll),
    "jsonl": Format(Message("JSON Lines"), "application/jsonl", exports.json_lines),
    "html": Format(Message("Standalone HTML"), "text/html", _standalone_html),
}


def download(snapshot: Snapshot, extension: str) -> Response:
    _title, mimetype, write = FORMATS.get(extension) or abort(404)
    disposition = f"attachment; filename=trellis-{snapshot.task}.{extension}"
    content = write(snapshot.record(tokens=False))
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})
