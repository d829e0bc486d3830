"""The examples on the manual's pages about other libraries and about word counts."""

import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize(
    "page", [pytest.param("recipes.md", marks=pytest.mark.examples), "jieba.md", "word-counts.md"]
)
def test_the_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(
        str(DOCS / page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert tried > 3
    assert not failed
