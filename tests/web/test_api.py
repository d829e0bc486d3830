import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import hmmcore
from hmmweb.commands import main

TEXT = "昨天，李明在北京大学研究云计算。\n  他说：“很好！”"


def analyze(client, **body):
    return client.post("/api/analyze", json=body)


def words(record):
    return [span["text"] for span in record["spans"]]


@pytest.mark.parametrize("model", ["zh-words", "zh-news", "zh-pos", "auto"])
def test_api_link_and_library_give_one_record(client, model):
    expected = json.loads(json.dumps(hmmcore.load(model).analyze(TEXT).to_dict()))
    url = client.post("/api/results", json={"text": TEXT, "model": model}).json["url"]
    for record in analyze(client, text=TEXT, model=model).json, client.get(f"{url}.json").json:
        assert {name: record[name] for name in expected} == expected


def test_the_command_gives_the_same_spans(client):
    line = TEXT.splitlines()[0]
    output = CliRunner().invoke(main, ["segment", "--format", "jsonl"], input=line).stdout
    assert json.loads(output)["spans"] == analyze(client, text=line).json["spans"]


@pytest.mark.parametrize("text", ["", " \t\n\n\u3000", "北\0京", "𠮷野家👨‍👩‍👧‍👦好\r\n"])
@pytest.mark.parametrize("model", ["zh-words", "auto", "zh-pos"])
def test_any_string_keeps_its_offsets_and_can_be_shared(client, text, model):
    record = analyze(client, text=text, model=model).json
    assert record["text"] == text
    if model != "auto":
        assert "".join(words(record)) == "".join(text.split())
    assert all(text[span["start"] : span["end"]] == span["text"] for span in record["spans"])
    url = client.post("/api/results", json={"text": text, "model": model}).json["url"]
    assert client.get(url).status_code == 200
    assert client.get(f"{url}.json").json["tokens"] == record["tokens"]


def test_tokens_come_in_pages_and_spans_whole(client):
    text = "他来到了北京。" * 1500
    first, second = (analyze(client, text=text, page=page).json for page in (1, 2))
    assert first["token_page"] == {"page": 1, "pages": 2, "size": 10_000, "total": len(text)}
    assert [token["start"] for token in first["tokens"] + second["tokens"]] == [*range(len(text))]
    assert "".join(words(first)) == text
    assert "1 to 2" in analyze(client, text=text, page=3).json["error"]


def test_a_batch_equals_its_texts_one_by_one(client):
    texts = ["他来到了北京", "", "She flew to Paris."]
    batch = analyze(client, texts=texts, model="auto").json["results"]
    assert batch == [analyze(client, text=text, model="auto").json for text in texts]


def test_a_dictionary_affects_only_its_own_request(app):
    def cut(dictionary):
        return words(analyze(app.test_client(), text="他来到了北京", dictionary=dictionary).json)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(cut, [["到了北"], []] * 8))
    assert all("到了北" in result for result in results[::2])
    assert results[1::2] == [hmmcore.load("zh-words").cut("他来到了北京")] * 8


def test_options_reach_the_library(client):
    text = "记者王小明参观了图书馆"
    assert "王小明" not in words(analyze(client, text=text, whole_names=False).json)
    record = analyze(client, text=text, search=True, keywords=2).json
    assert "王小明" in words(record)
    assert {"图书", "图书馆"} <= {span["text"] for span in record["search"]}
    assert len(record["keywords"]) == 2
    assert words(analyze(client, text=text, pins=[[1, 4, None]]).json)[:2] == ["记", "者王小"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        ("[]", "object"),
        ("{}", "“text”"),
        ('{"text": ["a"]}', "“text”"),
        ('{"text": "\\ud800"}', "surrogate"),
        ('{"text": "a", "model": 1}', "“model”"),
        ('{"text": "a", "model": "models/zh-words.npz"}', "no such model"),
        ('{"text": "a", "task": "poems"}', "“task”"),
        ('{"text": "a", "dictionary": "a"}', "“dictionary”"),
        ('{"text": "a", "dictionary": [1]}', "“dictionary”"),
        ('{"text": "a", "pins": [[0]]}', "pin"),
        ('{"text": "北京", "pins": [[0, 99999999999999999999999, null]]}', "pin"),
        ('{"text": "北京", "keywords": -1}', "“keywords”"),
        ('{"text": "北京", "model": "zh-news", "search": true}', "cuts words"),
        ('{"texts": [1]}', "“texts”"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(client, body, cause):
    response = client.post("/api/analyze", data=body)
    assert response.status_code == 400
    assert cause in response.json["error"]


@pytest.mark.parametrize(
    ("setting", "body"),
    [
        ("max_text_characters", {"text": "北" * 8}),
        ("max_text_characters", {"texts": ["北" * 4] * 2, "tokens": False}),
        ("max_batch_texts", {"texts": [""] * 8}),
        ("max_batch_characters", {"texts": ["北" * 4] * 2}),
        ("max_dictionary_entries", {"text": "北", "dictionary": list("一二三四五六七八")}),
        ("max_json_depth", {"text": "北", "extra": json.loads("[" * 9 + "]" * 9)}),
    ],
)
def test_a_refusal_names_the_limit(make_app, setting, body):
    response = analyze(make_app(**{setting: 7}).test_client(), **body)
    assert response.status_code == 413
    assert "7" in response.json["error"]


def test_wrong_addresses_and_methods_answer_in_json(client):
    assert "error" in client.get("/api/nothing").json
    assert "error" in client.get("/r/nothing.json").json
    response = client.get("/api/analyze")
    assert (response.status_code, "POST" in response.allow) == (405, True)


def test_a_named_task_outranks_the_script_of_the_text(client):
    record = client.post("/api/analyze", json={"text": "hello Paris", "task": "words"}).json
    assert [span["text"] for span in record["spans"]] == ["hello", "Paris"]


def test_too_many_pins_are_refused(make_app):
    client, pins = make_app(max_pins=1).test_client(), [[0, 1, None], [1, 2, None]]
    by_json = client.post("/api/analyze", json={"text": "北京", "pins": pins})
    by_form = client.post("/", data={"text": "北京", "pins": "[0,1,null]", "pin": "[1,2,null]"})
    for refusal in by_json, by_form:
        assert refusal.status_code == 413 and "the limit is 1." in refusal.text


def test_caches_are_told_what_a_reply_depends_on(client):
    assert set(client.get("/api").vary) == {"HX-Request", "Accept-Language", "Cookie"}
