"""The recipes of `zh-classical`, and of the weights by which `auto` tells Classical Chinese."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, product

import numpy as np

from hmmcore.corpus import Corpus, Sentence
from hmmcore.model import Model
from hmmcore.model.bilingual import WEIGHTS_PER_NAT
from hmmcore.text.characters import codes_of, fold
from hmmcore.text.styles import SLOT_BITS, Weights, slot_of
from hmmcore.training import train

from . import lexicons
from .cantonese import cut_cantonese
from .chinese_lists import addresses, offices, old_words, reigns
from .classical_corpora import read_histories, read_treebank
from .clauses import Slot, filled, slots_in, slots_of, swapped
from .entity_corpora import read_chinese
from .labelling import in_standard_of, with_patterns, without_paired_marks, without_spans
from .lists import recent
from .sources import Corpora

_WEIGHT_OF_HISTORIES = 3
_NUMBER = "(?:[二三四五六]?十[一二三四五六七八九]?|[一二三四五六七八九]|廿[一二三四五六七八九]?)"
_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
_CYCLE = f"[{_STEMS}][{_BRANCHES}]"
_MONTH = f"[春夏秋冬]?(?:闰?(?:正|{_NUMBER})|闰)月(?:{_CYCLE}朔?|初?{_NUMBER}日)?"
_IN_YEAR = f"(?:{_MONTH}|[春夏秋冬](?=[，。]))?"
_SENTENCE = re.compile("[^。！？]+[。！？]?[”」]?")
_MODERN_TEXTS = "open_text/zh_laws.txt", "open_text/zh_wikipedia.txt", "open_text/zh_dialogues.txt"
_MODERN_SENTENCES = 9000
_FREQUENT_CHARACTER, _SELDOM = 24, 60


def zh_classical(corpora: Corpora) -> Model:
    parts = harmonised(corpora)
    parts["made up"] = Corpus.from_sentences("entities", made_up_clauses(parts, corpora))
    # The rest goes in as the base, so that the temperature is fitted on the best labels.
    histories = parts.pop("histories")
    base = train(list(parts.values()), "textbook")
    return train(histories, base=base, weights=[_WEIGHT_OF_HISTORIES])


def harmonised(corpora: Corpora) -> dict[str, Corpus]:
    """Returns the corpora in CHisIEC's standard, with dates. The others leave many names out."""
    parts = read_histories(corpora) | {"treebank": read_treebank(corpora)}
    judge, is_unmarked = train(parts["histories"]), _left_unmarked(parts["histories"], corpora)
    for key in "more histories", "treebank":
        own = in_standard_of(judge, _with_regions_apart(parts[key]))
        parts[key] = without_spans(own, is_unmarked)
    dates = re.compile(
        f"(?:{'|'.join(reigns())})(?:(?:元|{_NUMBER})[年载]{_IN_YEAR}|{_CYCLE}|年间|[初末]年?|中)"
        f"|(?:元|(?<![^，。]){_NUMBER})年(?=[，春夏秋冬正闰]|{_NUMBER}月){_IN_YEAR}|{_MONTH}"
    )

    def label(characters: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        return ((*date.span(), "DATE") for date in dates.finditer(fold("".join(characters))))

    return {key: with_patterns(without_paired_marks(part), label) for key, part in parts.items()}


def _left_unmarked(standard: Corpus, corpora: Corpora) -> Callable[[str], bool]:
    """Returns a test for a word such as 帝 or 内地, which `standard` does not take for a name."""
    text = fold("".join(standard.strings()))
    marked = Counter(text[start:end] for start, end, _ in standard.spans.tolist())
    proper = {name.chinese for name in lexicons.proper_names(corpora / "names")}
    common = (lexicons.common_words() - proper).union(addresses()).difference(offices())

    @cache
    def is_unmarked(written: str) -> bool:
        name = fold(written)
        if len(name) == 1:
            return text.count(name) > max(_FREQUENT_CHARACTER, _SELDOM * marked[name])
        return not marked[name] and (name in common or text.count(name) > 1)

    return is_unmarked


def _with_regions_apart(corpus: Corpus) -> Corpus:
    """Parts an office such as 池州刺史 into a place and an office, as CHisIEC does."""
    regional, sentences = (
        re.compile(f"(.{{2,3}}?)(?:{'|'.join(old_words('regional_offices'))})"),
        [],
    )
    for tokens, spans, _ in corpus:
        own: list[tuple[int, int, str | None]] = []
        for start, end, label in spans:
            office = label == "OFFICE" and regional.fullmatch(fold("".join(tokens[start:end])))
            middle = start + office.end(1) if office else start
            own += [(start, middle, "LOC")] * (start < middle) + [(middle, end, label)]
        sentences.append(Sentence(tokens, own))
    return Corpus.from_sentences("entities", sentences)


def made_up_clauses(parts: Mapping[str, Corpus], corpora: Corpora) -> Iterator[Sentence]:
    """Yields real clauses with other names, for a history repeats few, and ends with the Yuan."""
    real, folder = slots_in(chain(parts["histories"], parts["more histories"])), corpora / "names"
    chance, proper = random.Random(0), lexicons.proper_names(folder)
    ancient = chance.sample(lexicons.name_list(folder, "chinese_ancient_names"), 12_000)
    famous = [name.chinese for name in proper if name.label == "PER" and 1 < len(name.chinese) < 4]
    people = ancient[:4000] + [name[1:] for name in ancient[4000:8000] if len(name) == 3] + famous
    yield from swapped(real["PER"], people, "PER")
    # A history names a person in full once, and then often by a given name of one character.
    by_given_name = slots_in(parts["histories"], lengths=range(1, 2))["PER"]
    yield from swapped(by_given_name, (n[-1] for n in ancient[8000:]), "PER")
    places = {name.chinese for name in proper if name.label == "LOC"}
    seats = [name[:-1] for name in sorted(places) if len(name) == 3 and name[-1] in "县市区"]
    yield from swapped(real["LOC"], seats, "LOC")
    yield from _offices(real["PER"], people, [name for name in sorted(places) if len(name) == 2])
    yield from swapped(real["DATE"], reign_dates(3), "DATE")
    books = lexicons.glossed_as(re.compile(r"^(?:the )?(?:Book|History|Records|Classic) of"), True)
    yield from swapped(real["BOOK"], books * 2, "BOOK")
    yield from speakers(chance.sample(people, 1000))


def speakers(people: Sequence[str]) -> Iterator[Sentence]:
    """Yields people, and forms of address that are no people, in the formulas of old stories."""
    slots = slots_of(recent("classical")["sentences"].splitlines())["PER"]
    yield from swapped(slots, people, "PER")
    yield from swapped(slots, addresses() * 2, None)
    choose = random.Random(0).choice
    for state, follower in product(old_words("states"), "兵兵军师人将"):
        yield filled(choose(slots), [(state, "LOC"), (follower, None)])


def reign_dates(times: int) -> Iterator[str]:
    choose, units = random.Random(0).choice, "一二三四五六七八九"
    for reign in reigns() * times:
        year = choose(
            ["元", choose(units[1:]), choose(["", "", "二", "三"]) + "十" + choose(units)]
        )
        month = choose(["正", "十", "十二", *units[1:]]) + "月"
        day = choose(["", choose(_STEMS) + choose(_BRANCHES), "初" + choose(units) + "日"])
        yield reign + year + "年" + choose(["", "", "", choose("春夏秋冬"), month + day])


def _offices(slots: Sequence[Slot], people: Sequence[str], places: list[str]) -> Iterator[Sentence]:
    """Yields people with an office before them."""
    choose = random.Random(0).choice
    for _ in range(600):
        region = choose(choose([old_words("regions"), places or old_words("regions")]))
        for before in (
            [(choose(old_words("offices")), "OFFICE")],
            [(choose(old_words("ministries")) + choose(old_words("ministers")), "OFFICE")],
            [(region + choose(old_words("governors")[:2]), "OFFICE")],
            [(region + choose(old_words("governors")), "OFFICE")],
            [(region, "LOC"), (choose(old_words("regional_offices")), "OFFICE")],
        ):
            yield filled(choose(slots), [*before, (choose(people), "PER")])


def style_weights(corpora: Corpora) -> Weights:
    """Returns the weights of a logistic regression that tells Classical sentences from modern ones.

    Names of people are left out of both, or a list of them would pass for a history.
    """
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    parts, chance = read_histories(corpora), random.Random(0)
    classical = _without_people(chain(*parts.values(), read_treebank(corpora)))
    classical += [f"{date}，" for date in reign_dates(2)]
    classical += _without_people(_offices([(Sentence(" ", [(0, 1, "PER")]), 0)], ["某"], []))
    texts = [(corpora / file).read_text("utf-8-sig") for file in _MODERN_TEXTS]
    kinds = [_without_people(corpus) for corpus in read_chinese(corpora).values()]
    kinds += [_SENTENCE.findall(text) for text in (*texts, cut_cantonese(corpora).replace(" ", ""))]
    modern = [
        each for kind in kinds for each in chance.sample(kind, min(len(kind), _MODERN_SENTENCES))
    ]
    lines = [" ".join(line.split()) for line in classical + modern]
    symbols = codes_of(fold("\n" + "\n".join(lines))).astype(np.int64)
    rows = np.cumsum(symbols == ord("\n"))[1:] - 1
    # Editions differ in their punctuation, which therefore must not count by itself.
    is_letter = np.array([chr(code).isalnum() for code in range(symbols.max() + 1)])[symbols]
    alone, paired = is_letter[1:], (is_letter[1:] | is_letter[:-1]) & (symbols[1:] != ord("\n"))
    slots = (
        slot_of.py_func(0, symbols[1:])[alone],
        slot_of.py_func(symbols[:-1], symbols[1:])[paired],
    )
    cells = np.concatenate([rows[alone], rows[paired]]), np.concatenate(slots)
    seen = csr_matrix((np.ones(len(cells[0])), cells), (len(lines), 1 << SLOT_BITS))
    regression = LogisticRegression(
        C=0.2, solver="liblinear", fit_intercept=False, class_weight="balanced", random_state=0
    )
    weights = regression.fit(seen, np.arange(len(lines)) < len(classical)).coef_[0]
    return np.rint(weights * WEIGHTS_PER_NAT).clip(-127, 127).astype(np.int8)


def _without_people(sentences: Iterable[Sentence]) -> list[str]:
    texts = []
    for tokens, spans, _ in sentences:
        characters = list(tokens)
        for start, end, label in spans:
            characters[start:end] = " " * (end - start) if label == "PER" else tokens[start:end]
        texts += _SENTENCE.findall("".join(characters))
    return texts
