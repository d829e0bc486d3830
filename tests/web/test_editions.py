"""What was made under the research edition, seen by a server and a command of the open one."""

import io
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.model import loading
from hmmweb.commands import main
from tests.web.labelling import labelled, no_learner, start  # noqa: F401
from tests.web.training import train, wait_for

WORDS = Corpus.from_sentences("words", [Sentence("我们学习", [(0, 2, None), (2, 4, None)])])
ENGLISH = Corpus.from_sentences("entities", [Sentence(["Ada", "left"], [(0, 1, "PER")])])
COLUMNS = "".join(f"李 B-PER\n{name} I-PER\n来 O\n了 O\n\n" for name in "红明华强").encode()
TEXT = "李红来了。\n\n王明走了。"
OWNER = {"Authorization": f"Bearer {'a' * 32}"}
VISIT = """
import io, sys
from pathlib import Path
from hmmweb.factory import create_app
from hmmweb.labelling import queues
from hmmweb.settings import Settings
from tests.web.labelling import Shown, learn
from tests.web.test_editions import COLUMNS, OWNER
from tests.web.training import train, wait_for

data, refused, own, heir, of_refused, of_resume, of_news = sys.argv[1:]
queues.launch = lambda *arguments: None
client = (app := create_app(Settings(data=Path(data)))).test_client()
client.environ_base["HTTP_AUTHORIZATION"] = OWNER["Authorization"]
page = lambda url: client.get(url, follow_redirects=True).text

assert client.get("/health").json["edition"] == client.get("/api/models").json["edition"] == "open"
assert "This is the open edition" in page("/models") and "/models/notice" in page("/models")
assert "CC BY-SA 4.0" in page("/models/notice")
assert "only scored on" in page("/models/zh-pos")
assert "zh-pos" in page("/api") and "zh-resume" not in page("/api")

assert page("/models").count("Needs the research edition") == 1
assert own in page("/") and refused not in page("/")
assert "Use it with the research edition" in page(f"/models/{refused}")
assert "Try it" not in page(f"/models/{refused}")
assert client.get(f"/models/{refused}/model.npz").status_code == 200
assert client.get(f"/train?base={refused}").status_code == 400
assert client.post(f"/models/{refused}/curve").status_code == 409
assert train(client, COLUMNS)["edition"] == "open"
assert "carries its terms" in page(f"/models/{heir}")
assert "carries its terms" not in page(f"/models/{own}")

assert "zh-resume, needs the research edition" in page(of_resume)
assert "began under the research edition" in page(of_news)
assert "mine, needs the research edition" in page(of_refused)
assert Shown.at(client, of_refused).accept([[0, 2, "PER"]]).status == 200
learn(app)
assert "notice error" not in page(of_refused)
trained = client.post(f"{of_refused}/train").location.split("/")[-1]
assert wait_for(client, trained)["status"] == "ready"
for project, said in (of_refused, "needs the research"), (of_news, "began under the research"):
    file = io.BytesIO(client.get(f"{project}/project.json").data), "project.json"
    assert said in page(client.post("/label/import", data={"project": file}).location)
"""


def under_open(*arguments):
    environment = os.environ | {"TRELLIS_EDITION": "open"}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, input="")
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def heir():
    return hmmcore.train(WORDS, base=hmmcore.load("zh-words"), name="heir")


def test_a_research_folder_says_what_the_open_edition_lacks(client, heir, tmp_path):
    client.environ_base["HTTP_AUTHORIZATION"] = OWNER["Authorization"]
    refused = train(client, COLUMNS, name="mine")["id"]
    files = [(io.BytesIO(model.to_bytes()), "a.npz") for model in (hmmcore.train(WORDS), heir)]
    imported = [client.post("/api/models/import", data={"model": f}).json["id"] for f in files]
    bases = refused, "zh-resume", "zh-news"
    projects = [start(client, TEXT, labels="", entities_base=base) for base in bases]

    under_open("-c", VISIT, tmp_path / "data", refused, *imported, *projects)

    assert "Try it" in client.get(f"/models/{refused}").text
    assert not any("edition" in client.get(f"{project}/settings").text for project in projects)
    assert len(labelled(client, projects[0])) == 1
    trained = client.post(f"{projects[0]}/train").location.split("/")[-1]
    assert wait_for(client, trained)["report"]["base"] == "mine"


def test_a_command_warns_of_a_model_that_started_from_a_research_one(heir, tmp_path):
    heir.save(file := tmp_path / "heir.npz")
    command = "from hmmweb.commands import run; run()"
    assert "carries its terms" in under_open("-c", command, "segment", "--model", file).stderr
    assert under_open("-c", command, "--version").stdout.endswith("edition: open\n")
    assert CliRunner().invoke(main, ["--version"]).stdout.endswith("edition: research\n")


def test_only_what_started_from_a_built_in_model_brings_its_terms(heir, monkeypatch):
    heirs = [heir, hmmcore.train(WORDS, base=heir), hmmcore.load("en-news")]
    own = [hmmcore.train(WORDS), hmmcore.train(ENGLISH, base=hmmcore.train(ENGLISH))]
    assert not any(map(loading.brings_research_terms, heirs))
    monkeypatch.setattr(loading, "EDITION", "open")
    for model in heirs + own:
        for as_saved in model, replace(model, inherits=None):  # An earlier file does not say.
            assert loading.brings_research_terms(as_saved) == (model in heirs)
