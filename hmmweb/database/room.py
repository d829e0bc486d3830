"""These functions say whether the data folder and its disk have room for more."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from hmmcore.errors import LimitError
from hmmweb.failures import full_disk_error
from hmmweb.settings import MEGABYTE, current_settings

# Deleting a row needs a journal, so stop taking data while the disk still has room for one.
DISK_RESERVE = 4 * MEGABYTE


def require_room(size: int) -> None:
    """Refuse `size` more bytes unless both the data folder's limit and the disk allow them."""
    settings = current_settings()
    if size_of(settings.data) + size > settings.max_data_bytes:
        raise LimitError(
            "The server's data folder is full (its limit is %(megabytes)s MB), so nothing new can "
            "be stored. What is there is safe.",
            megabytes=f"{settings.max_data_bytes / MEGABYTE:,.6g}",
        )
    if shutil.disk_usage(settings.data).free < size + DISK_RESERVE:
        raise full_disk_error()


def size_of(folder: Path | str) -> int:
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # Journals and deleted models vanish meanwhile.
                total += size_of(entry.path) if entry.is_dir() else entry.stat().st_size
    return total
