"""A text with marks at character offsets becomes tokens, with spans that count those tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hmmcore.corpus.data import Sentence
from hmmcore.tasks import Language, Task
from hmmcore.text.english import tokenize

Mark = tuple[int, int, str | None]
"""A mark is (start, end, label). A word has no label."""
Place = tuple[int, int]


def sentence_of(text: str, marks: Sequence[Mark], task: Task, language: Language) -> Sentence:
    """Cuts a text into a corpus's tokens: its tagged words, Chinese characters or English words."""
    if task == "tags":
        places = [mark[:2] for mark in marks]
    elif language == "zh":
        places = characters_of(text)
    else:
        places = parted_at(tokenize(text), (edge for mark in marks for edge in mark[:2]))
    starts = [start for start, _ in places]
    spans = [(bisect_left(starts, a), bisect_left(starts, b), label) for a, b, label in marks]
    return Sentence([text[a:b] for a, b in places], [span for span in spans if span[0] < span[1]])


def characters_of(text: str) -> list[Place]:
    return [(at, at + 1) for at, character in enumerate(text) if not character.isspace()]


def parted_at(tokens: Iterable[Sequence[int]], edges: Iterable[int]) -> list[Place]:
    """Cuts each token at the `edges` inside it, since a mark may end in the middle of one."""
    cuts, places = sorted(set(edges)), list[Place]()
    for start, end in tokens:
        places += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    return places
