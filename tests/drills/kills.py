"""Kill the server, a worker or the trainer at random moments, then audit what was acknowledged.

python -m tests.drills.kills [KILLS] [SEED]
"""

import itertools
import random
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from pathlib import Path

from benchmarks.serving import Client, Server, kill
from tests.drills.corpus import words_corpus

OWNER = {"Authorization": "Bearer one-owner-for-the-whole-drill"}
UNLIMITED = {"trainings_per_minute": 10**6, "shares_per_minute": 10**6, "max_waiting_jobs": 1}


class Visitors:
    """Threads that share and train without pause, and note what the server acknowledged."""

    def __init__(self, client):
        self.client = client
        self.links, self.models, self.ready = {}, [], set()
        self.numbers = itertools.count()
        self.done = threading.Event()

    def keep(self, action):
        while not self.done.wait(0.02):
            with suppress(OSError, HTTPException):  # The other end was killed.
                action()

    def share(self):
        text = f"第{next(self.numbers)}条：" + "今天的天气很好。" * 20
        reply = self.client.post("/api/results", text=text, model="zh-words")
        assert reply.status == 201, reply
        self.links[reply.json["url"]] = text

    def train(self):
        reply = self.client.upload("/api/models", words_corpus(3000, seed=next(self.numbers)))
        assert reply.status in (202, 429), reply
        if reply.status == 202:
            self.models.append(reply.json["id"])
        for model_id in self.models[-3:]:
            if self.client.get(f"/api/models/{model_id}").json["status"] == "ready":
                self.ready.add(model_id)


def strike(server, victim, rng):
    deadline = time.monotonic() + 120
    while not (targets := server.trainers() if victim == "trainer" else server.workers()):
        assert time.monotonic() < deadline, f"No {victim} to kill"
        time.sleep(0.02)
    if victim == "server":
        server.kill()
        server.start()
    else:
        time.sleep(rng.uniform(0, 0.8))  # A trainer that has just appeared has done nothing yet.
        kill([rng.choice(targets)])


def audit(client, visitors, data):
    for url, text in visitors.links.items():
        record = client.get(f"{url}.json").json
        assert record["text"] == text == "".join(span["text"] for span in record["spans"])
    listed = [model["id"] for model in client.get("/api/models").json["models"]]
    assert set(visitors.models) <= set(listed)
    outcomes = Counter()
    for model_id in listed:
        url = f"/api/models/{model_id}"
        status = client.wait_for(url)["status"]
        outcomes[status] += 1
        assert status in ("ready", "failed")
        if status != "ready":  # It must be unusable now, and whole after a retry.
            assert model_id not in visitors.ready
            assert client.post("/api/analyze", text="学习", model=model_id).status == 400
            assert client.post(f"{url}/retry").status == 202
            assert client.wait_for(url)["status"] == "ready"
        spans = client.post("/api/analyze", text="我们学习语言", model=model_id).json["spans"]
        assert [span["text"] for span in spans] == ["我们", "学习", "语言"]
        assert client.get(f"/models/{model_id}").status == 200
    with closing(sqlite3.connect(data / "trellis.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        # Also the links that were stored but whose answer never arrived.
        for (link_id,) in database.execute("SELECT id FROM links").fetchall():
            assert client.get(f"/r/{link_id}").status == 200
    return outcomes


def drill(folder, victims, seed):
    """Kill each of `victims` in turn, under two workers that both write. Returns the counts."""
    rng = random.Random(seed)
    with Server(folder, "--workers", "2", **UNLIMITED) as server, ThreadPoolExecutor() as pool:
        visitors = Visitors(Client(server.port, OWNER))
        actions = visitors.share, visitors.share, visitors.train
        running = [pool.submit(visitors.keep, action) for action in actions]
        try:
            for victim in victims:
                time.sleep(rng.uniform(0, 1.5))
                strike(server, victim, rng)
        finally:
            visitors.done.set()
        for thread in running:
            thread.result()
        outcomes = audit(visitors.client, visitors, folder / "data")
    assert "ERROR in" not in server.log.read_text(), "The app logged a fault"
    return {"kills": Counter(victims), "links": len(visitors.links), "models": outcomes}


def main(kills=100, seed=0):
    victims = random.Random(seed).choices(["server", "worker", "trainer"], k=kills)
    with tempfile.TemporaryDirectory() as folder:
        print("Nothing lost:", drill(Path(folder), victims, seed))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
