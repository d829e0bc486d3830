"""The page and the command say when they read a text as Classical Chinese."""

import json

import pytest
from click.testing import CliRunner

import hmmcore
from hmmweb.commands import main
from tests.web.first_page import post

HISTORY, NEWS = "太祖闻之大怒，遂引兵攻汴州，三日而克。", "我们今天在清华大学讨论了这个问题。"
CASES = [
    (HISTORY, "", True),
    (f"{NEWS}\n{HISTORY}", "", True),
    (NEWS, "", False),
    (HISTORY, "zh-news", False),
]


@pytest.mark.parametrize(("text", "model", "is_said"), CASES)
def test_the_page_says_so(client, text, model, is_said):
    page = post(client, text=text, task="entities", model=model).text
    assert ("Classical Chinese was found" in page) == is_said


@pytest.mark.parametrize(("text", "model", "is_said"), CASES)
def test_the_command_says_so_apart_from_its_result(text, model, is_said):
    result = CliRunner().invoke(main, ["entities", "--model", model or "auto"], input=text)
    assert result.stdout.count("\n") == len(text.splitlines())
    assert result.stderr.count("zh-classical") == is_said


def test_the_command_reads_a_doubtful_line_as_its_file_does():
    doubtful = "班超字仲升，扶风平陵人也。"
    text, auto = f"{HISTORY}\n{doubtful}\n", hmmcore.load("auto")
    assert auto.choose(doubtful).name == "zh-news"
    result = CliRunner().invoke(main, ["entities", "--format", "jsonl"], input=text)
    assert [json.loads(line)["model"] for line in result.stdout.splitlines()] == [
        auto.analyze(text).model
    ] * 2
