"""The open edition, each time in a process of its own, since a process has one edition."""

import json
import os
import subprocess
import sys

import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.model.editions import FOLDER, FOLDERS
from hmmcore.model.file import read_description
from models.open_wheel import copy_open_edition

SCRIPT = """
import json, sys
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
import hmmcore

def answer(name):
    try:
        return [span.text for span in hmmcore.load(name).spans("Angela Merkel left Paris.")]
    except hmmcore.InputError as error:
        return str(error)

print(json.dumps({"answers": list(map(answer, sys.argv[1:])), "opened": opened}))
"""


def run(edition, *names):
    environment = os.environ | {"TRELLIS_EDITION": edition}
    command = [sys.executable, "-c", SCRIPT, *map(str, names)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_the_open_edition_opens_no_research_file_and_says_what_it_lacks(tmp_path):
    english = Sentence(["Angela", "Merkel", "left", "Rome", "."], [(0, 2, "PER")])
    for name, sentence in ("en", english), ("zh", Sentence("王小明来了", [(0, 3, "PER")])):
        hmmcore.train(Corpus.from_sentences("entities", [sentence])).save(tmp_path / name)
    result = json.loads(
        run("open", "en-news", "zh-resume", "auto", tmp_path / "en", tmp_path / "zh").stdout
    )

    news, left_out, not_built, own_english, own_chinese = result["answers"]
    assert news == ["Angela Merkel", "Paris"]
    assert "open edition has no zh-resume" in left_out
    assert own_english == [
        s.text for s in hmmcore.load(tmp_path / "en").spans("Angela Merkel left Paris.")
    ]
    assert "does not include zh-news yet" in not_built
    assert "research edition" in own_chinese
    files = {path for path in result["opened"] if path.startswith(str(FOLDER))}
    assert {path for path in files if not path.startswith(str(FOLDERS["open"]))} == {
        str(FOLDER / "word-classes/english.txt.xz")
    }


def test_an_unknown_edition_is_refused():
    assert "must be research or open" in run("commercial", "en-news").stdout


@pytest.mark.parametrize("file", sorted(FOLDERS["open"].glob("*.npz")), ids=lambda file: file.name)
def test_an_open_model_says_so(file):
    assert read_description(file).edition == "open"


def test_the_open_wheel_has_no_research_file(tmp_path):
    copy_open_edition(tmp_path)
    data = {
        path.relative_to(tmp_path / "models").as_posix()
        for path in (tmp_path / "models").rglob("*")
        if path.is_file() and path.suffix not in (".py", ".toml")
    }
    assert {"open/en-news.npz", "open/NOTICE.md"} <= data
    assert {path for path in data if not path.startswith("open/")} == {
        "word-classes/english.txt.xz"
    }
