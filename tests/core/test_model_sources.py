"""The list of what the built-in models learn from, and the recipes' way to those files."""

import hashlib
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.parts import part_of
from hmmcore import Corpus
from hmmcore.corpus import Sentence
from models.sources import SOURCES, Corpora, pages

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Made-up files in the place of an open corpus and of one for research."""
    for name in "weibo", "msra":
        (tmp_path / name).mkdir()
        for file in "train.txt", "dev.txt":
            (tmp_path / name / file).write_bytes(b"text")
        files = {f"{name}/train.txt": hashlib.sha256(b"text").hexdigest()}
        monkeypatch.setitem(SOURCES, name, replace(SOURCES[name], files=files))
    return tmp_path


def test_a_recipe_reads_only_the_listed_files_as_they_were(folder):
    corpora = Corpora(folder)
    assert corpora / "msra/train.txt" == folder / "msra/train.txt"
    for file in "msra/dev.txt", "books/xiyouji.txt":
        with pytest.raises(ValueError, match="not listed"):
            corpora / file
    (folder / "msra/train.txt").write_bytes(b"other text")
    for path in "msra/train.txt", "msra":
        with pytest.raises(ValueError, match="differs"):
            corpora / path


def test_the_open_edition_refuses_a_source_for_research(folder):
    corpora = Corpora(folder, "open")
    assert (corpora / "weibo/train.txt").is_file()
    assert corpora.allows("weibo/train.txt")
    assert not corpora.allows("msra/train.txt")
    with pytest.raises(ValueError, match=r"cannot learn from msra.*research use"):
        corpora / "msra/train.txt"


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_source_is_described_in_full(source):
    checksums = [*source.files.values(), *source.scored.values()]
    assert checksums
    assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in checksums)
    assert not any(re.search("dev|test", Path(file).name) for file in source.files)
    assert not (source.commercial and re.search("research|no licence|NC|non-com", source.terms))


def test_the_extra_pins_the_listed_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extra = project["optional-dependencies"]["models"]
    assert all("==" in package for package in extra)
    assert {source.package for source in SOURCES.values() if source.package} <= set(extra)


def test_the_manual_and_the_notice_have_the_list():
    for path, page in pages().items():
        assert path.read_text("utf-8") == page


def test_the_notice_links_its_licences_and_names_only_the_open_models():
    notice = pages()[ROOT / "models/open/NOTICE.md"]
    assert not re.search("zh-classical|zh-resume", notice)
    assert "CoNLL 2003" in notice.split("| source |")[0]
    terms = [row.split(" | ")[3] for row in notice.splitlines() if row.startswith("| `")]
    assert {cell for cell in terms if "[" not in cell} == {"official texts, not under copyright"}
    assert all(
        f"\n[{name}]: https://" in notice for name in re.findall(r"\[(.*?)]", "".join(terms))
    )


def test_no_sentence_is_both_tuned_on_and_set_aside():
    corpus = Corpus.from_sentences("entities", [Sentence([str(n)], []) for n in range(95)])
    tuning, aside = (part_of(corpus, part).strings() for part in ("tuning", "set aside"))
    assert sorted(tuning + aside) == sorted(corpus.strings())
    assert abs(len(tuning) - len(aside)) <= 5
