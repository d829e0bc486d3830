"""On a new install, a command says why it is slow, and a second process compiles beside it."""

import atexit
import gc
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import click

from hmmcore.native import folders

_helpers: list["subprocess.Popen[bytes]"] = []


@cache
def ease_first_run() -> None:
    folders.watchers.extend((lambda _path: _say_why(), _compile_ahead))


@cache
def _say_why() -> None:
    if sys.stderr.isatty():
        click.echo("Preparing for first use. Later runs are quick.", err=True)


def _compile_ahead(path: Path) -> None:
    """Has a model's loops compiled while this process derives its first table, `path`."""
    from hmmcore.model.loading import TRAINED

    model = next((name for name in TRAINED if f"{name}-" in path.name), None)
    if _helpers or not model or (os.cpu_count() or 1) < 2:
        return
    command, nowhere = [sys.executable, "-P", "-m", __name__, model], subprocess.DEVNULL
    with suppress(OSError):
        _helpers.append(subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere))
        atexit.register(_helpers[0].wait)
        atexit.register(_helpers[0].kill)  # These run last first.


if __name__ == "__main__":
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # numba would import it.
    gc.disable()
    from hmmcore.model.loading import load
    from hmmcore.model.miniature import miniature

    model = load(sys.argv[1])
    if model.task == "entities":
        model.reader.read("a")  # This needs no tables, whose loops the command is compiling.
    if model.language == "zh":
        miniature(load("zh-words")).segment("a")
    small = miniature(model)
    # A loop is held until all that it calls is compiled, so the command's own loop comes last.
    if model.task != "words":
        small.tag(["a"]), small.spans("a")
    small.analyze("a")
