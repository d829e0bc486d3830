"""`python -m benchmarks.load stalls|class|types [CORPORA]` tries the server under strain.

Each starts its own server on loopback.
"""

import json
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

import hmmcore
from benchmarks.server import CHARACTERS, fragment, summary
from benchmarks.serving import Client, Server
from hmmweb.database.room import size_of
from hmmweb.settings import STATIC

STUDENTS = 30
IMPORT = "/api/models/import"
STALLED_UPLOADS = 100
STALLED_UPLOAD = (
    b"POST /api/models HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
)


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


def many_types(folder: Path, corpora: Path) -> Iterator[str]:
    """The longest text that a model of the most entity types takes, read out and then left."""
    prose = "".join((corpora / "pku" / "test_gold.txt").read_text(encoding="utf-8").split())
    rows = (
        f"{character} {f'S-T{at // 20 % 100}' if at % 20 == 5 else 'O'}\n" + "\n" * (at % 20 == 19)
        for at, character in enumerate(prose[:20_000])
    )
    with Server(folder, "--workers", "1") as server:
        client, (worker,) = Client(server.port), server.workers()
        model = client.wait_for(client.upload("/api/models", "".join(rows).encode()).json["url"])
        refusal = client.post("/api/analyze", text=prose * 2, model=model["id"]).json["error"]
        yield refusal
        limit = int("".join(filter(str.isdigit, refusal)))
        fields = {"text": (prose * 2)[:limit], "model": model["id"], "tokens": False}
        before = worker.cpu_times().user
        assert client.post("/api/analyze", **fields).status == 200
        yield f"that text takes {worker.cpu_times().user - before:.0f} s of CPU"
        with closing(HTTPConnection("127.0.0.1", server.port)) as leaving:
            leaving.request("POST", "/api/analyze", json.dumps(fields))
            time.sleep(1)
        before = worker.cpu_times().user
        while worker.cpu_percent(1) > 5:
            pass
        yield f"after its client has left: {worker.cpu_times().user - before:.1f} s"


TRIALS: dict[str, Callable[..., Iterator[str]]] = {
    "stalls": stalls,
    "class": classroom,
    "types": many_types,
}


def main(name: str, *corpora: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for line in TRIALS[name](Path(folder), *map(Path, corpora)):
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
