"""Where the project's own files are, and writing one so that a crash leaves all or none."""

import io
import os
import secrets
import shutil
from functools import partial
from pathlib import Path
from typing import IO


def data_folder(package: str, name: str) -> Path:
    """Finds a folder of data, which a wheel has inside the package and a checkout beside it."""
    root = Path(__file__).parents[1]
    return inside if (inside := root / package / name).is_dir() else root / name


def write_file(path: Path, content: bytes | IO[bytes], mode: int = 0o600) -> None:
    """Writes a file, which is on disk under its name by the time this returns."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            stream = io.BytesIO(content) if isinstance(content, bytes) else content
            stream.seek(0)
            shutil.copyfileobj(stream, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
