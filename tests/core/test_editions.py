"""The open edition, each time in a process of its own, since a process has one edition."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.model.editions import FOLDER, FOLDERS
from hmmcore.model.file import read_description
from models.open_wheel import copy_open_edition

TEXT = "王小明在北京大学读书。Angela Merkel left Paris."
CHINESE = Sentence("李小红来了", [(0, 3, "PER")])
ENGLISH = Sentence(["Angela", "Merkel", "left", "Rome", "."], [(0, 2, "PER")])
SCRIPT = """
import json, sys
from pathlib import Path
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
import hmmcore
from hmmcore import jieba
from hmmcore.corpus import Corpus, Sentence
from hmmweb.factory import create_app
from hmmweb.settings import Settings

def answer(name):
    try:
        return [(s.text, s.label, s.probability) for s in hmmcore.load(name).analyze(text).spans]
    except hmmcore.InputError as error:
        return str(error)

folder, text, sentence = Path(sys.argv[1]), sys.argv[2], Sentence(*json.loads(sys.argv[3]))
hmmcore.train(Corpus.from_sentences("entities", [sentence])).save(folder / "open.npz")
names = "zh-words", "zh-pos", "zh-news", "en-news", "auto", "zh-resume", "zh-classical"
result = {name: answer(name) for name in names}
result |= {file.stem: answer(file) for file in folder.glob("*.npz")}
result["jieba"], result["redacted"] = jieba.lcut(text), hmmcore.redact(text).text
result["keywords"] = [keyword[0] for keyword in hmmcore.keywords(text)]
client = create_app(Settings(data=folder / "data")).test_client()
result["pages"] = [client.get(page).status_code for page in ("/", "/models", "/models/zh-news")]
print(json.dumps(result | {"opened": opened}))
"""


def run(edition, script, *arguments):
    environment = os.environ | {"TRELLIS_EDITION": edition}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def answer(file):
    return [[s.text, s.label, s.probability] for s in hmmcore.load(file).analyze(TEXT).spans]


def test_the_open_edition_does_every_job_without_a_research_file(tmp_path):
    for name, sentence in ("english", ENGLISH), ("chinese", CHINESE):
        hmmcore.train(Corpus.from_sentences("entities", [sentence])).save(tmp_path / f"{name}.npz")
    done = run("open", SCRIPT, tmp_path, TEXT, json.dumps(CHINESE))
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)

    names = ["王小明", "北京大学", "Angela Merkel", "Paris"]
    assert [text for text, _, _ in result["auto"]] == names
    assert ["王小明", "nr"] in [row[:2] for row in result["zh-pos"]]
    assert result["jieba"][:2] == [row[0] for row in result["zh-words"][:2]] == ["王小明", "在"]
    assert "读书" in result["keywords"]
    assert "王小明" not in result["redacted"]
    assert "Merkel" not in result["redacted"]
    assert result["pages"] == [200] * 3
    for name in "zh-resume", "zh-classical":
        assert f"open edition has no {name}" in result[name]

    assert result["english"] == answer(tmp_path / "english.npz")
    assert result["open"] == answer(tmp_path / "open.npz")
    assert result["open"][0][:2] == ["王小明", "PER"]
    assert "research edition" in result["chinese"]

    files = {path for path in result["opened"] if path.startswith(str(FOLDER))}
    assert {path for path in files if not path.startswith(str(FOLDERS["open"]))} == {
        str(FOLDER / "word-classes/english.txt.xz")
    }


def test_an_unknown_edition_is_refused():
    assert "must be research or open" in run("commercial", "import hmmcore; hmmcore.load").stderr


@pytest.mark.parametrize("file", sorted(FOLDERS["open"].glob("*.npz")), ids=lambda file: file.name)
def test_an_open_model_says_so(file):
    assert read_description(file).edition == "open"
    card = json.loads(file.with_suffix(".json").read_bytes())
    assert not any(re.search("esearch|No licence|NC", each["terms"]) for each in card["corpora"])


def test_the_open_wheel_has_no_research_file(tmp_path):
    copy_open_edition(tmp_path)
    data = {
        path.relative_to(tmp_path / "models").as_posix()
        for path in (tmp_path / "models").rglob("*")
        if path.is_file() and path.suffix not in (".py", ".toml")
    }
    assert {"open/zh-news.npz", "open/word-classes/brands.json.xz", "open/NOTICE.md"} <= data
    assert {path for path in data if not path.startswith("open/")} == {
        "word-classes/english.txt.xz"
    }
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["version"].endswith("+open")
    assert "models/open/NOTICE.md" in project["license-files"]
