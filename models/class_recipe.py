"""The recipe of the word classes that every Chinese entity model observes.

A word's class comes from the surest source that has it: how several corpora use it, then
CC-CEDICT, People's Daily's tags, THUOCL's lists, jieba and wordfreq. What one corpus alone says of
a word is not used, or a model trained on that corpus would trust the classes too much.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path

from hmmcore.corpus import Corpus
from hmmcore.model.loading import load
from hmmcore.scoring.word_classes import BRAND_CLASSES as CLASSES
from hmmcore.text.characters import fold

from . import lexicons
from .chinese_lists import (
    addresses,
    brands,
    cantonese_tags,
    offices,
    recent_names,
    recent_things,
    reigns,
)
from .classical_corpora import read_histories
from .lists import NAMES, english_kinds
from .sources import Corpora

_MERGED_TAGS = {
    tag: merged
    for merged, tags in {
        "a": "an b z",
        "d": "ad vd df",
        "f": "s",
        "g": "Ag Bg Dg Ng Vg h k x ag dg ng vg zg",
        "i": "l",
        "m": "Mg mg mq",
        "nz": "nx",
        "r": "Rg rg rr rz",
        "t": "Tg tg",
        "u": "Yg e o y ud ug uj ul uv uz",
        "v": "vi vq",
    }.items()
    for tag in tags.split()
}
_NAME_TAGS = "nr", "nrfg", "nrt", "ns", "nt", "nz", "j", "nx"
_BODY = re.compile(
    ".{2,}(?:公司|集团|银行|大学|学院|协会|委员会|研究所|研究院|医院|股份|证券|基金|控股|俱乐部|局|厂)"
)
_TERM_LISTS = "animals", "food", "it", "medicine"
_SURNAMES, _TRANSLITERATING = 200, 220
_FEWEST_SIGHTINGS = 8
_VAGUE = {None, "attested", "rare", "nz", "maybe PER", "maybe LOC", "foreign name"}


@dataclass
class Usage:
    """How the labelled corpora use a word, or a name of several words."""

    roles: Counter[str] = field(default_factory=Counter)
    """By label, "starts" or "ends" and a label, "before PER", "after PER", and "word" for all."""
    corpora: set[int] = field(default_factory=set)
    naming_corpora: set[int] = field(default_factory=set)

    def share(self, *roles: str) -> float:
        """Of its sightings as a word; 0 if these are too few to tell."""
        times = sum(self.roles[role] for role in roles)
        return times / (self.roles["word"] + 1) if times >= 3 else 0.0


@dataclass(frozen=True)
class Sources:
    usage: Mapping[str, Usage]
    daily: Mapping[str, str]
    """People's Daily's usual tag, of the words that it has with that tag more than once."""
    jieba: Mapping[str, str]
    common: Collection[str]
    proper: Mapping[str, str]
    thuocl: Mapping[str, Collection[str]]
    ancient: Collection[str]
    attested: Collection[str]


def word_classes(
    labelled: Sequence[Corpus], tagged: Corpus, english: Sequence[Corpus], corpora: Corpora
) -> dict[str, str]:
    """The content of the classes' file. `labelled` are Chinese corpora, by characters."""
    folder = corpora / "names"
    sources = _read_sources(labelled, tagged, folder)
    words = {*sources.usage, *sources.daily, *sources.jieba, *sources.common, *sources.proper}
    words.update(sources.attested, *sources.thuocl.values())
    classes = {word: name for word in words if word.strip() and (name := _class_of(word, sources))}
    _add_listed(classes, corpora)

    def commonest(characters: Iterable[str], how_many: int) -> set[str]:
        ranked = sorted(Counter(characters).items(), key=lambda pair: (-pair[1], pair[0]))
        return {character for character, _ in ranked[:how_many]}

    foreign = [word for word, name in classes.items() if name == "foreign name"]
    sounds = commonest("".join(foreign), _TRANSLITERATING) | {"·"}
    people = [word for word, name in classes.items() if name in ("PER", "sure PER")]
    surnames = commonest((w[0] for w in people if len(w) == 3 and set(w) - sounds), _SURNAMES)

    lists, cut = defaultdict(list), load("zh-words").cut
    for word, name in classes.items():
        # That a word exists says less than that it is shaped like a name.
        outlined = name == "attested" and (set(word) <= sounds or word[0] in surnames)
        if not outlined and (name in CLASSES.joined or len(word) <= 3 or len(cut(word)) == 1):
            lists[name].append(word)
    for word, kind in english_kinds(english, folder).items():
        if word not in classes:
            lists[f"Latin {kind}"].append(word)
    return {name: "\n".join(sorted(lists[name])) for name in sorted(lists)} | {
        "surnames": "".join(sorted(surnames)),
        "transliterating": "".join(sorted(sounds)),
    }


