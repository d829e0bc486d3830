"""The commands open a file here, which tells each guess and notice on standard error."""

from pathlib import Path

from hmmcore.documents import Document, ReadingChoices, read_document, read_list
from hmmcore.documents.lists import WordList
from hmmcore.progress import Progress, untold
from hmmweb.commands.notices import note_encoding, tell


def open_document(
    name: str, data: bytes, choices: ReadingChoices, progress: Progress = untold
) -> Document:
    document = read_document(name, data, choices, progress=progress)
    used, guesses = document.choices, []
    if used.encoding and not choices.encoding:
        note_encoding(name, used.encoding)
    # Only a command that asks for a table has the options for one.
    hint = " --{} names another." if choices.as_table else ""
    if choices.header_row is None and used.header_row not in (None, 1):
        row = f"Row {used.header_row}" if used.header_row else "No row"
        guesses.append(f"{row} of {name} was taken as its header." + hint.format("header-row"))
    if used.column and not choices.column:
        guesses.append(f"Reading the column “{used.column}” of {name}." + hint.format("column"))
    tell(*guesses, *document.notices)
    return document


def open_list(path: Path) -> WordList:
    """Read a dictionary or a list of stop words."""
    listed = read_list(str(path), path.read_bytes())
    note_encoding(str(path), listed.encoding or "utf-8")
    tell(*listed.notices)
    return listed
