"""A user's model and an opened file are each a table's row and a folder named by the row's id."""

import io
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal

from hmmcore.files import write_file
from hmmweb.database.connection import database, insert, new_id
from hmmweb.database.room import require_room
from hmmweb.settings import current_settings

TableName = Literal["models", "uploads"]


def folder_of(table: TableName, row_id: str) -> Path:
    return current_settings().data / table / row_id


def create(table: TableName, files: Mapping[str, IO[bytes]], **columns: Any) -> str:
    """Store the files, and only then the row that announces them. Return its id."""
    require_room(sum(content.seek(0, io.SEEK_END) for content in files.values()))
    folder = folder_of(table, new_id())
    try:
        folder.mkdir(mode=0o700)
        for name, content in files.items():
            write_file(folder / name, content)
        insert(table, id=folder.name, **columns)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder.name


def sweep(table: TableName, older_than: float) -> None:
    """Remove what a crash left that many seconds ago: folders with no row, half-written files."""
    known = {row["id"] for row in database().execute(f"SELECT id FROM {table}")}
    for folder in (current_settings().data / table).glob("*/"):
        with suppress(FileNotFoundError):  # Another worker may be sweeping too.
            if time.time() - folder.stat().st_mtime > older_than:
                if folder.name not in known:
                    shutil.rmtree(folder, ignore_errors=True)
                for unfinished in folder.glob("*.partial"):
                    unfinished.unlink()
