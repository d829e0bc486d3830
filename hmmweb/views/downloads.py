"""These functions write a result as a file to download."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from flask import Response, abort, stream_template

from hmmcore import exports
from hmmcore.analysis.rows import batches
from hmmcore.dictionary.findings import set_findings_aside
from hmmcore.errors import Message
from hmmweb.links.frozen import Result
from hmmweb.settings import STATIC
from hmmweb.views.offsets import files_of
from hmmweb.views.publishing import entries_table, pairs_table
from hmmweb.views.records import gather, record_of
from hmmweb.workspace.place import Place
from hmmweb.workspace.query import Query


class Format(NamedTuple):
    title: Message
    mimetype: str
    write: Callable[[exports.Record], Iterator[str]]
    has_probabilities: bool = True


def _standalone_html(record: exports.Record) -> Iterator[str]:
    return stream_template(
        "demo/standalone.html",
        record=record,
        batches=batches(record["spans"]),
        stylesheet=(STATIC / "trellis.css").read_text("utf-8"),
    )


def _spans_csv(record: exports.Record) -> Iterator[str]:
    columns = [*exports.CSV_COLUMNS, *(["entry"] if record["source"].headings else [])]
    if (files := files_of(record["source"])) and files.are_plain:
        record = {**record, "spans": map(files.in_own_file, record["spans"])}
        columns += ["file"] if files.are_several else []
    return exports.stream_spans_csv(record, columns)


def _json_lines(record: exports.Record) -> Iterator[str]:
    files = files_of(record["source"])
    if files and files.are_plain:
        return exports.stream_json_lines(record, files.sentence_in_own_file)
    return exports.stream_json_lines(record)


FORMATS = {
    "txt": Format(Message("Segmented text"), "text/plain", exports.stream_segmented_text, False),
    "csv": Format(Message("CSV for Excel"), "text/csv", _spans_csv),
    "conll": Format(Message("CoNLL columns"), "text/plain", exports.stream_conll, False),
    "jsonl": Format(Message("JSON Lines"), "application/jsonl", _json_lines),
    "html": Format(Message("Standalone HTML"), "text/html", _standalone_html),
}


def download(source: Result, extension: str) -> Response:
    if extension == "read":
        return _attachment([source.text], "text/plain", "text.txt")
    _title, mimetype, write, has_probabilities = FORMATS.get(extension) or abort(404)
    content: Iterable[bytes] | Iterable[str]
    if has_probabilities:
        counts = Counter[str]()
        record = gather(source, tokens=False, label_counts=counts)
        record |= {"label_counts": counts.most_common(), "pins": source.pins, "source": source}
        content = write(record)
    elif extension == "txt":
        content = [_segmented(source, " ")]
    else:
        # These files are small. Written before the reply starts, a fault is still an error page.
        content = [piece.encode() for piece in write(record_of(source, source.spans()))]
    return _attachment(content, mimetype, f"{source.task}.{extension}")


def download_index(source: Result, name: str, place: Place) -> Response:
    """Writes a table of the index, or of one label's entries. A search never narrows it."""
    if name == "dictionary" and isinstance(source, Query):
        return _attachment([_dictionary_file(source)], "text/plain", "dictionary.txt")
    index = source.index
    label = place.label if place.label in index.label_counts else ""
    entries = index.search(label=label)
    match name:
        case "index":
            table = entries_table(index, entries, source.confidences)
        case "company":
            table = pairs_table(index, entries)
        case "keywords" if source.task == "words":
            table = exports.csv_table(("word", "weight", "count"), source.keywords)
        case _:
            abort(404)
    return _attachment([table], "text/csv", f"{name}.csv")


def copied(source: Result, what: str) -> Response:
    """Gives the clipboard the whole text as the page marks it, or its words for a search index."""
    if what == "search":
        terms = gather(source, tokens=False).get("search", ())
        text = " ".join(span["text"] for span in terms)
    else:
        text = _segmented(source, "|" if source.task == "words" else " ")
    return Response(text, mimetype="text/plain")


def _segmented(source: Result, separator: str) -> str:
    if isinstance(source, Query) and source.task == "words" and not source.pins:
        return source.model.segment(source.text, separator, source.dictionary)
    return exports.segmented_text(record_of(source, source.spans()), separator)


def _dictionary_file(query: Query) -> str:
    learned = query.dictionary.lines() if query.dictionary and query.dictionary.findings else []
    given = filter(str.strip, set_findings_aside(query.all_entries.split("\n"), []))
    return "".join(f"{line}\n" for line in (*learned, *given))


def _attachment(content: Iterable[bytes] | Iterable[str], mimetype: str, name: str) -> Response:
    disposition = f"attachment; filename=trellis-{name}"
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})
