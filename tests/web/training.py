"""Uploading and waiting, for the tests of users' models."""

import io
import time

from tests.drills.corpus import words_corpus


def upload(client, corpus=None, url="/api/models", headers=None, **fields):
    content = words_corpus() if corpus is None else corpus
    return client.post(
        url, data={"corpus": (io.BytesIO(content), "语料.txt"), **fields}, headers=headers
    )


def wait_for(client, model_id, reached=lambda model: model["job"] is None):
    deadline = time.monotonic() + 300  # The first trainer of a fresh clone compiles the kernels.
    while not reached(model := client.get(f"/api/models/{model_id}").json):
        assert time.monotonic() < deadline, model
        time.sleep(0.05)
    return model


def train(client, corpus=None, **fields):
    reply = upload(client, corpus, **fields)
    assert reply.status_code == 202, reply.json
    model = wait_for(client, reply.json["id"])
    assert model["status"] == "ready", model["error"]
    return model


def cut(client, model_id, text="我们学习语言"):
    reply = client.post("/api/analyze", json={"text": text, "model": model_id})
    return [span["text"] for span in reply.json["spans"]]
