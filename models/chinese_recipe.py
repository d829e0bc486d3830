"""The recipe of `zh-news`."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from hmmcore.corpus import Corpus, Sentence, relabel
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.training import train

from . import lexicons, lists
from .labelling import in_standard_of, with_patterns, without_spans
from .made_up_chinese import Slot, slots_in, slots_of, swapped, typed_amounts
from .patterns import label_chinese
from .sources import read_chinese

# MSRA marks these as bodies where an article has said which one it means.
_BARE_NOUNS = {"公司", "集团", "集团公司", "总公司", "分局", "总局", "党委", "支部", "团支部", "厂"}
# A sentence with one of these at a name's end has a slip in its labels.
_STRAY_END = re.compile(r"^[，。、！？：）》”,.]|[，。、！？：（《“,]$|^[^（(]*[）)]$|^[^《]*》$")
WEIGHTS = {"news": 2, "wikipedia": 2, "recent news": 1, "novels": 1, "posts": 1}


def zh_news(corpora: Path) -> Model:
    read, folder = read_chinese(corpora), corpora / "names"
    parts = harmonised(read, folder)
    made_up = Corpus.from_sentences("entities", made_up_clauses(parts, folder))
    base = train([made_up, parts["daily"], parts["things"]], weights=[1, 1, 1])
    return train([parts[key] for key in WEIGHTS], base=base, weights=list(WEIGHTS.values()))


def harmonised(read: Mapping[str, Corpus], folder: Path) -> dict[str, Corpus]:
    """Nearer to MSRA's standard, and with dates and amounts."""
    parts = {
        key: without_spans(relabel(corpus, {"MISC": None}), _STRAY_END.search)
        for key, corpus in read.items()
    }
    parts["news"] = without_spans(parts["news"], _BARE_NOUNS.__contains__)
    parts["daily"] = in_standard_of(train(parts["news"]), parts["daily"])
    cut, proper = load("zh-words").cut, {name.chinese for name in lexicons.proper_names(folder)}
    common = lexicons.common_words()

    def describes(name: str) -> bool:
        """Whether it is like 师兄 or 中年男子, which the novels mark as people."""
        has_surname = name[0] in proper and len(name) <= 3 and name not in common
        words = cut(name)
        return not has_surname and all(
            w in common and (w not in proper or len(w) < 2) for w in words
        )

    parts["novels"] = without_spans(parts["novels"], describes)

    def label(characters: Sequence[str]) -> list[tuple[int, int, str]]:
        text = "".join(characters)
        return label_chinese(text, set(accumulate(map(len, cut(text)))))

    return {key: with_patterns(corpus, label) for key, corpus in parts.items()}


def made_up_clauses(parts: Mapping[str, Corpus], folder: Path) -> Iterator[Sentence]:
    real = slots_in(parts[key] for key in WEIGHTS)
    typed = slots_of(lists.recent("chinese")["sentences"].splitlines())
    for label, amounts in typed_amounts(60).items():
        yield from swapped(real[label], amounts, label)
        yield from swapped(typed[label], amounts, label)
    yield from _dates_with_times(real["DATE"] + typed["DATE"] * 50)
    for label, names in lists.recent_names("chinese").items():
        yield from swapped(real[label], names * 4, label)
    yield from _latin_names(real, typed["O"], folder)
    terms = [word for field in ("medicine", "food") for word in lexicons.thuocl(folder, field)]
    yield from swapped(typed["O"], random.Random(0).sample(terms, 2000), None)


def _dates_with_times(slots: Sequence[Slot]) -> Iterator[Sentence]:
    amounts, choose = typed_amounts(30), random.Random(0).choice
    for (tokens, spans, _), day in zip(
        swapped(slots, amounts["DATE"], "DAY"), amounts["DATE"], strict=True
    ):
        time = choose(amounts["TIME"])
        gap = " " * (day[-1].isdigit() and time[0].isdigit())
        start, end, _ = next(span for span in spans if span[2] == "DAY")
        if len(spans) == 1:
            both = [(start, end, "DATE"), (end + len(gap), end + len(gap + time), "TIME")]
            yield Sentence([*tokens[:end], *gap, *time, *tokens[end:]], both)


def _latin_names(
    slots: Mapping[str, Sequence[Slot]], things: Sequence[Slot], folder: Path
) -> Iterator[Sentence]:
    chance, proper = random.Random(0), lexicons.proper_names(folder)
    glossed = {
        label: [n.english for n in proper if n.label == label and _is_short_name(n.english)]
        for label in lists.NAMES
    }
    first_names = chance.sample(lexicons.name_list(folder, "first_names"), 900)
    surnames = chance.sample(lexicons.name_list(folder, "surnames"), 300)
    surnames += chance.sample([name.split()[0] for name in glossed["PER"]], 300)
    full = [f"{a.strip()} {b.strip()}" for a, b in zip(first_names, surnames, strict=False)]
    companies = [short for short, _ in lexicons.companies(folder) if _is_short_name(short)]
    recent = lists.recent_names("english")
    names = {
        "PER": full + first_names[len(full) :] + chance.sample(glossed["PER"], 200),
        "LOC": chance.sample(glossed["LOC"], 300),
        "ORG": chance.sample(companies, 300) + glossed["ORG"] + recent["ORG"] * 2,
    }
    for label, own in names.items():
        yield from swapped(slots[label], own, label)


def _is_short_name(english: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Za-z&]+( [A-Z][a-z]+)?", english))
