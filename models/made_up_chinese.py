"""Real clauses with one thing swapped, for what the Chinese corpora have too little of."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, pairwise, product
from pathlib import Path

from hmmcore.corpus import Corpus, Sentence
from hmmcore.model.loading import load

from . import lexicons, lists
from .amounts import typed_amounts
from .chinese_lists import addresses, brands, listed, recent_names, recent_things
from .clauses import Slot, filled, slots_in, slots_of, swapped, text_in
from .entity_corpora import ENGLISH, read_entities
from .labelling import with_names_swapped
from .made_up_people import old_stories, wordlike_people
from .sources import Corpora

Slots = Mapping[str, Sequence[Slot]]

_REAL = "news", "wikipedia", "recent news", "novels", "posts"
_REVIEWS = "reviews/shopping.csv"
_SHORT_NAME = re.compile(r"[A-Z][A-Za-z&]+( [A-Z][a-z]+)?")
_RARE_CHARACTERS = 0x3400, 0x4DB6
_REPORTS = re.compile("说|表示|称|宣布|发布|在|对|向")


def made_up_clauses(
    parts: Mapping[str, Corpus], read: Mapping[str, Corpus], corpora: Corpora
) -> Iterator[Sentence]:
    """`parts` have the model's labels, and `read` still mark works and products."""
    real, folder = slots_in(chain(*(parts[key] for key in _REAL))), corpora / "names"
    typed = slots_of(lists.recent("chinese-sentences")["sentences"].splitlines())
    works = slots_in(chain(read["things"], read["recent news"]))["MISC"]
    # The share of each kind of place for a thing is set by how many of them there are.
    things = [*typed["O"] * 50, *_reviewed(corpora), *(s for s in works if len(s[0].spans) == 1)]
    yield from _amounts(real, typed)
    yield from _listed_names(real, parts["news"], folder)
    yield from _recent_names(real, typed, corpora)
    yield from _named_after_others(real, folder)
    yield from swapped(things, recent_things() * 3, None)
    yield from old_stories(parts["novels"], folder)
    yield from wordlike_people(parts["novels"], folder)
    yield from _beside_ordinary_words(real)
    yield from _stretched_words(parts["posts"])
    yield from _latin_names(real, folder)
    yield from _unlisted_latin_names(real)
    yield from swapped(things, _things(folder), None)
    # Otherwise a character that was never seen would go to the label with the fewest examples.
    chance, rare = random.Random(0), list(map(chr, range(*_RARE_CHARACTERS)))
    runs = ("".join(chance.choices(rare, k=chance.choice([1, 1, 2, 4]))) for _ in range(2500))
    yield from swapped(things, runs, None)
    yield from _brands_with_models(things, folder)
    yield from _in_english(parts["news"], corpora)
    # Old books end a sentence with the dot that news puts inside a foreign name.
    people = random.Random(0).sample([s for s in real["PER"] if s[0].spans[0][0] == 0], 1500)
    for (before, _), (clause, _) in pairwise(people):
        text = "".join(before.tokens).rstrip("，。！？；") + "．"
        later = [(a + len(text), b + len(text), label) for a, b, label in clause.spans]
        yield Sentence(text + "".join(clause.tokens), [*before.spans, *later])


def _amounts(real: Slots, typed: Slots) -> Iterator[Sentence]:
    chance, amounts = random.Random(0), typed_amounts(100)
    for label, own in amounts.items():
        yield from swapped(real[label], own, label)
        yield from swapped(typed[label], own, label)
    for day in chance.sample(amounts["DATE"], 500):
        time = chance.choice(amounts["TIME"])
        gap = " " * (day[-1].isdigit() and time[0].isdigit())
        slot = chance.choice(chance.choice([real, typed])["DATE"])
        yield filled(slot, [(day, "DATE"), (gap, None), (time, "TIME")])
    # Who said it, and straight after, when.
    weekdays = [day for day in amounts["DATE"] if len(day) <= 3]
    for slot in chance.sample([*real["PER"], *real["ORG"]], 8000):
        text, (start, end, name) = "".join(slot[0].tokens), slot[0].spans[slot[1]]
        if _REPORTS.match(text, end):
            yield filled(slot, [(text[start:end], name), (chance.choice(weekdays), "DATE")])
    goods = lists.recent("chinese-sentences")["goods"].split()
    counts = product(
        ["1", "2", "3", "5", "10", "20", *"一两三五半"], ["吨", "斤", "公斤", "升", "克"]
    )
    bought = slots_of(f"买{{QUANTITY}}{each}" for each in goods)["QUANTITY"]
    yield from swapped(bought, [*map("".join, counts)] * 2, "QUANTITY")
    # Without its unit, a number is no amount.
    numbers = [re.sub(r"[^\d.万亿]", "", amount) for amount in amounts["MONEY"][::3]]
    yield from swapped([*real["MONEY"], *list(typed["MONEY"]) * 30], filter(None, numbers), None)


