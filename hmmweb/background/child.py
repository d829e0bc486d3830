"""`processes.call` starts this process, which makes one call and writes what came of it."""

import pickle
import sys

from hmmcore.errors import InputError
from hmmweb.failures import failures_explained


def main() -> None:
    try:
        with failures_explained():
            answer = pickle.dumps(pickle.load(sys.stdin.buffer)())
    except InputError as error:
        answer = pickle.dumps(error)
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    main()
