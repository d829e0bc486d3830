import io
import json
import pickle
import zipfile

import numpy as np
import pytest

import hmmcore
from hmmcore.corpus import Corpus, Sentence
from hmmcore.corpus.schemes import SCHEMES, tags_from_spans
from hmmcore.errors import InputError, LimitError
from hmmcore.explanation import inspection
from hmmcore.scoring.hashing import HashTable, find, mix, mix_all
from hmmcore.scoring.smoothing import Level, kneser_ney

KINDS = ["context", "textbook"]
TRIP = Sentence(
    ["Ann", "Lee", "Bo", "flew", "to", "Oslo"], [(0, 2, "PER"), (2, 3, "PER"), (5, 6, "LOC")]
)


def words_corpus(*lines):
    def sentence(line):
        ends = np.cumsum([len(word) for word in line.split()]).tolist()
        spans = [(start, end, None) for start, end in zip([0, *ends], ends, strict=False)]
        return Sentence(line.replace(" ", ""), spans)

    return Corpus.from_sentences("words", map(sentence, lines))


def test_the_textbook_kind_can_be_checked_by_hand():
    model = hmmcore.train(words_corpus("我 爱 北京", "北京 大"), kind="textbook")
    names, start, transition = inspection.parameters(model)
    assert names == ["B", "M", "E", "S"]
    assert start == pytest.approx([2 / 4, 0, 0, 2 / 4])
    assert transition[0] == pytest.approx([0, 1 / 4, 3 / 4, 0])
    assert transition[3] == pytest.approx([2 / 4, 0, 0, 2 / 4])
    # Five symbols and the unseen one; B emitted two tokens and S three.
    (_, seen), (_, unseen) = inspection.look_up(model, "北海")
    assert seen["B"] == (2, pytest.approx(3 / 8))
    assert unseen["S"] == (0, pytest.approx(1 / 9))
    whole, apart = 2 / 4 * 3 / 8 * 3 / 4 * 3 / 8, 2 / 4 * 1 / 9 * 2 / 4 * 1 / 9
    assert model.analyze("北京").spans[0].probability == pytest.approx(whole / (whole + apart))


def test_smoothed_probabilities_sum_to_one_in_every_context():
    random = np.random.default_rng(0)
    contexts, outcomes = random.integers(0, 4, 60), random.integers(0, 6, 60) ** 2 // 6

    def level(seen):
        def keys(*columns):
            return lambda events: mix_all(100 * columns[0][events], columns[1][events])

        return Level(
            keys(seen, outcomes), keys(seen, seen), lambda _, counts: 0 * counts + 0.7, 0.5
        )

    views = [contexts, contexts // 2, 0 * contexts]
    terms = kneser_ney(list(map(level, views)), np.arange(60), np.ones(60), lambda e: 0 * e + 1 / 8)
    table = np.full((4, 8), np.log(1 / 8))
    for divisor, bonuses, backoffs in zip([4, 2, 1], terms, terms, strict=True):
        alike = np.arange(4)[:, None] // divisor == contexts // divisor
        for event, value in zip(bonuses.events, bonuses.values, strict=True):
            table[alike[:, event], outcomes[event]] += value
        for event, value in zip(backoffs.events, backoffs.values, strict=True):
            table[alike[:, event]] += value
    assert np.exp(table).sum(axis=1) == pytest.approx(1.0)


@pytest.mark.parametrize("size", [0, 1, 2, 1000])
def test_an_index_finds_its_keys_and_no_others(size):
    keys = [mix(7, number) for number in range(size + 500)]
    index = HashTable.of(np.array(keys[:size], np.int64), np.arange(size) + 1)
    assert [find(index, key) for key in keys] == [*range(1, size + 1), *[0] * 500]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scheme", sorted(set(SCHEMES) - {"plain"}))
def test_a_model_gives_back_its_corpus_in_its_scheme(kind, scheme):
    model = hmmcore.train(Corpus.from_sentences("entities", [TRIP] * 20, scheme), kind=kind)
    assert model.tag(TRIP.tokens) == tags_from_spans(TRIP.spans, 6, scheme)


@pytest.mark.parametrize("kind", KINDS)
def test_one_sentence_is_enough_to_train(kind):
    model = hmmcore.train(Corpus.from_sentences("entities", [TRIP]), kind=kind)
    for text in "Ann Lee flew to Rome.", "ann flew", "???":
        assert model.analyze(text).posteriors.sum(axis=1) == pytest.approx(1.0)


def test_a_corpus_in_small_letters_tags_text_with_capitals():
    small = TRIP._replace(tokens=[token.lower() for token in TRIP.tokens])
    model = hmmcore.train(Corpus.from_sentences("entities", [small] * 20))
    assert model.tag(TRIP.tokens) == tags_from_spans(TRIP.spans, 6, "BIO")


def test_adding_corpora_is_adding_counts():
    ship = Sentence(["The", "Fram", "left", "Oslo"], [(1, 2, "BOAT"), (3, 4, "LOC")])
    first, second, both = (
        Corpus.from_sentences("entities", sentences) for sentences in ([TRIP], [ship], [TRIP, ship])
    )
    together, text = hmmcore.train(both), "The Fram took Ann Lee to Oslo"
    for model in (
        hmmcore.train([first, second]),
        hmmcore.train(second, base=hmmcore.train(first), weights=[1]),
    ):
        assert model.labels == ("BOAT", "LOC", "PER")
        assert model.analyze(text).posteriors == pytest.approx(together.analyze(text).posteriors)


def test_a_few_sentences_improve_their_base_and_do_not_replace_it():
    base, text = hmmcore.load("zh-words"), "他练成了神功，然后来到了北京大学"
    model = hmmcore.train(words_corpus("他 练成 了", "练成 神功"), base=base)
    assert "练成" not in base.cut(text)
    assert "练成" in model.cut(text)
    assert model.cut(text)[-5:] == base.cut(text)[-5:]


def test_the_temperature_makes_probabilities_mean_what_they_say():
    random = np.random.default_rng(0)

    def corpus(size):
        lines = random.choice(["甲乙 丙 丁", "甲 乙丙 丁"], size, p=[0.75, 0.25])
        return words_corpus(*lines)

    model = hmmcore.train(corpus(4000))
    assert model.temperature > 1
    assert model.analyze("甲乙丙丁").spans[0].probability == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"corpus": []}, "no sentences"),
        ({"corpus": words_corpus("你 好"), "weights": [0]}, "at least 1"),
        ({"corpus": words_corpus("你 好"), "kind": "neural"}, "kind of model"),
        (
            {"corpus": [words_corpus("你 好"), Corpus.from_sentences("entities", [TRIP])]},
            "one task",
        ),
        ({"corpus": Corpus.from_sentences("entities", [Sentence(["a"], [])])}, "no labelled"),
    ],
)
def test_what_cannot_be_trained_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        hmmcore.train(**arguments)