def _add_listed(classes: dict[str, str], corpora: Corpora) -> None:
    """Gives a word of the project's lists its class, unless it has one that says more."""

    def add(words: Iterable[str], name: str, replacing: Collection[str | None] = _VAGUE) -> None:
        for word in _folded(words):
            if len(word) > 1 and classes.get(word) in replacing:
                classes[word] = name

    for word, tag in cantonese_tags().items():
        add([word], _MERGED_TAGS.get(tag, tag))
        if len(word) == 1 and classes.get(fold(word), "g") == "g":
            classes[fold(word)] = _MERGED_TAGS.get(tag, tag)
    add(recent_things(), "term")
    any_but_names = {None, *CLASSES.names}.difference(["sure LOC", "LOC", "sure ORG", "ORG"])
    add(offices(), "office", any_but_names - {"title"})
    add(addresses(), "address", any_but_names - {"title", "office", "noun after PER"})
    add(reigns(), "t")
    # What only one history says of a name would make a model trained on it too trusting.
    for label, name in ("OFFICE", "office"), ("LOC", "likely LOC"), ("PER", "likely PER"):
        own = [_names_in(corpus, label) for corpus in read_histories(corpora).values()]
        add(sorted(set.intersection(*own)) if len(own) > 1 else [], name)
    add(brands(corpora), "brand", _VAGUE - {"maybe LOC"})


def _names_in(corpus: Corpus, label: str) -> set[str]:
    spans = ((each.tokens[a:b], own) for each in corpus for a, b, own in each.spans)
    return {"".join(name) for name, own in spans if own == label}


def _class_of(word: str, sources: Sources) -> str | None:
    usage = sources.usage.get(word) or Usage()
    if word.isascii() and word[0].isalpha():
        return _latin_by_usage(usage)
    tag = sources.daily.get(word) or sources.jieba.get(word, "")
    if len(word) > 1 and (name := _as_a_name(usage)):
        return name
    only_proper = len(word) > 1 and sources.proper.get(word) and word not in sources.common
    if not only_proper and (name := _beside_names(word, tag, usage)):
        return name
    return _of_character(word, sources) if len(word) == 1 else _by_lexicons(word, sources)


def _latin_by_usage(usage: Usage) -> str | None:
    if usage.roles["word"] < _FEWEST_SIGHTINGS:
        return None
    label = max(NAMES, key=usage.roles.__getitem__)
    return f"Latin {label}" if usage.share(label) > 0.4 else "Latin word"


def _as_a_name(usage: Usage) -> str | None:
    if len(usage.naming_corpora) < 2:
        return None
    roles, label = usage.roles, max(NAMES, key=usage.roles.__getitem__)
    inside = sum(roles[part + each] for each in NAMES for part in ("", "starts ", "ends "))
    share = (inside + 1) / (roles["word"] + 1)
    if share > 0.5:
        return f"sure {label}" if sum(roles[each] for each in NAMES) >= 3 else label
    return f"{label} or word" if share > 0.2 else None


def _beside_names(word: str, tag: str, usage: Usage) -> str | None:
    if len(usage.corpora) < 2 or usage.roles["word"] < _FEWEST_SIGHTINGS:
        return None
    if usage.share("ends ORG") > max(0.12, usage.share("ends LOC")):
        return "ends ORG" if usage.share("ends ORG") > 0.35 else "may end ORG"
    if usage.share("ends LOC") > 0.12:
        return "ends LOC"
    if len(word) == 1 and usage.share("PER", "starts PER") > 0.2:
        return "surname"
    if len(word) == 1 and usage.share("LOC") > 0.1:
        return "short LOC"
    if tag in ("w", "nr"):
        return None
    if usage.share("before PER") > 0.15 and tag[:1] in "nj":
        return "title"
    if usage.share("after PER", "ends PER") > 0.15:
        return "noun after PER" if tag[:1] in "nN" else "verb after PER"
    return None


def _of_character(character: str, sources: Sources) -> str | None:
    tag = sources.daily.get(character)
    if character in "、《》":
        return character
    if tag == "nr" or (not tag and sources.proper.get(character) == "PER"):
        return "surname"
    if tag in ("j", "ns", "nt"):
        return "short LOC"
    return _MERGED_TAGS.get(tag, tag) if tag else "g" if "一" <= character <= "鿿" else None


