"""On a new install, a second process compiles the cutter while the command derives its tables."""

import atexit
import os
import subprocess
import sys
from contextlib import suppress

import numpy as np

from hmmcore.native.arena import HEAP
from hmmcore.native.compiled import is_on_disk
from hmmcore.scoring.packed.cutter import blank_cutter, word_starts
from hmmcore.text.characters import codes_of
from hmmcore.text.spacing import spaced


def compile_meanwhile() -> None:
    """The command does not wait for it: what is not on disk in time, it compiles itself."""
    if is_on_disk(word_starts) or (os.cpu_count() or 1) < 2:
        return
    command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    with suppress(OSError):
        second = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        atexit.register(second.wait)
        atexit.register(second.kill)  # These run last first.


if __name__ == "__main__":
    codes = codes_of("")
    spaced(codes, word_starts(*blank_cutter(), codes, np.zeros(1, np.float32), HEAP), " ")
