"""These settings halve the time that a command or a child process takes to start.

`python -m hmmweb.quick_start MODULE ARGUMENT…` runs a module under them.
"""

import atexit
import gc
import os
import runpy
import sys


def start_quickly() -> None:
    """Call this before anything imports numpy."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numba imports SciPy wherever it is installed, for routines that no loop here calls.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]
    # Imports make many objects and no garbage, so collect seldom, and not at all on the way out.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


if __name__ == "__main__":
    start_quickly()
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
