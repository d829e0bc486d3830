"""The recipe of `zh-words`.

It counts People's Daily, each word of the lexicon in a few made-up phrases, raw text of many kinds
as `teaching` cuts it, Cantonese, Classical Chinese and the names of brands.
"""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from hmmcore.corpus import Corpus, Sentence, read_corpus
from hmmcore.model import Model
from hmmcore.model.file import Description
from hmmcore.model.loading import assemble
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.scoring.counts import TrigramCounts, add_counts
from hmmcore.training.calibration import fit_temperature

from .cantonese import cut_cantonese
from .chinese_lists import brands, recent_tags
from .classical_corpora import treebank_words
from .entity_corpora import tagged_text
from .lexicons import column
from .made_up_documents import documents
from .sources import Corpora
from .spaced_text import SURNAME_END, counted, with_whole_names
from .teaching import RawText, labelled
from .word_lexicon import MANY_SOURCES, Entry, chances_of_being_whole, is_word, read_entries

ENTITY_CORPORA = (
    "novels/train.txt",
    "cluener/train.jsonl",
    "weibo/train.txt",
    "gsd/simplified_train.iob2",
    "multiconer/zh_train.conll",
)
PLAIN_TEXTS = "domains/patents_raw.txt", "reviews/shopping.csv"
_DOCUMENTS = 9000
_HELD_OUT_PARAGRAPHS, _OFF_THE_NEWS = 300, 30
_RARE, _FEWEST_PLACES, _MOST_PHRASES = 5, 50, 8
_FEWEST_SIGHTINGS = 3
# Occurrences in a million words, for a name or a thing of `recent/`.
_RECENT_RATE = 10
_COMMON_RATE = 0.5


def zh_words(corpora: Corpora) -> Model:
    tagged = tagged_text(corpora)
    daily = with_whole_names(tagged).splitlines()
    lines = [line.replace(SURNAME_END, "").split() for line in daily]
    before_given_names = Counter(re.findall(rf"(\S+){SURNAME_END}", "\n".join(daily)))
    surnames = {surname for surname, times in before_given_names.items() if times > 1}
    seen = Counter(word for line in lines for word in line)

    entries = read_entries(corpora / "names")
    chances = chances_of_being_whole(entries, lines, tagged)
    listed = {w: entries[w] for w, chance in chances.items() if is_word(w, entries[w], chance)}
    rates = Counter({w: entry.rate * chances.get(w, 1) ** 2 / 2 for w, entry in entries.items()})
    for word, tag in recent_tags().items():
        listed[word] = Entry(_RECENT_RATE, tag, frozenset(["recent"]))
        rates[word] = max(rates[word], _RECENT_RATE)
    size = seen.total()
    rates.update({word: 0.5e6 * times / size for word, times in seen.items()})

    parts = [
        counted("\n".join(daily[:-_HELD_OUT_PARAGRAPHS])),
        counted("\n".join(_phrases(tagged, listed, seen, surnames))),
    ]
    teacher = _word_model(add_counts(parts))

    def taught(raw: Iterator[RawText]) -> TrigramCounts:
        return counted("\n".join(labelled(each, teacher, rates, surnames) for each in raw))

    classical = (" ".join(word for word, _ in words) for words in treebank_words(corpora))
    raw = [
        taught(_entity_texts(corpora)),
        _repeated(taught(_plain_texts(corpora))),
        taught(_document_texts(corpora)),
        counted(cut_cantonese(corpora)),
        _repeated(counted("\n".join(classical))),
        counted("\n".join(_brands_to_learn(corpora, teacher, rates))),
    ]
    sightings = sum((Counter(part.lists["words"]) for part in raw), Counter[str]())
    words = Counter({w: n for w, n in sightings.items() if n >= _FEWEST_SIGHTINGS or w in listed})
    words += seen + Counter({word: math.ceil(entry.rate) for word, entry in listed.items()})

    kept = add_counts(parts + raw)
    # Some of it is off the news and cut to another standard, as users' text will be.
    wikipedia = read_corpus(corpora / "gsd/simplified_train.iob2", task="entities")
    held = lines[-_HELD_OUT_PARAGRAPHS:] + [list(wikipedia[k].tokens) for k in range(_OFF_THE_NEWS)]
    temperature = fit_temperature(_word_model(kept), [_corpus_of(held)])
    counts = add_counts([kept, counted("\n".join(daily[-_HELD_OUT_PARAGRAPHS:]))])
    return _word_model(replace(counts, lists={"words": dict(sorted(words.items()))}), temperature)


