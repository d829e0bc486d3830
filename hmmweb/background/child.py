"""`processes.call` starts this process, which makes one call and writes what came of it."""

import pickle
import sys
from contextlib import suppress

from hmmcore.errors import InputError
from hmmweb.failures import failures_explained

if sys.platform != "win32":
    import resource


def main() -> None:
    try:
        with failures_explained():
            if caps := pickle.load(sys.stdin.buffer):
                _impose(*caps)
            answer = pickle.dumps(pickle.load(sys.stdin.buffer)())
    except InputError as error:
        answer = pickle.dumps(error)
    sys.stdout.buffer.write(answer)


def _impose(seconds: int, memory: int) -> None:
    """Have the system enforce the caps, since a library's compiled code cannot be asked to stop."""
    if sys.platform != "win32":
        caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_DATA: memory}
        for kind, most in caps.items():
            with suppress(ValueError, OSError):  # The host's own cap is lower, or macOS has none.
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


if __name__ == "__main__":
    main()