def _listed_names(real: Slots, news: Corpus, folder: Path) -> Iterator[Sentence]:
    """The corpora hold few of the lexicon's bodies, so they would not teach how far to trust it."""
    alone = [slot for slot in slots_in(news)["ORG"] if len(slot[0].spans) == 1]
    bodies = [n.chinese for n in lexicons.proper_names(folder) if n.label == "ORG"]
    common = lexicons.common_words()
    yield from swapped(alone, [n for n in bodies if len(n) > 1 and n not in common] * 2, "ORG")


def _named_after_others(real: Slots, folder: Path) -> Iterator[Sentence]:
    """Yields bodies such as a county's government, whose names start with a shorter name."""
    choose, proper = random.Random(0).choice, lexicons.proper_names(folder)
    places = [name for name in proper if name.label == "LOC"]
    countries = set(lexicons.column(folder / "countries.csv", "Name"))
    owners = {
        "of_region": [n.chinese for n in places if re.fullmatch(".{2,3}[省市县区]", n.chinese)],
        "of_country": [n.chinese for n in places if n.english in countries],
        "of_university": [n.chinese for n in proper if re.fullmatch(".{2,}大学", n.chinese)],
        "of_bank": [n.chinese for n in proper if re.fullmatch(".{2,}银行", n.chinese)],
    }
    for kind, endings in listed("chinese-sentences", "bodies").items():
        yield from swapped(real["ORG"], (choose(owners[kind]) + e for e in endings * 20), "ORG")


def _beside_ordinary_words(real: Slots) -> Iterator[Sentence]:
    """Yields names that touch a title or a noun, and kinds of company, which are no names."""
    chance, tags = random.Random(0), lexicons.jieba_tags()
    titles = [word for word in addresses() if len(word) == 2]
    for slot in chance.choices(real["PER"], k=4000):
        yield filled(slot, [(chance.choice(titles), None), (text_in(slot), "PER")])
    nouns = [w for w in lexicons.frequent_words() if tags.get(w) in ("n", "vn") and len(w) > 1]
    for label in "ORG", "LOC":
        for slot in chance.choices(real[label], k=4000):
            yield filled(slot, [(text_in(slot), label), (chance.choice(nouns), None)])
    some = "", "", "", "一家", "多家", "某些", "外国", "大型"
    kinds = product(some, listed("legal", "parts")["trade"], ("公司", "公司", "企业", "行业"))
    yield from swapped(real["ORG"], map("".join, kinds), None)


def _stretched_words(posts: Corpus) -> Iterator[Sentence]:
    """Yields bits of chat in which a character is typed several times, as in 好好好吃."""
    chance = random.Random(0)
    plain = ["".join(post.tokens) for post in posts if not post.spans]
    for text in chance.choices(plain, k=3000):
        at = chance.randrange(len(text))
        yield Sentence(text[:at][-4:] + text[at] * chance.choice([2, 2, 3]) + text[at : at + 5], [])


def _recent_names(real: Slots, typed: Slots, corpora: Corpora) -> Iterator[Sentence]:
    """Yields the names of `recent/` and a sample of the brands, in clauses and as a search."""
    for label, names in recent_names().items():
        yield from swapped(real[label], names * 2, label)
        yield from swapped(typed.get(label) or real[label], names, label)
        yield from (Sentence(name, [(0, len(name), label)]) for name in names)
    wordlike = lists.recent("chinese-sentences")["wordlike_companies"].split()
    yield from swapped(typed["ORG"], wordlike * 25, "ORG")
    sample = random.Random(0).sample(brands(corpora), 8000)
    yield from swapped(real["ORG"], sample[:700], "ORG")
    yield from swapped(typed["ORG"], sample[700:5000], "ORG")
    yield from (Sentence(name, [(0, len(name), "ORG")]) for name in sample[5000:])
    # A brand of two characters is the easiest to take for a person.
    shortest = [name for name in brands(corpora) if len(name) == 2]
    yield from swapped(typed["ORG"], random.Random(0).sample(shortest, 1500), "ORG")
    # A listed company goes by two characters of its own and two for its trade.
    endings = lists.recent("chinese-sentences")["company_endings"].split()
    short = [name[:2] + ending for name, ending in zip(sample[:2400], cycle(endings))]
    yield from swapped(typed["ORG"], short[:2000], "ORG")
    yield from swapped(real["ORG"], short[2000:], "ORG")


def _unlisted_latin_names(real: Slots) -> Iterator[Sentence]:
    """Yields the corpora's names in Latin letters, shuffled so that no lexicon knows them."""
    chance = random.Random(0)
    for label in lists.NAMES:
        names = sorted(filter(str.isascii, set(map(text_in, real[label])))) * 3
        shuffled = (name[0] + "".join(chance.sample(name[1:], len(name) - 1)) for name in names)
        yield from swapped(real[label], shuffled, label)


