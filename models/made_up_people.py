"""The clauses of Chinese novels with other people in them, since a novel has only a few."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from hmmcore.corpus import Corpus, Sentence
from hmmcore.dictionary.surnames import SINGLE_SURNAMES

from . import lexicons
from .chinese_lists import addresses
from .classical_recipe import speakers
from .clauses import clauses_of, slots_in, swapped, text_in


def with_fresh_people(parts: Mapping[str, Corpus], folder: Path) -> dict[str, Corpus]:
    """The novels' clauses about people, twice: with names that are new every time.

    A novel repeats a few names, so it would teach that an unknown word is seldom a person.
    """

    def people_in(*keys: str) -> set[str]:
        spans = ((s.tokens[a:b], label) for k in keys for s in parts[k] for a, b, label in s.spans)
        return {"".join(name) for name, label in spans if label == "PER"}

    choose, everyone = random.Random(0).choice, people_in("news", "daily", "recent news", "novels")
    initials = Counter(name[0] for name in everyone if len(name) == 3)
    listed = lexicons.thuocl(folder, "people")
    surnames = {name[0] for name in listed if len(name) == 3 and initials[name[0]] >= 3}

    def is_full_name(name: str) -> bool:
        return len(name) in (2, 3) and name[0] in surnames

    real, fictional = (
        sorted(filter(is_full_name, names)) for names in (everyone | {*listed}, people_in("novels"))
    )

    def fresh(length: int) -> str:
        surname, *given = (choose(choose([real, fictional])) for _ in range(length))
        return surname[0] + "".join(choose(name[1:]) for name in given)

    def odd(length: int) -> str:
        return "".join(choose(choose(fictional)) for _ in range(length))

    def renamed(name_of: Callable[[int], str]) -> Iterator[Sentence]:
        for tokens, spans, _ in clauses_of(parts["novels"]):
            text = before = "".join(tokens)
            for start, end, label in spans:
                if label == "PER" and is_full_name(text[start:end]):
                    text = text[:start] + name_of(end - start) + text[end:]
            if text != before:
                yield Sentence(text, spans)

    return {
        "fresh people": Corpus.from_sentences("entities", renamed(fresh)),
        "odd people": Corpus.from_sentences("entities", [*renamed(odd)][::2]),
    }


def old_stories(novels: Corpus, folder: Path) -> Iterator[Sentence]:
    """Yields forms of address and people in the same places, so that only their names differ."""
    ancient = random.Random(0).sample(lexicons.name_list(folder, "chinese_ancient_names"), 1200)
    yield from speakers([*ancient, *(name[-2:] for name in ancient[:400])])
    yield from swapped(slots_in(novels)["PER"], addresses() * 3, None)


def wordlike_people(novels: Corpus, folder: Path) -> Iterator[Sentence]:
    """Yields nicknames, and people whose names the lexicons take for words or hold a word."""
    chance, common = random.Random(0), lexicons.common_words()
    tags = {word: tag for word, tag in lexicons.jieba_tags().items() if len(word) == 2}
    nouns = [word for word, tag in tags.items() if tag in ("n", "a", "nr") and word in common]
    rare = [w for w, tag in tags.items() if tag in ("n", "nr", "ns", "nz") and w not in common]
    names = [chance.choice(SINGLE_SURNAMES) + noun for noun in chance.choices(nouns, k=3000)]
    names += chance.sample([word for word in rare if word[0] in SINGLE_SURNAMES], 1500)
    people = [name for name in lexicons.thuocl(folder, "people") if len(name) in (2, 3)]
    for name in chance.sample(people, 1000):
        surname, last = chance.choice(SINGLE_SURNAMES[:100]), name[-1]
        forms = "小{1}", "阿{1}", "{1}{1}", "{1}儿", "老{0}", "小{0}", "{0}小{1}", "{0}{1}{1}"
        names.append(chance.choice(forms).format(surname, last))
    slots = slots_in(novels, range(2, 4))["PER"]
    yield from swapped([s for s in slots if text_in(s)[0] in SINGLE_SURNAMES], names, "PER")
