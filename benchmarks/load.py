"""`python -m benchmarks.load start|stalls|class|types [CORPORA]` tries the server under strain.

Each starts its own server on loopback, with two workers.
"""

import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.server import fragment, summary
from benchmarks.serving import Client, Server

STALLED_UPLOADS = 100
STALLED_UPLOAD = (
    b"POST /api/models HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
)


def first_start(folder: Path) -> Iterator[str]:
    """With empty caches, as after installing, and then with full ones."""
    server = Server(folder, "--workers", "2")
    server.environment |= {
        name: str(folder / name) for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    }
    for caches in "empty", "full":
        began = time.perf_counter()
        server.start(until_ready=False)
        try:
            yield f"{caches} caches: listening after {time.perf_counter() - began:.1f} s"
            client = Client(server.port)
            assert client.get("/").status == 200
            yield f"  the first page after {time.perf_counter() - began:.1f} s"
            while client.get("/health").json.get("preparing"):
                time.sleep(0.5)
            yield f"  every model after {time.perf_counter() - began:.1f} s"
        finally:
            server.kill()


def stalls(folder: Path) -> Iterator[str]:
    with Server(folder, "--workers", "2", trainings_per_minute=1000) as server, ExitStack() as held:
        for _ in range(STALLED_UPLOADS):
            held.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(STALLED_UPLOAD)
        visits = [fragment(server.port, "他说的确实在理。") for _ in range(100)]
        yield f"beside {STALLED_UPLOADS} stalled uploads: {summary(visits)}"


def main(name: str, *corpora: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = {"start": first_start, "stalls": stalls}[name]
        for line in trial(Path(folder), *map(Path, corpora)):
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
