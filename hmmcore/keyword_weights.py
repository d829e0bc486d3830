"""Keywords by TF-IDF.

A word model knows how often each word occurred in training, but not in how many documents. If a
word falls at random at its rate r, a document of L words holds it with probability 1 - exp(-rL):

    idf = -log(1 - exp(-rL))        weight = idf × count / number of candidate words
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from hmmcore.errors import InputError
from hmmcore.model.loading import load
from hmmcore.text.addresses import ADDRESS
from hmmcore.text.characters import fold

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model

_DOCUMENT_WORDS = 300
_UNSEEN_COUNT = 0.5
_LETTER = re.compile(r"[^\W\d_]")
_AMOUNT = re.compile(
    r"第?(?:\d[\d.,:]*+|[一二两三四五六七八九十几]++[百千万亿]?)[年月日时点分个万亿]*+"
)
# Words that say nothing of a topic, but that news of 1998 has too seldom to show it.
_STOP_WORDS = frozenset(
    """
    我们 你们 他们 她们 它们 咱们 自己 大家 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这种
    什么 怎么 怎样 为什么 哪里 如何 因为 所以 但是 可是 不过 然后 而且 并且 或者 如果 虽然 于是 因此
    以及 还是 就是 只是 不是 还有 没有 可以 可能 应该 已经 正在 非常 比较 其实 真的 觉得 知道 一些
    一下 一点 有点 很多 时候 东西 之后 之前 其中 对于 关于 通过
    about after all also an and any are as at be been before but by can could did do does for from
    had has have he her his how if in into is it its just me more most my no not of on one only or
    other our out over said she so some than that the their them then there these they this those
    to up us was we were what when which while who will with would you your
    """.split()  # noqa: SIM905
)


class Keyword(NamedTuple):
    word: str
    weight: float
    count: int  # type: ignore[assignment]


def keywords(
    text: str,
    n: int = 20,
    dictionary: "Dictionary | None" = None,
    whole_names: bool = True,
    model: "Model | None" = None,
) -> list[Keyword]:
    """The words that best tell `text` from the training text of `model`, or of `zh-words`."""
    model = model or load("zh-words")
    return rank_keywords(model.cut(text, dictionary, whole_names), model, n)


def rank_keywords(words: Iterable[str], model: "Model", n: int = 20) -> list[Keyword]:
    """The `n` weightiest of `words`, or of a `Counter`. Case, width and script don't matter."""
    if n < 1:
        raise InputError("The number of keywords must be at least 1.")
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for word, count in Counter(words).most_common():
        if _is_candidate(key := fold(word)):
            spellings.setdefault(key, word)
            counts[key] += count
    background = model.word_counts()
    background_size, size = sum(background.values()), counts.total()

    def keyword(key: str) -> Keyword:
        rate = background.get(key, _UNSEEN_COUNT) / background_size
        idf = -math.log(-math.expm1(-rate * _DOCUMENT_WORDS))
        return Keyword(spellings[key], idf * counts[key] / size, counts[key])

    return heapq.nlargest(n, map(keyword, counts), key=lambda found: found.weight)


def _is_candidate(word: str) -> bool:
    return (
        len(word) > 1
        and word not in _STOP_WORDS
        and _LETTER.search(word) is not None
        and not (_AMOUNT.fullmatch(word) or ADDRESS.match(word))
    )
