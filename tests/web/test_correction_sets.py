import json
import re

import hmmcore
from hmmweb.store.catalog import find_model
from tests.web.training import wait_for


def keep(client, text, pins=(), **form):
    return client.post("/corrections", data={"text": text, "pins": json.dumps(pins), **form})


def teach(client, base):
    assert client.post(f"/corrections/{base}/train").status_code == 303
    model_id = re.search(r'href="/models/([\w-]{16})"', client.get("/corrections").text)[1]
    assert wait_for(client, model_id)["status"] == "ready"
    return model_id


def test_kept_sentences_download_as_a_corpus_that_reads_back(client, tmp_path):
    keep(client, "今天天气很好。南京市长江大桥", [[9, 11, None]], start=9)
    keep(client, "我们学习语言")
    (tmp_path / "words.txt").write_bytes(client.get("/corrections/zh-words/corpus.txt").data)
    corpus = hmmcore.read_corpus(tmp_path / "words.txt")
    assert ["".join(sentence.tokens) for sentence in corpus] == ["南京市长江大桥", "我们学习语言"]
    assert (2, 4, None) in corpus[0].spans


def test_a_later_reading_of_a_sentence_replaces_the_earlier(client):
    for label in "PER", "ORG":
        keep(client, "We met Blue Harbor.", [[7, 18, label]], task="entities")
    corpus = client.get("/corrections/en-news/corpus.txt").text
    assert "Blue\tB-ORG\nHarbor\tI-ORG" in corpus and "PER" not in corpus


def test_corrections_are_private_to_their_owner(app, client):
    keep(client, "我们学习语言")
    stranger = app.test_client()
    assert "学习" not in stranger.get("/corrections").text
    assert stranger.get("/corrections/zh-words/corpus.txt").status_code == 404
    stranger.post("/corrections/1/delete")
    assert "学习" in client.get("/corrections").text
    client.post("/corrections/1/delete")
    assert "There are none yet" in client.get("/corrections").text


def test_a_full_set_is_refused_and_kept_as_it_was(make_app):
    client = make_app(max_corrections=1).test_client()
    keep(client, "我们学习语言")
    refused = keep(client, "今天天气很好")
    assert refused.status_code == 413 and "The limit is 1 corrections" in refused.text
    assert "天气" not in client.get("/corrections").text


def test_a_taught_model_lists_what_it_still_misses(client):
    keep(client, "南京市长江大桥", [[2, 4, None], [4, 7, None]])
    keep(client, "我用iPhone", [[3, 3, "cut"]])
    model_id = teach(client, "zh-words")
    page = client.get("/corrections").text
    assert "reads 1 of 2 as you corrected them" in page
    assert page.count("Still missed") == 1 and page.index("Phone") < page.index("市长")
    record = client.post("/api/analyze", json={"text": "南京市长江大桥", "model": model_id}).json
    assert "江大桥" in [span["text"] for span in record["spans"]]


def test_removing_the_only_entity_is_a_correction_too(client):
    text = "他毕业于北京大学。"
    assert hmmcore.load("zh-resume").spans(text)
    keep(client, text, [[0, len(text), None]], model="zh-resume")
    teach(client, "zh-resume")
    assert "reads 1 of 1 as you corrected them" in client.get("/corrections").text


def test_a_correction_that_looks_like_tagged_words_is_learned_as_it_is(app, client):
    keep(client, "选A/B/C/D吧", [[1, 8, None]])
    model_id = teach(client, "zh-words")
    with app.app_context():
        assert find_model(model_id).knows("A/B/C/D")


def test_a_wrapped_sentence_is_kept_whole(client):
    text = "The committee met on Monday and it agreed on a plan for the year. Angela\nMerkel left."
    keep(client, text, task="entities", start=66)
    assert "Angela\tB-PER\nMerkel\tI-PER" in client.get("/corrections/en-news/corpus.txt").text


def test_what_a_dictionary_decided_is_kept_as_pins(client):
    keep(client, "We met at Blue Harbor.", task="entities", dictionary="Blue Harbor\tORG")
    assert """value='[[10, 21, "ORG"]]'""" in client.get("/corrections").text
