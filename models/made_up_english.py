"""Makes up English sentences for what the corpora have too little of.

Those are chat, notes, contracts, recent names, and names as forms and transcripts write them.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from string import ascii_uppercase

from hmmcore.corpus import Corpus, Sentence

from . import lexicons, lists, patterns

Tokens = Sequence[str]
Filler = tuple[Tokens, str | None]
"""A filler takes a slot's place. It has its tokens, and their label if they are a name."""

_TITLED = [
    f"{before} {title} PER {after}"
    for title in ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.")
    for before, after in (("", "said so ."), (", and", "will come ."))
]
_ON_FORMS = (
    *["<listed>"] * 10,
    *("<listed> , 54 , was seen today .", "<listed> , <degree>", "<listed> <label> : 54"),
    *("Patient : <listed> <label> : 1204", "Name : <person> <label> : 31"),
    *("Patient : <listed>", "NAME : <listed>", "<listed> DOB 01/02/1970", "Signed by <listed>"),
)
_SPEAKING = "<speaker> :", "<speaker> :", "<speaker> :", "<heading> :", "<heading> :"
_NOUN = re.compile("[a-z]{3,}(?:ing|tion|sion|ment|age|ity|ance|ence|ure|ics)")
_COMMON_NAMES, _WITH_INITIALS = 2500, 400


