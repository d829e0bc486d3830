"""`python -m benchmarks.features CORPORA [FEATURE…]`: features at a usual size and ten times it.

Figures are CPU time, so one that is more than ten times its neighbour grows faster than its input.
Pages, JSON and commands run in this process, which leaves out the network and a command's start.
"""

import gc
import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import click
from click.testing import CliRunner

import hmmcore
from hmmcore import exports
from hmmcore.frequencies.keywords import keywords
from hmmcore.training.ingredients import Ingredients
from hmmcore.training.report import train_and_report
from hmmweb.commands import main as trellis
from hmmweb.factory import create_app
from hmmweb.settings import Settings
from hmmweb.views.downloads import FORMATS

CHAPTER, SENTENCE, SHARED, ENTRIES = 20_000, 50, 10_000, 10_000

Work = Callable[[], object]


def cases(news: str, scale: int, folder: Path) -> Iterator[tuple[str, str, Work]]:
    """(feature, interface, work), with every input `scale` times its usual size."""
    client, words = create_app(Settings(data=folder)).test_client(), hmmcore.load("zh-words")
    text, shared = news[: CHAPTER * scale], news[: SHARED * scale]
    unbroken = "".join(filter(str.isalpha, news[: 2 * CHAPTER * scale]))[: CHAPTER * scale]
    sentence = unbroken[: SENTENCE * scale]
    entries = [unbroken[at : at + 4] for at in range(ENTRIES * scale)]
    dictionary, corpus, model = folder / "dictionary.txt", folder / "corpus.txt", folder / "m.npz"
    dictionary.write_text("\n".join(entries), "utf-8")
    corpus.write_text(words.segment(text), "utf-8")

    table = folder / "table.csv"
    table.write_bytes(exports.csv_table(["row", "text"], enumerate(text.splitlines())))

    def fetch(url: str, method: str = "POST", **request: Any) -> Any:
        response = client.open(url, method=method, buffered=True, **request)
        assert response.status_code < 400, response.text
        return response

    def page(url: str, text: str = text, **form: str) -> Work:
        sent: dict[str, Any] = {
            "headers": {"HX-Request": "true"},
            "content_type": "multipart/form-data",
        }
        return partial(fetch, url, data={"text": text, **form}, **sent)

    def table_page(action: str) -> Work:
        def open_and_ask() -> None:
            opened = fetch(
                "/tables", data={"table_file": (io.BytesIO(table.read_bytes()), "t.csv")}
            )
            fetch(opened.location + action, data={"column": "text", "add": "words"})

        return open_and_ask

    def api(route: str, text: str = text, **body: Any) -> Work:
        return partial(fetch, f"/api/{route}", json={"text": text, **body})

    def command(*arguments: object, text: str = text) -> Work:
        def run() -> None:
            result = CliRunner().invoke(trellis, list(map(str, arguments)), input=text)
            assert result.exit_code == 0, result.output

        return run

    yield "document", "page", page("/")
    yield "document", "JSON", api("analyze")
    yield "document", "command", command("segment", "--format", "jsonl")
    yield "document", "Python", lambda: words.analyze(text)
    yield "unpunctuated", "page", page("/", unbroken)
    yield "unpunctuated", "JSON", api("analyze", unbroken)
    yield "unpunctuated", "command", command("segment", "--format", "jsonl", text=unbroken)
    yield "unpunctuated", "Python", lambda: words.analyze(unbroken)
    for feature, task, name in ("entities", "entities", "auto"), ("pos", "tags", "zh-pos"):
        yield feature, "JSON", api("analyze", task=task)
        yield feature, "command", command(feature)
        yield feature, "Python", partial(hmmcore.load(name).spans, text)
    yield "search", "JSON", api("analyze", search=True)
    yield "search", "command", command("segment", "--search")
    yield "search", "Python", lambda: words.cut_for_search(text)
    yield "dictionary", "page", page("/", dictionary="\n".join(entries))
    yield "dictionary", "JSON", api("analyze", dictionary=entries)
    yield "dictionary", "command", command("segment", "--dict", dictionary)
    yield "dictionary", "Python", lambda: words.cut(text, hmmcore.Dictionary(entries))
    yield "explanation", "page", page("/explain/why", sentence, start="3", end="3")
    yield "explanation", "JSON", api("explain", sentence, start=3, end=3)
    yield "explanation", "Python", lambda: hmmcore.explain(words, sentence, 3, 3)
    yield "readings", "page", page("/explain/readings", sentence)
    yield "readings", "JSON", api("readings", sentence)
    yield "readings", "Python", lambda: words.readings(sentence)
    for task in "words", "entities", "tags":
        yield "index", f"page, {task}", page("/?view=index", task=task)
    yield "index", "page, occurrences", page("/?view=occurrences&at=0")
    yield "keywords", "page", page("/?view=keywords")
    yield "keywords", "JSON", api("analyze", keywords=20)
    yield "keywords", "command", command("keywords")
    yield "keywords", "Python", lambda: keywords(text)
    for task, name, subcommand in (
        ("words", "zh-words", "segment"),
        ("entities", "zh-news", "entities"),
    ):
        yield "discover", f"page, {task}", page("/?view=index", task=task, discover="on")
        yield "discover", f"JSON, {task}", api("analyze", task=task, discover=True)
        yield "discover", f"command, {task}", command(subcommand, "--discover")
        yield "discover", f"Python, {task}", partial(hmmcore.load(name).discover, text)
    yield "word counts", "page", table_page("?view=counts")
    yield "word counts", "command", command("frequencies")
    yield "word counts", "Python", lambda: hmmcore.count_words(text)
    yield "table", "page", table_page("/download")
    yield "table", "command", command("table", table, "--column", "text", "-o", folder / "out.csv")
    for extension in FORMATS:
        yield "export", f"page, {extension}", page(f"/export/{extension}")
    yield "export", "command, entities as CSV", command("entities", "--format", "csv")
    yield "export", "Python, CSV", lambda: exports.spans_csv(words.analyze(text).to_dict())
    link = "/r/" + fetch("/api/results", json={"text": shared}).json["id"]
    yield "link", "page, making", page("/share", shared)
    yield "link", "page, opening", partial(fetch, link, "GET")
    yield "link", "JSON, making", api("results", shared)
    yield "link", "JSON, opening", partial(fetch, f"{link}.json", "GET")
    yield "report", "command", command("train", corpus, "-o", model)
    yield "report", "Python", lambda: train_and_report(Ingredients(hmmcore.read_corpus(corpus)))


def milliseconds(work: Work) -> float:
    gc.collect()  # Or one row pays for the garbage of those before it.
    start = process_time()
    work()
    return 1000 * (process_time() - start)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("features", nargs=-1)
def main(corpora: Path, features: tuple[str, ...]) -> None:
    corpus = hmmcore.read_corpus(corpora / "msra/train.txt")
    characters, bounds = "".join(corpus.strings()), corpus.bounds[::3].tolist()
    news = "\n".join(map(characters.__getitem__, map(slice, bounds, bounds[1:])))
    print("| feature | interface | ms at 1x | ms at 10x |\n|---|---|--:|--:|")
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        sizes = cases(news, 1, Path(small)), cases(news, 10, Path(large))
        for (feature, interface, usual), (_, _, tenfold) in zip(*sizes, strict=True):
            if feature in features or not features:
                # The first turn loads what is needed. Turns alternate, so none reuses a dictionary.
                _, ten, one = map(milliseconds, (usual, tenfold, usual))
                print(f"| {feature} | {interface} | {one:,.0f} | {ten:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
