import io
import json
import re

import pytest

import hmmcore
from hmmcore.model.loading import model_from_bytes
from tests.drills.corpus import words_corpus
from tests.web.labelling import Shown, labelled, learn, no_learner, projects_of  # noqa: F401
from tests.web.training import cut, wait_for


def keep(client, text, pins=(), **form):
    return client.post("/corrections", data={"text": text, "pins": json.dumps(pins), **form})


def kept(client):
    (project,) = projects_of(client)
    return labelled(client, project)


def teach(client, project):
    model = wait_for(client, client.post(f"{project}/train").location.rpartition("/")[2])
    assert model["status"] == "ready", model["error"]
    return model


@pytest.fixture
def base(client, tmp_path):
    """The id of a small word model."""
    (tmp_path / "words.txt").write_bytes(words_corpus())
    content = hmmcore.train(hmmcore.read_corpus(tmp_path / "words.txt")).to_bytes()
    reply = client.post("/models/import", data={"model": (io.BytesIO(content), "small.npz")})
    return reply.location.rpartition("/")[2]


def test_kept_sentences_download_as_a_corpus_that_reads_back(client, tmp_path):
    keep(client, "今天天气很好。南京市长江大桥", [[9, 11, None]], start=9)
    keep(client, "我们学习语言")
    (project,) = projects_of(client)
    (tmp_path / "words.txt").write_bytes(client.get(f"{project}/corpus.txt").data)
    corpus = hmmcore.read_corpus(tmp_path / "words.txt")
    assert ["".join(sentence.tokens) for sentence in corpus] == ["南京市长江大桥", "我们学习语言"]
    assert (2, 4, None) in corpus[0].spans


def test_a_later_reading_of_a_sentence_replaces_the_earlier(client):
    for label in "PER", "ORG":
        keep(client, "We met Blue Harbor.", [[7, 18, label]], task="entities")
    assert kept(client) == {"We met Blue Harbor.": [("Blue Harbor", "ORG")]}


def test_a_full_set_is_refused_and_kept_as_it_was(make_app):
    client = make_app(max_corrections=1).test_client()
    keep(client, "我们学习语言")
    refused = keep(client, "今天天气很好")
    assert refused.status_code == 413 and "The limit is 1 corrections" in refused.text
    assert list(kept(client)) == ["我们学习语言"]


def test_after_a_wrong_correction_is_deleted_try_it_opens_the_model_without_it(client, base):
    keep(client, "选A/B吧", [[1, 4, None]], model=base)
    (project,) = projects_of(client)
    sound = teach(client, project)
    keep(client, "我们学习语言", [[1, 3, None]], model=base)
    misled = teach(client, project)
    assert "们学" in cut(client, misled["id"]) and misled["name"] != sound["name"]
    client.post(f"{project}/sentences/2/delete")
    assert "has changed since" in client.get(f"{project}/progress").text
    assert teach(client, project)["id"] == sound["id"]
    page = client.get(f"{project}/progress").text
    assert re.search(r'model=([\w-]+)">Try it', page)[1] == sound["id"]
    assert "has changed since" not in page and "们学" not in cut(client, sound["id"])


def test_a_project_outlives_the_model_that_it_corrects(app, client, base):
    keep(client, "我们学习语言", [[0, 4, None]], model=base)
    client.post(f"/models/{base}/delete")
    (project,) = projects_of(client)
    shown = Shown.at(client, f"{project}/sentences/1")
    learn(app)
    assert shown.accept(shown.marks).status == 200
    assert "its own sentences alone" in client.get(f"{project}/progress").text
    assert "我们学习" in cut(client, teach(client, project)["id"])


def test_a_project_does_not_start_from_a_strangers_closed_model(app, base):
    stranger = app.test_client()
    keep(stranger, "我们学习语言", [[0, 4, None]], model=base)
    model = teach(stranger, projects_of(stranger)[0])
    counts = model_from_bytes(stranger.get(f"{model['page']}/model.npz").data).word_counts()
    assert "".join(counts) == "我们学习语言"


def test_what_the_model_still_misses_is_listed(app, client, base):
    keep(client, "我们学习语言", [[0, 4, None]], model=base)
    keep(client, "我用iPhone", [[3, 3, "cut"]], model=base)
    progress = f"{projects_of(client)[0]}/progress"
    learn(app)  # Not for a project that nobody has opened.
    assert "still learning" in client.get(progress).text
    learn(app)
    disputed = client.get(progress).text.partition("disputed")[2]
    assert "iPhone" in disputed and "学习" not in disputed


def test_a_wrapped_sentence_is_kept_whole(client):
    text = "The committee met on Monday and it agreed on a plan for the year. Angela\nMerkel left."
    keep(client, text, task="entities", start=66)
    assert kept(client) == {"Angela Merkel left.": [("Angela Merkel", "PER")]}


def test_a_label_from_a_dictionary_is_kept(client):
    keep(client, "We met at Blue Harbor.", task="entities", dictionary="Blue Harbor\tCAFE")
    assert kept(client) == {"We met at Blue Harbor.": [("Blue Harbor", "CAFE")]}