def _latin_names(real: Slots, folder: Path) -> Iterator[Sentence]:
    chance, proper = random.Random(0), lexicons.proper_names(folder)
    glossed = {
        label: [n.english for n in proper if n.label == label and _SHORT_NAME.fullmatch(n.english)]
        for label in lists.NAMES
    }
    first_names = chance.sample(lexicons.name_list(folder, "first_names"), 900)
    surnames = chance.sample(lexicons.name_list(folder, "surnames"), 300)
    surnames += chance.sample([name.split()[0] for name in glossed["PER"]], 300)
    full = [f"{a} {b}" for a, b in zip(first_names, surnames, strict=False)]
    companies = [short for short, _ in lexicons.companies(folder) if _SHORT_NAME.fullmatch(short)]
    names = {
        "PER": full + first_names[len(full) :] + chance.sample(glossed["PER"], 200),
        "LOC": chance.sample(glossed["LOC"], 300),
        "ORG": chance.sample(companies, 300) + glossed["ORG"],
    }
    for label, own in names.items():
        yield from swapped(real[label], own, label)


def _brands_with_models(things: Sequence[Slot], folder: Path) -> Iterator[Sentence]:
    chance, words = random.Random(0), lexicons.computing_terms(folder)
    for name in lexicons.proper_names(folder):
        if name.label == "ORG" and len(name.chinese) in (2, 3):
            model = chance.choice(words).capitalize() + chance.choice(["", " 7", "20", " Pro"])
            yield filled(chance.choice(things), [(name.chinese, "ORG"), (model, None)])


def _in_english(chinese: Corpus, corpora: Corpora) -> Iterator[Sentence]:
    """Chinese names among English words, which are not names for being in Latin letters."""
    names = lists.names_in(chinese, 600)
    english = read_entities(
        corpora / next(filter(corpora.allows, (ENGLISH["news"], ENGLISH["web"])))
    )
    for words, [(name, _, label)], _ in with_names_swapped(english, names):
        start = len(" ".join([*words[:name], ""]))
        yield Sentence(" ".join(words), [(start, start + len(words[name]), label)])


def _things(folder: Path) -> list[str]:
    """Terms, and first those whose characters would otherwise suggest a name."""
    people = (n.chinese for n in lexicons.proper_names(folder) if n.label == "PER")
    foreign = Counter(chain.from_iterable(name for name in people if len(name) > 3))
    sounds = {character for character, _ in foreign.most_common(250)}
    proper = {name.chinese for name in lexicons.proper_names(folder)}
    terms = [word for field in ("medicine", "food") for word in lexicons.thuocl(folder, field)]
    borrowed = [
        word
        for word in sorted({*terms, *lexicons.common_words()} - proper)
        if len(word) > 2 and sum(character in sounds for character in word) >= 0.6 * len(word)
    ]
    short, chance = [term for term in terms if 2 < len(term) <= 5], random.Random(0)
    latin = lexicons.computing_terms(folder)
    latin += [term.capitalize() for term in latin[::3]] + [term.upper() for term in latin[1::6]]
    # Most dishes and drugs are on no list, so halves of listed ones make up some that are not.
    long = [term for term in short if len(term) > 3]
    unlisted = [chance.choice(long)[:2] + chance.choice(long)[-2:] for _ in range(5000)]
    drugs = [name for name in listed("chinese", "things")["drugs"] if len(name) > 3]
    unlisted += [chance.choice(drugs)[:2] + chance.choice(drugs)[-2:] for _ in range(1200)]
    return borrowed * 3 + chance.sample(short, 3000) + unlisted + latin


def _reviewed(corpora: Corpora) -> Iterable[Slot]:
    """Short clauses of shopping reviews whose only unusual word is a food or a medicine."""
    if not corpora.allows(_REVIEWS):
        return
    folder, cut = corpora / "names", load("zh-words").cut
    terms = {word for field in ("medicine", "food") for word in lexicons.thuocl(folder, field)}
    plain = lexicons.common_words() - {name.chinese for name in lexicons.proper_names(folder)}
    reviews = "，".join(lexicons.column(corpora / _REVIEWS, "review"))
    for clause in dict.fromkeys(re.findall(r"(?<=[，。！])[一-鿿]{6,14}[，。！]", reviews)):
        words = cut(clause[:-1])
        found = [word for word in words if word in terms and len(word) > 1]
        if len(found) == 1 and all(w in plain or len(w) == 1 or w in found for w in words):
            start = clause.index(found[0])
            yield Sentence(clause, [(start, start + len(found[0]), "O")]), 0
