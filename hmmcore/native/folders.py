"""Where machine code and tables are kept on disk, and how processes take turns to make them."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

CACHE_VARIABLE = "TRELLIS_CACHE"
PREPARED = Path(__file__).parents[1] / "prepared"
"""`trellis prepare` fills this folder. It is inside the install, so that every user finds it."""

watchers: list[Callable[[Path], object]] = []
"""Each is called with the path of whatever this process is about to make."""

_LONGEST_WAIT_SECONDS = 120


def cache_folders(usual: Path | None) -> list[Path]:
    """Lists the folders to look in. What none of them holds is written to the last."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return [Path(chosen)]
    return [PREPARED, usual] if usual else [PREPARED]


@contextmanager
def turn_to_make(path: Path) -> Iterator[None]:
    """Waits while another process makes `path`, so that the caller may find the work done."""
    from filelock import FileLock, Timeout  # It is slow to import, and full caches never need it.

    with ExitStack() as turn:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            turn.enter_context(FileLock(f"{path}.lock", _LONGEST_WAIT_SECONDS))
        except (Timeout, NotImplementedError):
            pass  # The other process may be suspended, or the file system may have no locks.
        except OSError:
            _say_nothing_is_kept()
        else:
            for watcher in watchers:
                watcher(path)
        yield


@cache
def _say_nothing_is_kept() -> None:
    import logging

    logging.getLogger("hmmcore").warning(
        "Trellis cannot write its cache, so every start will be slow. Run `trellis prepare` as "
        "the user who installed it, or set %s to a folder that can be written.",
        CACHE_VARIABLE,
    )
