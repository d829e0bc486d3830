"""On a new install, a command says why it is slow, and a second process compiles beside it."""

import atexit
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache

import click

import hmmcore
from hmmcore.native.compiled import is_on_disk, when_compiling
from hmmcore.scoring.packed.cutter import word_starts


@cache
def ease_first_run() -> None:
    when_compiling(_begin)


def _begin() -> None:
    """What the second process has not put on disk in time, the command compiles itself."""
    if sys.stderr.isatty():
        click.echo("Compiling for first use. Later runs are quick.", err=True)
    if is_on_disk(word_starts) or (os.cpu_count() or 1) < 2:
        return
    command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    with suppress(OSError):
        second = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        atexit.register(second.wait)
        atexit.register(second.kill)  # These run last first.


if __name__ == "__main__":
    hmmcore.load("zh-words").word_reader.without_tables().segment("", " ", None)