def made_up_sentences(real: Corpus, folder: Path) -> Iterator[Sentence]:
    """`real` gives names and the words around them, and `folder` has the lists of names."""
    chance, own = random.Random(0), lists.recent("english")
    given, surnames = (_common_names(real, folder, name) for name in ("first_names", "surnames"))
    slots = _names_in(real)
    slots["PER"] = [*chance.sample(slots["PER"], 600), *(([name], "PER") for name in given[:1500])]
    for label, names in lists.recent_names("english").items():
        slots[label] += [(name.split(), label) for name in names * (len(slots[label]) // 1000)]
    for section, kind in ("products", "MISC"), ("terms", None):
        for key, entries in lists.english_entries(section).items():
            slots[f"<{key}>"] = [(entry.split(), kind) for entry in entries]
    nouns = _ordinary_nouns(real)
    for key in "<field>", "<clause>":
        slots[key] += [([noun.capitalize()], None) for noun in chance.sample(nouns, 400)]
    # Most abbreviations and drugs in a note are on no list, and only their context tells them.
    letters = (
        "".join(chance.choices(ascii_uppercase, k=chance.choice([2, 3, 3, 4]))) for _ in range(200)
    )
    slots["<medical>"] += [([abbreviation], None) for abbreviation in letters]
    for key in "<drug>", "<generic>":
        pairs = [chance.sample(slots[key], 2) for _ in range(150)]
        slots[key] += [([a[0][:4] + b[0][-4:]], label) for (a, label), (b, _) in pairs]
    people = [(*chance.choices(given[:800], k=2), chance.choice(surnames)) for _ in range(3000)]
    slots["<listed>"] = [(_as_listed(a, b, surname, chance), "PER") for a, b, surname in people]
    slots["<given>"] = [([name], "PER") for name in given[:1200]]
    slots["<surname>"] = [([name], "PER") for name in surnames]
    slots["<person>"] = [([name, surname], "PER") for name, _, surname in people]
    # Many a company has its founder's surname, and only the words around it tell which is meant.
    slots["<name>"] = [([name], "ORG") for name in surnames[1500:]]
    slots["<speaker>"] = [(_as_speaker(b, surname, chance), "PER") for _, b, surname in people]

    slots["<money>"] = [(_money(chance).split(), None) for _ in range(600)]
    slots["<number>"] = [(_amount(chance).split(), None) for _ in range(200)]

    sentences = own["sentences"].splitlines()
    speeches = [f"{who} {what}" for who in _SPEAKING for what in own["speech"].splitlines()]
    chat = [each for each in sentences if "PER" in each.split() and "<" not in each]
    templates = [
        *(each for each in sentences for _ in range(60 if "<" in each else 8)),
        *_TITLED * 40,
        # More of these would join a list of people at its commas.
        *_ON_FORMS * 120,
        *[each for each in sentences if each.count("<given>") > 1] * 60,
        *speeches * 16,
    ]
    yield from _filled(templates, slots, chance)
    in_small_letters: list[Filler] = [([name.lower()], "PER") for name in given]
    yield from _filled(chat * 10, slots | {"PER": in_small_letters}, chance)


def as_in_the_news(real: Corpus, folder: Path) -> Iterator[Sentence]:
    """Makes up what a news corpus would teach: Mr without a stop, a name parted at its hyphen, a
    nationality, and a body's initials."""
    chance, own = random.Random(0), lists.recent("english")
    given, surnames = (lexicons.name_list(folder, name) for name in ("first_names", "surnames"))
    slots = _names_in(real)
    slots["<surname>"] = [([name], "PER") for name in chance.sample(surnames, 600)]
    slots["<hyphenated>"] = [
        ([chance.choice(given), first, "-", chance.choice([last, last[:4].lower()])], "PER")
        for first, last in (chance.sample(surnames, 2) for _ in range(300))
    ]
    slots["<initials>"] = [
        (["".join(chance.choices("ABCCDEFIMNPRSSTU", k=chance.choice([3, 3, 4])))], "ORG")
        for _ in range(600)
    ]
    slots["<nationality>"] = [([word], "MISC") for word in own["nationalities"].split()]
    return _filled(own["news"].splitlines() * 30, slots, chance)


def with_initials(real: Corpus, folder: Path) -> list[list[str]]:
    """Gives names such as TS Eliot, T.S. Eliot and T. S. Eliot, as tokens."""
    chance, surnames = random.Random(0), _common_names(real, folder, "surnames")
    forms = cycle(["{}{} {}", "{}{} {}", "{}.{}. {}", "{}. {}. {}"])
    return [
        next(forms).format(*chance.choices("ABCDEJJJKLMPRST", k=2), surname).split()
        for surname in chance.sample(surnames, _WITH_INITIALS)
    ]


def _common_names(real: Corpus, folder: Path, file: str) -> list[str]:
    """Gives a list's most written names, but for places and the ordinary words of `real`."""
    from wordfreq import word_frequency

    names = {name.capitalize() for name in lexicons.name_list(folder, file) if name.isalpha()}
    names -= {word.capitalize() for word in real.vocabulary if word.islower()}
    names -= set(lexicons.english_places(folder)) | {word.capitalize() for word in patterns.MONTHS}
    return sorted(names, key=lambda name: (-word_frequency(name, "en"), name))[:_COMMON_NAMES]


def _ordinary_nouns(real: Corpus) -> list[str]:
    """Gives words such as "valuation", which résumés and contracts write with a capital."""
    return sorted(filter(_NOUN.fullmatch, real.vocabulary))


def _as_listed(given: str, middle: str, surname: str, chance: random.Random) -> list[str]:
    """Writes a name as a register does: OKAFOR , MARY B."""
    initial = middle[0]
    rest = [given, *chance.choice([[], [], [initial], [initial], [initial], [initial + "."]])]
    if chance.random() < 0.75:
        rest = [word.upper() for word in rest]
    return [surname.upper(), ",", *rest]


def _amount(chance: random.Random) -> str:
    numbers = chance.randint(1, 999), f"{chance.uniform(1, 99):.1f}", f"{chance.randint(1, 99)},000"
    magnitude = chance.choice(["", "million", "million", "billion", "bn", "trillion"])
    return f"{chance.choice(numbers[: 2 if magnitude else 3])} {magnitude}"


def _money(chance: random.Random) -> str:
    """Writes an amount of money as the news does. The patterns label it later."""
    signs, codes, words = (
        chance.choice(sorted(each))
        for each in (patterns.CURRENCY_SIGNS, patterns.CURRENCY_CODES, patterns.CURRENCIES)
    )
    form = chance.choice(
        ["$ {}", "$ {}", "US $ {}", f"{signs} {{}}", f"{codes} {{}}", f"{{}} {words}"]
    )
    return form.format(_amount(chance))


def _as_speaker(given: str, surname: str, chance: random.Random) -> list[str]:
    words = chance.choice([[given], [given], [surname], [given, surname]])
    return [word.upper() for word in words] if chance.random() < 0.7 else words


def _names_in(corpus: Corpus) -> dict[str, list[Filler]]:
    tokens, names = corpus.strings(), {label: list[Filler]() for label in corpus.labels}
    for start, end, label in corpus.spans.tolist():
        names[corpus.labels[label]].append((tokens[start:end], corpus.labels[label]))
    return names


def _filled(
    templates: Sequence[str], slots: Mapping[str, Sequence[Filler]], chance: random.Random
) -> Iterator[Sentence]:
    """Each slot takes its fillers in turn, so that a short list has all of its used."""
    turns = {slot: cycle(chance.sample(each, len(each))) for slot, each in slots.items()}
    for template in templates:
        words: list[str] = []
        spans = []
        for token in template.split():
            filler, label = next(turns[token]) if token in turns else ([token], None)
            if label:
                spans.append((len(words), len(words) + len(filler), label))
            words += filler
        yield Sentence(words, spans)
