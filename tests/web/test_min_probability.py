"""One least probability, for the API and the commands."""

import json

import pytest
from click.testing import CliRunner

import hmmcore
from hmmweb.commands import main

TEXT = "乒乓球拍卖完了，蒯嘎妮和李明去了北京的乌啦坪。"


@pytest.mark.parametrize(
    ("command", "model"), [("segment", "zh-words"), ("pos", "zh-pos"), ("entities", "zh-news")]
)
def test_the_least_likely_span_is_held_back_everywhere(client, command, model):
    spans = hmmcore.load(model).analyze(TEXT).spans
    guess, second = sorted(spans, key=lambda span: span.probability)[:2]
    least = (guess.probability + second.probability) / 2
    kept = [span.text for span in spans if span is not guess]

    def run(*options):
        arguments = [command, "--min-probability", str(least), *options]
        return CliRunner().invoke(main, arguments, input=TEXT).stdout

    body = {"text": TEXT, "model": model, "min_probability": least}
    for record in client.post("/api/analyze", json=body).json, json.loads(run("--format", "jsonl")):
        assert [span["text"] for span in record["spans"]] == kept
    if command == "entities":
        assert run().count("[") == len(kept) and guess.text in run()
    else:
        assert [word for word in run().split() if "?" in word] == [f"{guess.text}/?"]


@pytest.mark.parametrize("least", ["1.5", "-0.1", '"0.5"', "true", "NaN"])
def test_only_a_probability_is_taken(client, least):
    response = client.post("/api/analyze", data=f'{{"text": "a", "min_probability": {least}}}')
    assert response.status_code == 400 and "from 0 to 1" in response.json["error"]