def _word_model(counts: TrigramCounts, temperature: float = 1.0) -> Model:
    description = Description("", "words", "context", "zh", (), "BMES", temperature)
    scorers = assemble(description, lambda: counts).scorers
    # With all its look-ups, since speed does not matter here.
    reader = WordReader(replace(scorers, family=scorers.family._replace(most_keys=None)))
    return Model("", "BMES", temperature, reader)


def _phrases(
    tagged: Corpus, listed: Mapping[str, Entry], seen: Counter[str], surnames: Collection[str]
) -> Iterator[str]:
    """Each word between the neighbours of rare words with its part of speech; more if frequent."""
    tokens, choose, places = tagged.strings(), random.Random(0).choice, defaultdict(list)
    for t, label in enumerate(tagged.spans[1:-1, 2].tolist(), 1):
        tag = tagged.labels[label]
        if len(tokens[t]) > 2 if tag == "nr" else len(tokens[t]) > 1 and seen[tokens[t]] <= _RARE:
            places[tag].append(t)
    anywhere = [t for each in places.values() for t in each]
    for word, (rate, tag, sources) in listed.items():
        times = round(1 + math.log(10 * rate, 4)) + (len(sources) >= MANY_SOURCES)
        forms = [word] * (min(times, _MOST_PHRASES) - seen[word])
        is_name = tag == "nr" and (
            "people" in sources or sources <= {"jieba", "wordfreq", "recent"}
        )
        if is_name and len(word) <= 3 and word[0] in surnames:
            name = word[0] + SURNAME_END + word[1:]
            # A given name may also stop after its first character.
            forms = [name] * len(forms) + [name[:-1]] * (len(word) == 3 and word[:2] not in listed)
        for form in forms:
            t = choose(places[tag] if len(places[tag]) > _FEWEST_PLACES else anywhere)
            yield f"{tokens[t - 1]} {form} {tokens[t + 1]}"


def _brands_to_learn(corpora: Corpora, model: Model, rates: Mapping[str, float]) -> Iterator[str]:
    """Yields the brands that the model would cut up, but not a name with a word such as 商贸.

    All of them would crowd ordinary words out of the model's table. Those that start with a common
    word are left out too, since they would teach that the word goes on into whatever follows it.
    """
    for brand in brands(corpora):
        ends = [brand[:2], brand[-2:]] if len(brand) > 3 else [brand[:2]]
        has_word = any(rates.get(end, 0) >= _COMMON_RATE for end in ends)
        if len(brand) in (3, 4) and not has_word and len(model.cut(brand)) > 1:
            yield brand


def _entity_texts(corpora: Corpora) -> Iterator[RawText]:
    for file in filter(corpora.allows, ENTITY_CORPORA):
        yield _with_people(read_corpus(corpora / file, task="entities").by_characters())


def _document_texts(corpora: Corpora) -> Iterator[RawText]:
    raw = _with_people(Corpus.from_sentences("entities", documents(corpora, _DOCUMENTS)))
    yield raw._replace(words=raw.people)


def _with_people(corpus: Corpus) -> RawText:
    is_person = np.isin(corpus.labels, ["PER", "name"])[corpus.spans[:, 2]]
    people = corpus.spans[is_person, :2]
    line_breaks_before = corpus.bounds[1:].searchsorted(people[:, :1], "right")
    text = "\n".join("".join(sentence.tokens) for sentence in corpus)
    return RawText(text, (people + line_breaks_before).tolist())


def _plain_texts(corpora: Corpora) -> Iterator[RawText]:
    for file in filter(corpora.allows, PLAIN_TEXTS):
        if file.endswith(".csv"):
            text = "\n".join(column(corpora / file, "review"))
        else:
            text = (corpora / file).read_text("utf-8-sig")
        yield RawText(text.expandtabs(1), [])


def _repeated(counts: TrigramCounts) -> TrigramCounts:
    """Once each. The rest would swell the model, and more would harden the teacher's mistakes."""
    trigrams = counts.trigrams[:, counts.times > 1]
    return replace(counts, trigrams=trigrams, times=np.ones(trigrams.shape[1], np.int64))


def _corpus_of(lines: list[list[str]]) -> Corpus:
    def sentence(words: list[str]) -> Sentence:
        ends = np.cumsum([len(word) for word in words]).tolist()
        spans = [(end - len(word), end, None) for word, end in zip(words, ends, strict=True)]
        return Sentence("".join(words), spans)

    return Corpus.from_sentences("words", map(sentence, lines))
