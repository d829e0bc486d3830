"""What a released Trellis stored opens whole: see `tests/drills/release_data.py`."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import hmmcore
from hmmcore.errors import InputError
from hmmweb.database.connection import FORMAT_VERSION, insert
from tests.web.first_page import entries
from tests.web.labelling import Shown, labelled, no_learner, projects_of  # noqa: F401

RELEASES = sorted(Path(__file__).parents[1].glob("data/format-*.zip"))


@pytest.fixture(params=RELEASES, ids=lambda release: release.stem)
def stored(request, make_app, tmp_path):
    """The owner's client on a released data folder, and what that release answered."""
    shutil.unpack_archive(request.param, tmp_path / "data")
    expected = json.loads((tmp_path / "data" / "expected.json").read_bytes())
    client = make_app().test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = expected["authorization"]
    return client, expected


def rounded(record):
    """A shared trellis stores its lattice, and sums over it may differ in their last bits."""
    return json.loads(json.dumps(record), parse_float=lambda text: round(float(text), 9))


def test_every_kind_of_link_opens_as_it_was(stored):
    client, expected = stored
    for url, record in expected["links"].items():
        for language in "zh", "en":
            assert client.get(f"{url}?lang={language}").status_code == 200
        assert rounded(client.get(f"{url}.json").json) == rounded(record)
    listed = client.get("/kept").text
    assert all(urlsplit(url).path in listed for url in expected["links"])
    assert "Ada Lovelace lived in London." in listed


def test_an_index_that_was_shared_with_or_without_its_text_opens_as_it_was(app, client):
    """The last release without versions of links wrote these, and what it showed of them."""
    samples = json.loads((RELEASES[0].parent / "index-links-1.json").read_bytes())
    for number, sample in enumerate(samples):
        payload = zlib.compress(json.dumps(sample["payload"]).encode())
        with app.app_context():
            insert("links", id=number, owner="", view="result", payload=payload)
        assert entries(client.get(f"/r/{number}")) == sample["entries"]
        record = client.get(f"/r/{number}.json").json
        for span in record.get("spans", ()):
            span.pop("entry", None)  # A merged name now also says what it is listed under.
        assert rounded(record) == rounded(sample["record"])
        for view in "text", "keywords", "overview":
            assert client.get(f"/r/{number}?view={view}").status_code == 200


def test_every_kind_of_model_reads_as_it_did(stored, tmp_path):
    client, expected = stored
    models = client.get("/api/models").json["models"]
    assert {model["id"] for model in models} == expected["models"].keys()
    for model in models:
        then = expected["models"][model["id"]]
        reply = client.post("/api/analyze", json={"text": then["text"], "model": model["id"]})
        assert [[span["text"], span["label"]] for span in reply.json["spans"]] == then["spans"]
        assert client.get(model["page"]).status_code == 200
        (tmp_path / "mine.npz").write_bytes(client.get(f"{model['page']}/model.npz").data)
        spans = hmmcore.load(tmp_path / "mine.npz").spans(then["text"])
        assert [[span.text, span.label] for span in spans] == then["spans"]


def test_a_report_still_lists_its_errors(stored):
    client, _ = stored
    (model,) = (m for m in client.get("/api/models").json["models"] if m["name"] == "words")
    assert client.get(f"{model['page']}/errors").status_code == 200


def test_corrections_are_projects_that_start_from_the_corrected_model(stored):
    client, expected = stored
    projects = {url: client.get(f"{url}/project.json").json for url in projects_of(client)}
    by_base = {project["base"]: (url, project) for url, project in projects.items()}
    for text, model, [[start, end, label]] in expected["corrections"]:
        url, project = by_base[model]
        (sentence,) = project["sentences"]
        assert (sentence["text"], sentence["status"]) == (text, "accepted")
        assert [start, end, label] in sentence["marks"]
        assert project["language"] == ("en" if text.isascii() else "zh")
        shown = Shown.at(client, f"{url}/sentences/1")
        assert shown.marks == sentence["marks"] and shown.accept(shown.marks).status == 200
        client.post("/corrections", data={"text": text[:-1], "model": model})
        assert len(labelled(client, url)) == 2


def test_data_from_a_newer_release_is_refused_and_untouched(make_app, tmp_path):
    make_app()
    path = tmp_path / "data" / "trellis.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Trellis"):
        make_app()
    assert path.read_bytes() == before


def test_this_format_has_a_sample_folder():
    assert f"format-{FORMAT_VERSION}" in [release.stem for release in RELEASES]
