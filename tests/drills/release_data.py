"""Write tests/data/format-N.zip: a data folder with every kind of stored thing.

    python -m tests.drills.release_data

Every later release must open it. Run this when the format of the data folder or of the model file
rises, and keep the files of released formats.
"""

import json
import shutil
import tempfile
from pathlib import Path

from hmmweb.database.connection import FORMAT_VERSION
from hmmweb.factory import create_app
from hmmweb.settings import STATIC, Settings
from tests.drills.corpus import entities_corpus, words_corpus
from tests.drills.kills import OWNER
from tests.web.labelling import Shown, projects_of, start
from tests.web.test_lab import fields
from tests.web.training import train, wait_for

CHINESE, ENGLISH = "王小明在北京的图书馆学习语言。", "Ada Lovelace lived in London."


def sample(name):
    return (STATIC / "samples" / name).read_bytes()


def train_models(client):
    words = train(client, name="words")
    trained = [
        words,
        train(client, words_corpus(seed=1), name="with a base", base=words["id"]),
        train(client, name="textbook", kind="textbook"),
        train(client, entities_corpus(noise=0), name="Chinese entities"),
        train(client, sample("entities-bio.txt"), name="English entities"),
        train(client, sample("word-pos.txt"), name="tags", task="tags"),
    ]
    return {model["name"]: model["id"] for model in trained}


def keep_corrections(client, words):
    kept = [
        ("我们学习语言", words, [[0, 4, None]]),
        ("南京市长江大桥", "zh-words", [[2, 4, None]]),
        ("We met Blue Harbor.", "en-news", [[7, 18, "ORG"]]),
        ("小林去了蓝港。", "zh-news", [[4, 6, "ORG"]]),
        ("我爱北京", "zh-pos", [[1, 2, "n"]]),
    ]
    for text, model, pins in kept:
        form = {"text": text, "model": model, "pins": json.dumps(pins)}
        assert client.post("/corrections", data=form).status_code == 303
    client.post(f"{projects_of(client)[-1]}/train")
    project = start(client, terms="aspirin,DRUG")
    Shown.at(client, project).accept().press(skip="on")
    client.post(f"{project}/labels", data={"key": "DRUG", "name": "MEDICINE"})
    return kept


def share(client, words):
    results = [
        {"text": "我们学习语言", "model": words},
        {"text": ENGLISH, "model": "en-news"},
        {"text": f"{CHINESE}{ENGLISH}", "model": "auto", "dictionary": ["图书馆\tLOC"]},
        {"text": CHINESE, "model": "zh-pos"},
        {"text": CHINESE, "model": "zh-words", "pins": [[4, 7, None], [8, 8, "cut"]]},
        {"text": CHINESE, "model": "zh-words", "whole_names": True, "search": True},
    ]
    forms = [("/lab/share", fields()), (f"/models/{words}/inside/share", {})]
    for text in CHINESE, CHINESE * 10_000:  # The second is shared without its text.
        forms.append(("/share?view=index", {"text": text, "task": "entities"}))
    for panel in "why", "readings", "trellis":
        for model in "zh-words", "zh-news-textbook":
            form = {"text": CHINESE, "model": model, "start": 0, "end": 3}
            forms.append((f"/explain/{panel}/share", form))
    urls = [client.post("/api/results", json=body).json["url"] for body in results]
    return urls + [client.post(url, data=form).location for url, form in forms]


def spans(client, model):
    text = ENGLISH if model["language"] == "en" else CHINESE
    found = client.post("/api/analyze", json={"text": text, "model": model["id"]}).json["spans"]
    return {"text": text, "spans": [[span["text"], span["label"]] for span in found]}


def main():
    with tempfile.TemporaryDirectory() as temporary:
        data = Path(temporary)
        client = create_app(Settings(data=data)).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = OWNER["Authorization"]
        words = train_models(client)["words"]
        corrections, urls = keep_corrections(client, words), share(client, words)
        models = [wait_for(client, m["id"]) for m in client.get("/api/models").json["models"]]
        expected = {
            "authorization": OWNER["Authorization"],
            "links": {url: client.get(f"{url}.json").json for url in urls},
            "models": {model["id"]: spans(client, model) for model in models},
            "corrections": corrections,
        }
        (data / "expected.json").write_text(json.dumps(expected))
        (data / "secret_key").unlink()
        target = Path(__file__).parents[1] / "data" / f"format-{FORMAT_VERSION}"
        print(shutil.make_archive(str(target), "zip", data))


if __name__ == "__main__":
    main()
