"""Asks what users will, so that tables, machine code and templates are ready for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from flask import Flask

import hmmcore
from hmmcore.model.loading import TRAINED
from hmmweb.pages.explain import PANELS

WARMING_TEXT = {
    "zh": "今天北京的天气很好👍🏽 www.example.org 13800138000。王小明来了。",
    "en": "It rained in London 👍",
}
OPTIONS: list[dict[str, str]] = [
    {"discover": "on"},
    {"dictionary": "北京\n天气 5\n很好 0\n北京\t\t9\t0.9\t+2\nLondon\tLOC\t9\t0.9\t+2"},
    {"pin": "[0, 2, null]", "search": "on"},
]

Task = Callable[[Flask], object]


def warm(app: Flask) -> None:
    """Prepares this process for every request."""
    for task in server_tasks(TRAINED).values():
        task(app)


def server_tasks(models: Sequence[str]) -> dict[str, Task]:
    """Names the tasks that prepare these models' pages, the most wanted first.

    They can run in any order, and in several processes at once.
    """
    tasks: dict[str, Task] = {name: partial(_results, name) for name in models}
    tasks["the first page and the lab"] = _pages
    tasks |= {f"{name}: options": partial(_options, name) for name in models}
    return tasks | {f"{name}: explanations": partial(_explanations, name) for name in models}


def library_tasks(models: Sequence[str]) -> dict[str, Task]:
    """Names the tasks that prepare what commands, programs and training need besides."""
    tasks: dict[str, Task] = {f"{name}: calls": partial(_calls, name) for name in models}
    return tasks | {f"{name}: training": partial(_training, name) for name in models}


def _query(name: str) -> dict[str, str]:
    return {"text": WARMING_TEXT[hmmcore.load(name).language], "model": name}


def _results(name: str, app: Flask) -> None:
    client = app.test_client()
    client.post("/", data=_query(name))
    client.post("/?view=index", data=_query(name))
    client.post("/api/analyze", json=_query(name), buffered=True)
    if name == "zh-classical":  # `auto` has a loop of its own that tells when to use this model.
        hmmcore.load("auto").choose(WARMING_TEXT["zh"])


def _pages(app: Flask) -> None:
    client = app.test_client()
    client.get("/")
    client.get("/lab")
    for name in "editor", "parts":  # Asking for these would store a project.
        app.jinja_env.get_template(f"label/{name}.html")
    # So cold a model underflows, and takes the sums that work in logarithms.
    replace(hmmcore.load("zh-words"), temperature=0.001).analyze(WARMING_TEXT["zh"])
    hmmcore.HMM([1], [[1]], [[1e-300, 1]]).baum_welch([[0, 1]], iterations=1)


def _options(name: str, app: Flask) -> None:
    for options in OPTIONS:
        for view in "text", "index":
            app.test_client().post(f"/?view={view}", data=_query(name) | options)


def _explanations(name: str, app: Flask) -> None:
    for panel in PANELS:
        app.test_client().post(f"/explain/{panel}", data=_query(name) | {"start": "0", "end": "1"})


def _calls(name: str, _: Flask) -> None:
    model, text = hmmcore.load(name), _query(name)["text"]
    for each in model, model.with_names(False):
        each.spans(text), each.analyze(text), each.tag(list(text[:2]))
        hmmcore.explain(each, text, 0, 1)
        if model.task == "words":
            for dictionary in None, hmmcore.Dictionary(["北京"]):
                each.cut(text, dictionary), each.cut_for_search(text, dictionary)
            each.segment(text), hmmcore.keywords(text, model=each)
    if name == "zh-news":
        hmmcore.redact("王建国 John Smith, tel 139-2468-1357, ring smith")
    if name == "zh-pos":
        from hmmcore.jieba import posseg

        posseg.lcut(text)


def _training(name: str, _: Flask) -> None:
    from hmmcore.corpus import Corpus, Sentence
    from hmmcore.training.ingredients import Ingredients
    from hmmcore.training.report import train_and_report

    model = hmmcore.load(name)
    tokens = list("北京天气") if model.language == "zh" else ["It", "rained", "in", "London"]
    spans = [(at, at + 1, model.labels[at % 2] if model.labels else None) for at in range(4)]
    train_and_report(Ingredients(Corpus.from_sentences(model.task, [Sentence(tokens, spans)] * 40)))