def _by_lexicons(word: str, sources: Sources) -> str | None:
    proper, common = sources.proper.get(word), word in sources.common
    daily, tag = sources.daily.get(word), sources.jieba.get(word, "")
    listed = {name for name, words in sources.thuocl.items() if word in words}
    if proper in NAMES:
        return f"{proper} or word" if common else proper
    if daily and daily not in _NAME_TAGS:
        return _MERGED_TAGS.get(daily, daily)
    if proper == "":
        return "other name"
    if not common and "people" in listed:
        return "PER" if len(word) > 2 else "likely PER"
    if listed.intersection(_TERM_LISTS) and (not common or tag in ("", "n", *_NAME_TAGS)):
        return "term"
    if not common and (name := _likely_name(word, tag, listed, sources)):
        return name
    if "idioms" in listed:
        return "i"
    if tag:
        tag = "n" if tag in _NAME_TAGS else _MERGED_TAGS.get(tag, tag)
        return tag if common or tag in "imt" else "rare"
    return "n" if common else "attested" if word in sources.attested else None


def _likely_name(word: str, tag: str, listed: set[str], sources: Sources) -> str | None:
    if _BODY.fullmatch(word) and (tag == "nt" or listed & {"finance", "law", "places"}):
        return "ORG"
    if "places" in listed:
        return "LOC" if tag == "ns" else "likely LOC" if len(word) > 3 else "maybe LOC"
    if tag == "nrt":
        return "foreign name"
    if word in sources.proper or (not tag and listed & {"finance", "cars"}):
        return "nz"
    if word in sources.ancient and (tag in ("nr", "nrfg") or (not tag and len(word) > 2)):
        return "likely PER"
    by_tag = {"nr": "maybe PER", "nrfg": "maybe PER", "ns": "maybe LOC", "nt": "likely ORG"}
    return tag if tag in ("nz", "j") else by_tag.get(tag)


def _read_sources(labelled: Sequence[Corpus], tagged: Corpus, folder: Path) -> Sources:
    import wordfreq

    seen = Counter(zip(_folded(tagged.strings()), tagged.spans[:, 2].tolist(), strict=True))
    daily = {word: tagged.labels[tag] for (word, tag), n in reversed(seen.most_common()) if n > 1}
    proper = {fold(name.chinese): name.label for name in lexicons.proper_names(folder)[::-1]}
    proper |= {name: label for label, names in recent_names().items() for name in names}
    jieba, fields = lexicons.jieba_tags(), ("cars", "finance", "idioms", "law", "people", "places")
    return Sources(
        _usage_in(labelled, load("zh-words").cut),
        daily,
        dict(zip(_folded(jieba), jieba.values(), strict=True)),
        set(_folded(lexicons.common_words())),
        proper,
        {name: set(_folded(lexicons.thuocl(folder, name))) for name in fields + _TERM_LISTS},
        set(_folded(lexicons.name_list(folder, "chinese_ancient_names"))),
        set(_folded(wordfreq.get_frequency_dict("zh"))),
    )


def _usage_in(labelled: Sequence[Corpus], cut: Callable[[str], list[str]]) -> dict[str, Usage]:
    usage: dict[str, Usage] = defaultdict(Usage)
    for number, corpus in enumerate(labelled):
        words = _folded(chain.from_iterable(cut("".join(each.tokens)) for each in corpus))
        for word, times in Counter(words).items():
            usage[word].roles["word"] += times
            usage[word].corpora.add(number)
        starting_at = {start: k for k, start in enumerate([0, *accumulate(map(len, words))])}
        for start, end, index in corpus.spans.tolist():
            if start not in starting_at or end not in starting_at:
                continue
            first, after, label = starting_at[start], starting_at[end], corpus.labels[index]
            name = usage["".join(words[first:after])]
            name.roles[label] += 1
            name.naming_corpora.add(number)
            if after - first > 1:
                usage[words[first]].roles[f"starts {label}"] += 1
                usage[words[after - 1]].roles[f"ends {label}"] += 1
            if label == "PER" and first > 0 and after < len(words):
                usage[words[first - 1]].roles["before PER"] += 1
                usage[words[after]].roles["after PER"] += 1
    return dict(usage)


def _folded(words: Iterable[str]) -> list[str]:
    return fold("\n".join(words)).split("\n")
