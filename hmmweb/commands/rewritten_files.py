"""`redact` and `restore` read files whole, and write their changed copies, with these functions."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from hmmcore.documents import ReadingChoices, read_document
from hmmcore.documents.rewriting import Rewritten
from hmmcore.files import write_file
from hmmcore.redaction.files import WholeFiles
from hmmweb.commands.notices import name_of, note_encoding, tell
from hmmweb.commands.options import FILE_OR_DASH, encoding_option, together

rewriting_options = together(
    click.argument("files", nargs=-1, type=FILE_OR_DASH),
    click.option(
        "-o",
        "--output",
        type=click.Path(allow_dash=True),
        help="The file to write, or a folder for several. Text goes to standard output without it.",
    ),
    encoding_option,
)

_NOT_TEXT = (".docx", ".xlsx")


def read_files(files: Sequence[str], output: str | None, encoding: str | None) -> WholeFiles:
    """Reads the files, or standard input, once it is sure that the output can take them."""
    if len(files) > 1 and output in (None, "-"):
        raise click.UsageError("Name a folder for these files with -o.")
    documents = []
    for file in files or ["-"]:
        name = Path(name_of(file)).name
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        if file == "-" and len(files) < 2 and output in (None, "-") and not data.strip():
            sys.stdout.buffer.write(data)  # A filter passes on an empty input.
            raise click.exceptions.Exit
        documents.append(read_document(name, data, ReadingChoices(encoding=encoding)))
        if not encoding and (guessed := documents[-1].choices.encoding):
            note_encoding(name, guessed)
    return WholeFiles(documents)


def places_for(
    results: Sequence[Rewritten], output: str | None, precious: Sequence[str | Path]
) -> list[Path]:
    """Returns where each file goes, which is nowhere for standard output. None is `precious`."""
    if output is None or output == "-":
        if Path(results[0].name).suffix in _NOT_TEXT and sys.stdout.isatty():
            raise click.UsageError("Name the file to write with -o.")
        return []
    target = Path(output)
    if len(results) > 1 or target.is_dir() or output.endswith(("/", os.sep)):
        places = [target / result.name for result in results]
    elif target.suffix.lower() in (".pdf", ".epub", ".xls", ".ods"):  # None of these is written.
        places = [target.with_suffix(Path(results[0].name).suffix)]
    else:
        places = [target]
    spared = {Path(path).resolve() for path in precious}
    for place in places:
        if place.resolve() in spared:
            raise click.UsageError(f"{place} would be written over. Name another with -o.")
    return places


def write_files(results: Sequence[Rewritten], places: Sequence[Path], mode: int) -> None:
    tell(*(notice for result in results for notice in result.notices))
    if not places:
        sys.stdout.buffer.write(results[0].data)
    for result, place in zip(results, places, strict=False):
        place.parent.mkdir(parents=True, exist_ok=True)
        write_file(place, result.data, mode)
        tell(f"Wrote {place}")