@pytest.fixture
def saved(tmp_path):
    model = hmmcore.train(Corpus.from_sentences("entities", [TRIP] * 3), name="旅行")
    model.save(tmp_path / "trip.npz")
    return model, tmp_path / "trip.npz"


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(arrays["header"].tobytes()) | changes.pop("header", {})
    np.savez(
        path, **arrays | changes | {"header": np.frombuffer(json.dumps(header).encode(), "u1")}
    )


def test_a_saved_or_pickled_model_gives_the_same_record(saved):
    model, path = saved
    record = model.analyze("Bo flew to Rome").to_dict()
    assert hmmcore.load(path).analyze("Bo flew to Rome").to_dict() == record
    assert pickle.loads(pickle.dumps(model)).analyze("Bo flew to Rome").to_dict() == record
    assert [file.name for file in path.parent.iterdir()] == ["trip.npz"]


@pytest.mark.parametrize(
    "changes",
    [
        {"trigrams": np.full((3, 8), 999)},
        {"items": np.ones((3, 7), int)},
        {"times": np.zeros(8, int)},
        {"times": np.array([object()])},
        {"header": {"labels": ["PER"]}},
        {"header": {"task": "words"}},
        {"header": {"temperature": 0}},
        {"header": {"format": "other"}},
    ],
)
def test_an_altered_file_is_refused(saved, changes):
    rewrite(saved[1], **changes)
    with pytest.raises(InputError, match="not a Trellis model"):
        hmmcore.load(saved[1])


def test_a_cut_off_newer_or_oversized_file_is_refused(saved):
    path, whole = saved[1], saved[1].read_bytes()
    with pytest.raises(LimitError, match="100 bytes"):
        hmmcore.load(path, max_bytes=100)
    rewrite(path, header={"version": 99})
    with pytest.raises(InputError, match="newer"):
        hmmcore.load(path)
    path.write_bytes(whole[:-30])
    with pytest.raises(InputError, match="damaged"):
        hmmcore.load(path)


def test_an_array_that_declares_a_huge_size_is_refused_without_allocating(saved):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|u1", "fortran_order": False, "shape": (10**13,)}
    )
    with zipfile.ZipFile(saved[1], "w") as archive:
        archive.writestr("header.npy", header.getvalue())
    with pytest.raises(InputError, match="damaged"):
        hmmcore.load(saved[1])


@pytest.mark.parametrize(
    "spans",
    [
        [(0, 2_000_000_000, "LOC")],
        [(0, 3, "LOC"), (0, 2, "PER")],
        [(2, 2, "LOC")],
        [(-1, 1, "LOC")],
        [(5, 7, "LOC")],
    ],
)
def test_spans_that_do_not_fit_their_sentence_are_refused(spans):
    with pytest.raises(InputError, match="within a sentence"):
        hmmcore.train(Corpus.from_sentences("entities", [TRIP._replace(spans=spans), TRIP]))


def test_chinese_with_many_latin_letters_is_still_chinese():
    sentence = Sentence(list("库克发布了iPhone15ProMax和MacBookAir"), [(0, 2, "PER")])
    assert hmmcore.train(Corpus.from_sentences("entities", [sentence])).language == "zh"


def test_characters_past_the_basic_plane_are_learned_like_any_other():
    def cut(first, second):
        words = [(0, 2, None), (2, 3, None), (3, 4, None)]
        sentence = hmmcore.corpus.Sentence([first, "野", second, "好"], words)
        model = hmmcore.train(hmmcore.Corpus.from_sentences("words", [sentence]))
        return [span.probability for span in model.analyze(f"{second}{first}好").spans]

    assert cut("𠮷", "𩸽") == cut("吉", "鱼") != cut("吉", "吉")
