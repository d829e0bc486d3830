"""The server reads every visitor's file here: in a child process, under the same limits."""

import io
import pickle
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from werkzeug.datastructures import FileStorage

from hmmcore.documents import ReadingChoices, ReadingLimits, is_table, read_collection
from hmmcore.documents.choices import GUESSED
from hmmcore.documents.columns import Added, write_table
from hmmcore.documents.lists import WordList, read_list
from hmmweb.background.locks import turn
from hmmweb.background.processes import Caps, Value, call
from hmmweb.http.departures import stop_if_client_left
from hmmweb.settings import MEGABYTE, current_settings

Meanwhile = Callable[[], object]
"""This is called while a file is read, and stops the reading by raising."""


def read_files(
    files: Sequence[tuple[str, bytes]],
    choices: ReadingChoices = GUESSED,
    meanwhile: Meanwhile = stop_if_client_left,
    read: Callable[..., Any] = read_collection,
) -> Any:
    """Return what `read` makes of files, each a name and its bytes, with the choices and limits."""
    limits = reading_limits(choices.as_table or any(is_table(name) for name, _ in files))
    size = sum(len(data) for _, data in files)
    return under_caps(partial(read, files, choices, limits), size, meanwhile)


def read_word_list(file: FileStorage, encoding: str | None = None) -> WordList:
    """Read an uploaded dictionary, or a list of terms or stop words."""
    data, limits = file.read(), reading_limits(has_table=True)
    return under_caps(partial(read_list, str(file.filename), data, encoding, limits), len(data))


def write_workbook_back(pickled: Path, added: Added) -> bytes:
    """Add columns to a kept workbook. This reads its file again, so call it `under_caps`."""
    write_table(pickle.loads(pickled.read_bytes()), added, "xlsx", file := io.BytesIO())
    return file.getvalue()


def reading_limits(has_table: bool) -> ReadingLimits:
    settings = current_settings()
    characters = settings.max_table_characters if has_table else settings.max_text_characters
    return ReadingLimits(characters, settings.max_table_cells, settings.max_table_bytes)


def under_caps(
    read: Callable[[], Value], size: int, meanwhile: Meanwhile = stop_if_client_left
) -> Value:
    """Make a call that reads `size` bytes of a visitor's files. The call must pickle."""
    settings = current_settings()
    seconds = settings.max_reading_seconds * (1 + size // MEGABYTE)
    # Small files have turns of their own, so that they never wait for a large one.
    name, at_once = ("reading-large", 1) if size >= MEGABYTE else ("reading", 2)
    with turn(name, at_once * settings.max_running_analyses, meanwhile):
        return call(read, meanwhile, Caps(seconds, settings.max_reading_memory_bytes))
