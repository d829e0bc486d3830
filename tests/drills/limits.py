"""Go past each default limit on a real server whose processes have a cap on memory.

python -m tests.drills.limits
"""

import gzip
import io
import json
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.serving import Client, Server

MEMORY_CAP = 1536 * 2**20
TIME_CAP_SECONDS = 20
FORM = "application/x-www-form-urlencoded"


def zip_of_blanks(name, megabytes):
    packed = io.BytesIO()
    archive = zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as member:
        for _ in range(megabytes):
            member.write(b" " * 2**20)
    return packed.getvalue()


def lab_form(states=1, symbols=1, **fields):
    model = {
        "states": [f"s{i}" for i in range(states)],
        "symbols": [f"o{i}" for i in range(symbols)],
        "start": [1 / states] * states,
        "transition": [1 / states] * states**2,
        "emission": [1 / symbols] * states * symbols,
    }
    return urlencode(model | {"unlabelled": "o0 o0"} | fields, doseq=True).encode()


def requests(client):
    """What is too much, the limit that the refusal must name, and the request."""
    text = {"text": "北京", "model": "zh-words"}
    too_long = json.dumps(text | {"text": "哈" * 5_000_001}, ensure_ascii=False).encode()
    yield "text", "5,000,000", lambda: client.send("POST", "/api/analyze", too_long)
    yield "link", "100,000", lambda: client.post("/api/results", text="哈" * 100_001)
    yield "n-best", "100", lambda: client.post("/api/readings", **text, n=10**9)
    yield "pins", "1,000", lambda: client.post("/api/analyze", **text, pins=[[0, 1, None]] * 1001)
    entries = [f"词{number}" for number in range(1_000_001)]
    yield "dictionary", "1,000,000", lambda: client.post("/api/analyze", **text, dictionary=entries)
    yield "JSON", "32", lambda: client.send("POST", "/api/analyze", b"[" * 10**6)
    for name, limit, form in [
        ("lab states", "12", lab_form(states=13)),
        ("lab symbols", "30", lab_form(symbols=31)),
        ("lab observations", "2,000", lab_form(observations="o0 " * 2001)),
        ("lab iterations", "200", lab_form(iterations=10**9)),
    ]:
        yield name, limit, lambda form=form: client.send("POST", "/lab", form, FORM)
    for name, limit, corpus in [
        ("zip", "64", zip_of_blanks("corpus.txt", 300)),
        ("gzip", "64", gzip.compress(b" " * 2**20) * 4096),
        ("labels", "100", "".join(f"a B-T{number}\nb O\n\n" for number in range(101)).encode()),
        ("JSON corpus", "32", b'{"text": "a", "label": ' + b"[" * 10**5 + b"]" * 10**5 + b"}"),
    ]:
        yield name, limit, lambda corpus=corpus: client.upload("/api/models", corpus)
    model = zip_of_blanks("header.npy", 300)
    yield "model", "268,435,456", lambda: client.upload("/api/models/import", model, "model")
    announced = Client(client.port, {"Content-Length": str(2**40)})
    yield "upload", "64", lambda: announced.send("POST", "/api/models", b"", FORM)
    yield "request", "64", lambda: announced.send("POST", "/api/analyze", b"")


def main():
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), "--workers", "1")
        server.command = ["prlimit", f"--data={MEMORY_CAP}", *server.command]
        with server:
            client = Client(server.port)
            assert client.get("/health").status == 200
            before = server.workers()
            for name, limit, send in requests(client):
                start = time.perf_counter()
                reply = send()
                seconds = time.perf_counter() - start
                print(f"{name:18}{reply.status} in {seconds:.2f} s")
                assert 400 <= reply.status < 500 and limit in reply.body.decode(), reply.body[:300]
                assert seconds < TIME_CAP_SECONDS
            assert server.workers() == before, "A worker died"


if __name__ == "__main__":
    main()
