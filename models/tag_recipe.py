"""The recipe of `zh-pos`."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from hmmcore.corpus import Corpus, Sentence
from hmmcore.model import Model
from hmmcore.training import train

from .cantonese import tagged_clauses
from .chinese_lists import recent_tags
from .entity_corpora import tagged_text
from .sources import Corpora
from .spaced_text import SURNAME_END, with_whole_names


def zh_pos(corpora: Corpora, tagged: Corpus | None = None) -> Model:
    """Trains on `tagged`, or on all the tagged text, with whole names, new words and Cantonese."""
    tagged = tagged or tagged_text(corpora)
    cantonese = tagged_clauses(corpora, train(tagged))
    added = [*_whole_names(tagged), *_recent_words(tagged), *cantonese]
    base = train(Corpus.from_sentences("tags", added), kind="textbook")
    return replace(train(tagged, base=base, weights=[1]), whole_names=True)


def _whole_names(tagged: Corpus) -> Iterator[Sentence]:
    """Yields each split name as one word between its neighbours, as the model reads both ways."""
    for sentence, line in zip(tagged, with_whole_names(tagged).splitlines(), strict=True):
        words, labels = line.split(" "), [label for _, _, label in sentence.spans]
        for t, word in enumerate(words):
            if SURNAME_END in word:
                near = slice(max(t - 1, 0), t + 2)
                del labels[t]
                yield _phrase([each.replace(SURNAME_END, "") for each in words[near]], labels[near])


def _recent_words(tagged: Corpus) -> Iterator[Sentence]:
    """Yields each word of `recent/` twice, between the neighbours of a word with its tag."""
    words, tags = tagged.strings(), [tagged.labels[tag] for tag in tagged.spans[:, 2].tolist()]
    places, choose = defaultdict(list), random.Random(0).choice
    for t, tag in enumerate(tags[1:-1], 1):
        places[tag].append(t)
    for word, tag in [*recent_tags().items()] * 2:
        t = choose(places[tag])
        yield _phrase([words[t - 1], word, words[t + 1]], [*tags[t - 1 : t + 2]])


def _phrase(words: list[str], tags: list[str | None]) -> Sentence:
    return Sentence(words, [(t, t + 1, tag) for t, tag in enumerate(tags)])
