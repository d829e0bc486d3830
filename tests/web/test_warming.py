"""No visitor waits for the compiler. In a process of its own, where nothing else has run."""

import gc
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import hmmcore
from hmmcore.native.dispatchers import Loop
from hmmweb.factory import create_app
from hmmweb.server.warming import warm
from hmmweb.settings import Settings

TEXTS = (
    "详见https://example.org/a，好👨‍👩‍👧‍👦。记者王小明来了。",
    "Ada lived in a café.",
    "哈" * 11_000,
)
PATHS = "/", "/?view=index", "/?view=keywords", "/export/csv", "/explain/why?start=0&end=1"
OPTIONS = {}, {"search": 1, "dictionary": "王|小明\n记者 5", "pin": "[0,1,null]"}


def compiled():
    loops = (thing for thing in gc.get_objects() if issubclass(type(thing), Loop))
    return {(loop.__name__, str(types)) for loop in loops for types in loop.signatures}


def loops_after_warming(data):
    app = create_app(Settings(data=data))
    warm(app)
    ready, client = compiled(), app.test_client()
    for model, text, path, options in product(hmmcore.BUILT_IN[:6], TEXTS, PATHS, OPTIONS):
        reply = client.post(path, data={"text": text, "model": model, **options}, buffered=True)
        assert reply.status_code == 200
    for model, text in product(hmmcore.BUILT_IN[:6], TEXTS):
        assert client.post("/api/analyze", json={"text": text, "model": model}).json["tokens"]
    return len(ready), {name for name, _ in compiled() - ready}


def test_warming_leaves_nothing_to_compile(tmp_path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        ready, late = pool.submit(loops_after_warming, tmp_path).result()
    assert ready > 10
    assert not late
