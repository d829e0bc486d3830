"""Both pages, JSON, the commands and Python give the same result for the same text and options."""

import csv
import io
import json
from collections import Counter

import pytest
from click.testing import CliRunner

from hmmcore import Collection, Dictionary, Method, WordFilter
from hmmweb.commands import main

ROWS = [
    *(f"{who}见了蒯嘎妮，{what}。" for who in "他她我你" for what in ("笑了", "走了", "很高兴")),
    "记者王小明来到了北京的云计算平台。",
    "林黛玉说，黛玉喜欢北京的天气，也喜欢熊貓和熊猫。",
]
TEXT = "\n".join(ROWS)
ENTRIES = ["云计算平台", "林黛玉\tPER", "黛玉\tPER", "# 林黛玉\t=\t黛玉"]

# Each option as Python, a form, JSON and a command say it.
OPTIONS = {
    "plain": ({}, {}, {}, []),
    "dictionary": (
        {"dictionary": Dictionary(ENTRIES)},
        {"dictionary": "\n".join(ENTRIES)},
        {"dictionary": ENTRIES},
        ["--dict", "entries.txt"],
    ),
    "discover": ({"discover": True}, {"discover": "on"}, {"discover": True}, ["--discover"]),
    "names": (
        {"whole_names": False},
        {"split_names": "on"},
        {"whole_names": False},
        ["--split-names"],
    ),
    "filter": (
        {"keep": WordFilter(stop_words=["北京"], pos=["nouns", "people", "places"])},
        {"stop_words": "北京", "stop_list": "own", "pos": ["nouns", "people", "places"]},
        {"stop_words": ["北京"], "pos": ["nouns", "people", "places"]},
        ["--stop-words", "stop.txt", "--pos", "nouns,people,places"],
    ),
}


def read_csv(content):
    text = content if isinstance(content, str) else content.decode()
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


class Doors:
    """Asks every interface, with the named options."""

    def __init__(self, client, names):
        chosen = [OPTIONS[name] for name in names]
        self.python, self.form, self.body = (
            {k: v for each in chosen for k, v in each[n].items()} for n in range(3)
        )
        self.flags = {name: OPTIONS[name][3] for name in names}
        self.client = client
        file = io.BytesIO("\n".join(["text", *ROWS]).encode())
        self.table = client.post("/tables", data={"table_file": (file, "rows.csv")}).location

    def pages(self, export, task):
        """The first page's export of the text as typed, and as opened files."""
        form = self.form | {"task": task}
        files = [(io.BytesIO(row.encode()), f"{n}.txt") for n, row in enumerate(ROWS)]
        page = self.client.post("/", data={"text_file": files}).text
        document = page.partition('name="document" value="')[2].partition('"')[0]
        assert document
        for source in {"text": TEXT}, {"document": document}:
            yield read_csv(self.client.post(f"/export/{export}", data=form | source).data)

    def tables(self, path, **more):
        form = self.form | {"column": "text", "extension": "csv", **more}
        return read_csv(self.client.post(f"{self.table}/{path}", data=form).data)

    def records(self, **more):
        """The record of /api/analyze, and that of a link made by /api/results."""
        body = self.body | {"text": TEXT, **more}
        yield self.client.post("/api/analyze", json=body).json
        yield self.client.get(
            self.client.post("/api/results", json=body).json["url"] + ".json"
        ).json

    def command(self, *arguments, without=()):
        flags = [flag for name, own in self.flags.items() if name not in without for flag in own]
        result = CliRunner().invoke(main, [*arguments, *flags], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout


@pytest.fixture(params=["plain", "dictionary discover", "names filter", "dictionary filter"])
def doors(request, client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "text.txt": [TEXT],
        "rows.csv": ["text", *ROWS],
        "entries.txt": ENTRIES,
        "stop.txt": ["北京"],
    }
    for name, lines in contents.items():
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    return Doors(client, request.param.split())


def test_the_same_text_and_options_give_the_same_result_everywhere(doors):
    def agree(expected, *others):
        assert expected and list(others) == [expected] * len(others)

    words, names = Method("zh-words", **doors.python), Method("auto", **doors.python)
    table = ["table", "rows.csv", "--column", "text", "-o", "-", "--add", "words,entities"]
    tables = doors.tables("download", add=["words", "entities"]), read_csv(doors.command(*table))
    agree(*tables)

    agree(
        [span.text for span in words.spans(TEXT)],
        *([row["text"] for row in rows] for rows in doors.pages("csv", "words")),
        " ".join(row["text_words"] for row in tables[0]).split(),
        *([span["text"] for span in record["spans"]] for record in doors.records(task="words")),
        doors.command("segment", "text.txt", "--keep-lines", without=["filter"]).split(),
    )

    def counts(rows, name="word"):
        return [(row[name], int(row["count"])) for row in rows]

    agree(
        words.count_words(TEXT),
        [(entry.text, entry.occurrences) for entry in Collection(ROWS).index(words).entries],
        *(counts(rows, "entry") for rows in doors.pages("index", "words")),
        counts(doors.tables("words.csv", view="counts")),
        counts(read_csv(doors.command("frequencies", "rows.csv", "--format", "csv"))),
    )

    def weights(rows):
        return [(row["word"], round(float(row["weight"]), 9)) for row in rows]

    agree(
        weights(keyword._asdict() for keyword in words.keywords(TEXT, 30)),
        *map(weights, doors.pages("keywords", "words")),
        weights(doors.tables("words.csv", view="keywords")),
        *(weights(record["keywords"]) for record in doors.records(task="words", keywords=30)),
        weights(read_csv(doors.command("keywords", "rows.csv", "-n", "30", "--format", "csv"))),
    )

    def listed(spans):
        return Counter((span.get("entry", span["text"]), span["label"]) for span in spans)

    entities = ["entities", "text.txt", "--keep-lines", "--format"]
    lines = doors.command(*entities, "jsonl", without=["filter", "names"]).splitlines()
    index = {(e.text, e.label): e.occurrences for e in Collection(TEXT).index(names).entries}
    agree(
        index,
        *map(listed, doors.pages("csv", "entities")),
        *(listed(record["spans"]) for record in doors.records(task="entities")),
        listed(read_csv(doors.command(*entities, "csv", without=["filter", "names"]))),
        listed(span for line in lines for span in json.loads(line)["spans"]),
    )
    in_table = {name for row in tables[0] for name in row["text_PER"].split("; ") if name}
    assert in_table == {text for text, label in index if label == "PER"}
    assert (index.get(("黛玉", "PER")) == 2) == ("dictionary" in doors.flags)


def test_a_link_made_in_json_leaves_out_the_same_guesses(client):
    def spans(**more):
        body = {"text": "乒乓球拍卖完了，蒯嘎妮去了乌啦坪。", "search": True, **more}
        link = client.get(client.post("/api/results", json=body).json["url"] + ".json").json
        assert link["spans"] == client.post("/api/analyze", json=body).json["spans"]
        return link["spans"]

    assert 0 < len(spans(min_probability=0.95)) < len(spans())
