"""`python -m benchmarks.server CORPORA` times the server, on loopback, as `make run` starts it.

The clients run on the same machine, so they take their share of its cores.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlencode

import hmmcore
from benchmarks.serving import Client, Server
from benchmarks.timing import seconds

CHARACTERS, CLIENTS, REQUESTS = 200, 16, 1600
MODELS = ("zh-words", "zh-news", "zh-pos")


class Visit(NamedTuple):
    milliseconds: float
    status: int
    size: int


def fragment(port: int, text: str, model: str = "zh-words") -> Visit:
    """The request that the demo page sends as someone types."""
    body = urlencode({"text": text, "model": model}).encode()
    client = Client(port, {"HX-Request": "true"})
    start = perf_counter()
    reply = client.send("POST", "/", body, "application/x-www-form-urlencoded")
    return Visit(1000 * (perf_counter() - start), reply.status, len(reply.body))


def summary(visits: list[Visit]) -> str:
    times = [visit.milliseconds for visit in visits]
    return (
        f"median {statistics.median(times):.1f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms, "
        f"{sum(visit.status != 200 for visit in visits)} errors in {len(visits):,}"
    )


def measure(server: Server, corpora: Path) -> Iterator[tuple[str, str]]:
    port = server.port
    prose = "".join((corpora / "pku" / "test_gold.txt").read_text(encoding="utf-8").split())
    texts = cycle(prose[i : i + CHARACTERS] for i in range(0, len(prose) - CHARACTERS, CHARACTERS))
    yield "the first request after a start", f"{fragment(port, next(texts)).milliseconds:.0f} ms"

    for model in MODELS:
        visits = [fragment(port, next(texts), model) for _ in range(200)]
        size = f"at most {max(visit.size for visit in visits) / 1000:.0f} kB"
        yield f"the fragment for {CHARACTERS} characters, {model}", f"{summary(visits)}, {size}"

    crowd: list[Visit] = []
    batch = [next(texts) for _ in range(REQUESTS)]
    with ThreadPoolExecutor(CLIENTS) as pool:
        took = seconds(lambda: crowd.extend(pool.map(fragment, [port] * REQUESTS, batch)))
    yield f"zh-words from {CLIENTS} clients", f"{REQUESTS / took:.0f} a second; {summary(crowd)}"

    client, visits = Client(port), []
    url = client.upload("/api/models", (corpora / "pd1998" / "199801.txt").read_bytes()).json["url"]
    while client.get(url).json["job"]:
        visits += [fragment(port, next(texts)) for _ in range(10)]
    yield "zh-words while a model trains", summary(visits)

    # Tables are mapped from disk, and count only once they are read.
    english = " ".join(hmmcore.read_corpus(corpora / "worldwide/dev.tsv").strings())
    for model in hmmcore.BUILT_IN:
        text = english if model.startswith("en") else prose
        for start in range(0, 100_000, 1_000):
            fragment(port, text[start : start + 1_000], model)
    resident = max(worker.memory_info().rss for worker in server.workers())
    share = max(worker.memory_full_info().pss for worker in server.workers())
    yield (
        "the largest worker, after 100,000 characters with each built-in model",
        f"{resident / 10**6:.0f} MB resident; {share / 10**6:.0f} MB with shared pages divided",
    )


def main(corpora: str) -> None:
    print("| work | result |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        for work, result in measure(server, Path(corpora)):
            print(f"| {work} | {result} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
