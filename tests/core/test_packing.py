"""Every packed scorer against the general table."""

from dataclasses import replace

import numpy as np
import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.errors import LimitError
from hmmcore.explanation.factors import shares_in
from hmmcore.inference import n_best
from hmmcore.pipeline.reader import Reader
from hmmcore.scoring.streams import Stream
from hmmcore.scoring.tables import count_of, stored_counts
from hmmweb.settings import STATIC
from tests.drills.corpus import entities_corpus, words_corpus

SAMPLES = STATIC / "samples"
CHINESE, ENGLISH = "王小明在北京大学学习2024年的语言", "Ada Lovelace met Dr. Zorblat in 1843"
CORPORA = {
    "words": (words_corpus(), "words", CHINESE),
    "Chinese entities": (entities_corpus(), "entities", "王小明在南京图书馆看书"),
    "spaced entities": ((SAMPLES / "entities-bio.txt").read_bytes(), "entities", ENGLISH),
    "Chinese tags": ((SAMPLES / "word-pos.txt").read_bytes(), "tags", CHINESE),
    "spaced tags": (b"Ada/N met/V Bob/N ./P\nBob/N left/V in/I 1843/M ./P\n" * 3, "tags", ENGLISH),
}


def trained(family, tmp_path):
    content, task, text = CORPORA[family]
    (tmp_path / "corpus.txt").write_bytes(content)
    return hmmcore.train(hmmcore.read_corpus(tmp_path / "corpus.txt", task=task)), text


def with_stream(model, formula):
    family = model.scorers.family
    stream = Stream(formula, 0.3, 0.3 if family.reads_case else None)
    scorers = replace(model.scorers, family=family._replace(streams=(*family.streams, stream)))
    return replace(model, reader=replace(model.reader, scorers=scorers))


def assert_packed_as_general(model, text):
    """Packing leaves out what is the same for every path, so paths are compared with each other."""
    tokens = model.reader.read(text).part(0, 1).tokens
    lattice, shares = model.scorers.lattice(tokens), shares_in(model, tokens)
    paths, packed = zip(*list(n_best(lattice, 300))[::25], strict=True)
    general = [sum(s.score for t in range(len(p)) for s in shares(p, t)) for p in paths]
    assert len(set(packed)) > 1
    assert np.diff(packed) == pytest.approx(np.diff(general), abs=1e-9)
    assert model.spans(text) == Reader.spans(model.reader, text)
    why = hmmcore.explain(model, text, 0, 1)
    assert sum(term.difference for term in why.terms) == pytest.approx(why.log_odds)


@pytest.mark.parametrize("family", CORPORA)
def test_packed_scores_are_the_sum_of_the_general_terms(family, tmp_path):
    assert_packed_as_general(*trained(family, tmp_path))


@pytest.mark.parametrize("name", hmmcore.BUILT_IN[:5])
def test_so_are_those_of_the_built_in_models(name):
    assert_packed_as_general(hmmcore.load(name), ENGLISH if name.startswith("en") else CHINESE)


@pytest.mark.parametrize(
    ("family", "formula"),
    [
        ("words", "symbol | state symbol-1 | state |"),
        ("Chinese entities", "symbol+1 | state symbol-1 symbol | state symbol | state |"),
        ("spaced entities", "ending+1 | state case | state |"),
        ("Chinese tags", "state | previous symbol-1 | previous"),
    ],
)
def test_a_stream_that_is_added_is_packed_too(family, formula, tmp_path):
    model, text = trained(family, tmp_path)
    changed = with_stream(model, formula)
    assert not np.allclose(changed.analyze(text).posteriors, model.analyze(text).posteriors)
    assert_packed_as_general(changed, text)


@pytest.mark.parametrize(
    ("family", "formula", "cause"),
    [
        ("words", "symbol+1 | state symbol | state |", "cannot pack"),
        ("words", "symbol | state symbol-2 | state |", "cannot pack"),
        ("words", "mark | state |", "cannot pack"),
        ("Chinese entities", "symbol+2 | state |", "beyond what is counted"),
        ("Chinese entities", "symbol+1 | state symbol-2 | state |", "beyond what is counted"),
        ("Chinese entities", "shape | state |", "view"),
        ("Chinese tags", "shape | state |", "view"),
        ("spaced entities", "endng | state |", "neither a view nor a facet"),
        ("spaced entities", "ending", "one outcome, a bar"),
        ("spaced entities", "symbol | state | state symbol-1", "the one before lacks"),
    ],
)
def test_a_stream_that_cannot_be_packed_is_refused(family, formula, cause, tmp_path):
    model, text = trained(family, tmp_path)
    with pytest.raises(ValueError, match=cause):
        with_stream(model, formula).spans(text)


def test_more_name_lists_than_a_model_can_read_are_refused():
    corpus = Corpus.from_sentences("entities", [Sentence(["Ada", "left"], [(0, 1, "PER")])])
    lists = {f"list {number}": ["ada"] for number in range(17)}
    with pytest.raises(LimitError, match="16 name lists"):
        hmmcore.train(corpus, name_lists=lists)


def test_the_look_up_on_the_architecture_page():
    lines = [("研究生命", 2)] * 7 + [("研究生来", 3)] * 2
    sentences = [Sentence(text, [(0, cut, None), (cut, 4, None)]) for text, cut in lines]
    scorer = hmmcore.train(Corpus.from_sentences("words", sentences)).scorers.context
    _, _, contexts, *_ = scorer.layout.parts_of(1)
    parts = scorer.layout.first_cells.searchsorted(scorer.table.cells, "right") - 1
    assert -281 in scorer.table.terms[(parts == contexts) & (scorer.arrays["small_counts"] == 9)]


@pytest.mark.parametrize("counts", [[1, 254], [0, 255, 3, 256, 2**32 - 1, 70_000]])
def test_stored_counts_are_exact(counts):
    arrays = stored_counts(np.array(counts, np.uint32))
    assert [count_of(arrays, entry) for entry in range(len(counts))] == counts
