"""Asks what visitors will, so that tables, kernels and templates are ready for them."""

import os
import signal
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

from flask import Flask

import hmmcore
from hmmweb.factory import create_app
from hmmweb.pages.explain import PANELS
from hmmweb.settings import Settings
from hmmweb.store.catalog import built_in_models

WARMING_TEXT = {"zh": "今天北京的天气很好👍🏽 www.example.org", "en": "It rained in London 👍"}
OPTIONS: list[dict[str, str]] = [
    {"discover": "on"},
    {"dictionary": "北京\n天气 5\n北京\t\t9\t0.9\t+2\nLondon\tLOC\t9\t0.9\t+2"},
    {"pin": "[0, 2, null]", "search": "on"},
    {},
]


def warm(app: Flask) -> None:
    """Most wanted first: each model's plain result, then explanations, then the options."""
    client = app.test_client()
    client.get("/")
    client.get("/lab")
    client.post("/api/analyze", json={"text": WARMING_TEXT["zh"]}, buffered=True)
    trained, twins = (
        [
            {"text": WARMING_TEXT[model.language], "model": model.id}
            for model in built_in_models()
            if model.kind == kind
        ]
        for kind in ("context", "textbook")
    )
    for query in trained:
        client.post("/", data=query)
    for query in trained:
        for panel in PANELS:
            client.post(f"/explain/{panel}", data=query | {"start": "0", "end": "1"})
    for options in OPTIONS:
        for query in trained:
            for view in "text", "index":
                client.post(f"/?view={view}", data=query | options)
    for query in twins:
        client.post("/", data=query)
    for name in "editor", "parts":  # Asking for these would store a project.
        app.jinja_env.get_template(f"label/{name}.html")
    # So cold a model underflows, and takes the sums that work in logarithms.
    replace(hmmcore.load("zh-words"), temperature=0.001).analyze(WARMING_TEXT["zh"])
    hmmcore.HMM([1], [[1]], [[1e-300, 1]]).baum_welch([[0, 1]], iterations=1)


def rehearse() -> None:
    """Fill the caches on disk, in a process that takes the compiler's 300 MB of garbage with it.

    The server prepares its first page meanwhile, and sends a line when that is on disk.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    has_first_page = threading.Event()

    def follow_server() -> None:
        while os.read(0, 1):
            has_first_page.set()
        os._exit(1)

    threading.Thread(target=follow_server, daemon=True).start()
    with tempfile.TemporaryDirectory() as data:
        app = create_app(Settings(data=Path(data)))
        # These need no Chinese tables, and compile what the first page needs last.
        hmmcore.load("zh-words").word_reader.without_tables().analyze("", None, (), 1.0)
        app.test_client().get("/lab")
        app.test_client().post("/", data={"text": WARMING_TEXT["en"], "model": "en-news"})
        has_first_page.wait()
        warm(app)


if __name__ == "__main__":
    rehearse()
