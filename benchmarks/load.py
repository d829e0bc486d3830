"""`python -m benchmarks.load start|stalls|class [CORPORA]` tries the server under strain.

Each starts its own server on loopback, with two workers.
"""

import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

import hmmcore
from benchmarks.server import CHARACTERS, fragment, summary
from benchmarks.serving import Client, Server
from hmmweb.database import size_of
from hmmweb.settings import STATIC

STUDENTS = 30
IMPORT = "/api/models/import"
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
            held.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(
                STALLED_UPLOAD
            )
        visits = [fragment(server.port, "他说的确实在理。") for _ in range(100)]
        yield f"beside {STALLED_UPLOADS} stalled uploads: {summary(visits)}"


def classroom(folder: Path, corpora: Path) -> Iterator[str]:
    """Each student imports a model started from zh-words, and then they type in turn."""
    prose = "".join((corpora / "pku" / "test_gold.txt").read_text(encoding="utf-8").split())
    texts = cycle(prose[i : i + CHARACTERS] for i in range(0, len(prose), CHARACTERS))
    corpus = hmmcore.read_corpus(STATIC / "samples" / "words.txt")
    model = hmmcore.train(corpus, base=hmmcore.load("zh-words")).to_bytes()
    with Server(folder, "--workers", "2", trainings_per_minute=1000) as server:

        def memory() -> str:
            used = [p.memory_full_info() for p in (server.process, *server.workers())]
            resident, divided = (sum(getattr(u, k) for u in used) / 10**6 for k in ("rss", "pss"))
            return f"{resident:,.0f} MB resident, {divided:,.0f} MB with shared pages divided"

        yield f"idle: {memory()}"
        client = Client(server.port)
        ids = [client.upload(IMPORT, model, "model").json["id"] for _ in range(STUDENTS)]
        yield f"first use: {summary([fragment(server.port, next(texts), id) for id in ids])}"
        for _ in range(3):  # Until each worker has met nearly every model.
            [fragment(server.port, next(texts), id) for id in ids]
        visits = [fragment(server.port, next(texts), id) for id in ids * 10]
        yield f"{STUDENTS} models in turn: {summary(visits)}; {memory()}"
        visits = [fragment(server.port, next(texts)) for _ in range(100)]
        yield f"zh-words itself: {summary(visits)}"
        yield f"the data folder: {size_of(folder / 'data') / 10**6:,.0f} MB"


def main(name: str, *corpora: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = {"start": first_start, "stalls": stalls, "class": classroom}[name]
        for line in trial(Path(folder), *map(Path, corpora)):
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
