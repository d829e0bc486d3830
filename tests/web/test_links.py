import io
import re

import pytest

import hmmcore
from hmmweb.links import sharing
from hmmweb.store import links
from tests.web.first_page import Visit
from tests.web.test_lab import fields as lab_fields

TEXT = "他来到了北京，研究云计算。"


def share(client, **body):
    return client.post("/api/results", json={"text": TEXT, **body}).json


@pytest.fixture
def private_model(client, tmp_path):
    path = tmp_path / "model.npz"
    hmmcore.load("zh-resume-textbook").save(path)
    form = {"model": (io.BytesIO(path.read_bytes()), "model.npz"), "name": "mine"}
    return client.post("/api/models/import", data=form).json["id"]


def test_a_link_outlives_its_model_and_a_restart(make_app, client, private_model):
    url = share(client, model=private_model)["url"]
    stranger = make_app().test_client()
    before = [stranger.get(address).text for address in (url, f"{url}.json")]
    assert client.delete(f"/api/models/{private_model}").status_code == 204
    stranger = make_app().test_client()
    assert [stranger.get(address).text for address in (url, f"{url}.json")] == before
    assert "Model: mine" in before[0]


def test_a_link_does_not_give_away_a_private_model(app, client, private_model):
    link = share(client, model=private_model, pins=[[0, 1, "NAME"]])
    stranger, url = app.test_client(), link["url"]
    copy = f"/?copy={link['id']}"
    for address in url, f"{url}.json", f"{url}?view=index", f"{url}/export/jsonl", copy:
        response = stranger.get(address)
        assert response.status_code == 200
        assert private_model not in response.text
    assert "Model: zh-news" in stranger.get(copy).text
    assert "Model: mine" in client.get(copy).text


def test_a_link_carries_the_effect_of_a_dictionary_but_not_the_rest_of_it(app, client):
    link = share(client, dictionary=["到了北", "研|究", "秘密项目"])
    stranger = app.test_client()
    spans = stranger.get(f"{link['url']}.json").json["spans"]
    cut = TEXT.index("究")
    given = [s["text"] for s in spans if s["text"] == "到了北" or cut in (s["start"], s["end"])]
    assert len(given) == 3
    assert [span["text"] for span in spans if span["source"] == "dictionary"] == given
    copy = stranger.get(f"/?copy={link['id']}").text
    assert "\n到了北\n研|究</textarea>" in copy and "秘密" not in copy


def test_only_the_sharer_can_delete_a_link(app, client):
    url = client.post("/share", data={"text": TEXT}).location
    stranger = app.test_client()
    assert "Delete link" in client.get(url).text
    assert "Delete link" not in stranger.get(url).text
    assert stranger.post(f"{url}/delete").status_code == 403
    assert client.post(f"{url}/delete").status_code == 200
    assert stranger.get(url).status_code == 404


def test_a_link_made_through_the_api_is_deleted_with_its_token(app):
    curl = app.test_client(use_cookies=False)
    link = share(curl)
    address = f"/api/results/{link['id']}"
    assert curl.delete(address).status_code == 403
    token = {"Authorization": f"Bearer {link['owner_token']}"}
    assert curl.delete(address, headers=token).status_code == 204
    assert curl.get(f"{link['url']}.json").status_code == 404


def test_of_a_long_text_the_page_shown_is_shared(make_app):
    client = make_app(max_link_characters=2500).test_client()
    text = "好。" * 1000 + "北京。" * 300
    url = client.post(
        "/share", data={"text": text, "page": 2, "pin": "[2000, 2001, null]"}
    ).location
    record = client.get(f"{url}.json").json
    assert record["text"] == "北京。" * 300
    assert record["spans"][0]["text"] == "北"
    assert "2,500" in share(client, text=text)["error"]


def test_a_long_link_is_paged_as_the_demo_page_is(client):
    def figures(response):
        return re.findall(r'<li aria-label="([^"]*)"', response.text)

    text = TEXT * 200
    url = share(client, text=text)["url"]
    shown = figures(client.get(f"{url}?page=2"))
    assert 0 < len(shown) < 2000
    assert shown == figures(client.post("/", data={"text": text, "page": 2}))


def test_a_copy_cuts_as_the_link_does_with_only_part_of_a_weighed_dictionary(app, client):
    lexicon = [f"{chr(code)} 1000" for code in range(0x3400, 0x3400 + 1000)]
    link = share(client, dictionary=[*lexicon, "他来到 5"])
    stranger = app.test_client()
    words = [span["text"] for span in stranger.get(f"{link['url']}.json").json["spans"]]
    assert "他来到" not in words
    with app.test_request_context():
        copy = sharing.copy_of(links.find(link["id"]))
        assert copy.entries == "他来到 5"
        assert "他来到" in copy.model.cut(TEXT, copy.dictionary)
        assert [span.text for span in copy.model.spans(TEXT, copy.dictionary, copy.pins)] == words


def test_a_copy_of_a_text_with_crlf_keeps_its_pins(app, client):
    link = share(client, text="北京\r\n上海很大", pins=[[5, 7, None]])
    with app.test_request_context():
        copy = sharing.copy_of(links.find(link["id"]))
    assert (copy.text, copy.pins) == ("北京\n上海很大", ((4, 6, None),))


def test_a_visitor_finds_and_deletes_their_own_links_alone(app, client):
    link = share(client)
    lab = client.post("/lab/share", data=lab_fields()).location
    stranger = app.test_client()
    assert link["id"] not in stranger.get("/kept").text
    assert stranger.post(f"/kept/links/{link['id']}/delete").status_code == 403
    kept = Visit(client, "/kept")
    assert kept.texts("#links li a") == ["Shared lab", TEXT]
    assert kept.page.select_one("#links li a")["href"] == lab
    client.post(kept.page.select("#links form")[1]["action"])
    assert Visit(client, "/kept").texts("#links li a") == ["Shared lab"]
    assert client.get(link["url"]).status_code == 404


def test_a_link_says_when_it_is_from_the_other_edition(client, monkeypatch):
    url = share(client)["url"]
    record = client.get(f"{url}.json").json
    assert "research edition" not in client.get(url).text
    monkeypatch.setattr(links, "EDITION", "open")
    assert "research edition" in client.get(url).text
    assert client.get(f"{url}.json").json == record
