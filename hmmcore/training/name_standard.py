"""A corpus either keeps personal names whole or cuts off the surname. This finds out which."""

from itertools import accumulate

from hmmcore.corpus import Corpus
from hmmcore.model import Model
from hmmcore.scoring.surnames import flags_surnames

_SAMPLED_SENTENCES = 500
FEWEST_NAMES = 5
"""Fewer cut names must not change a base's standard. They may be no names: 这事归|李|管."""


def cuts_surnames(corpus: Corpus, words: Model, fewest: int = FEWEST_NAMES) -> bool:
    """Says whether a corpus of words or tags cuts most of the names that `words` finds."""
    if not words.card and not flags_surnames(words.scorers.read_counts()):
        return False
    is_cut: dict[str, bool] = {}
    for number in range(0, len(corpus), len(corpus) // _SAMPLED_SENTENCES + 1):
        tokens, spans, _ = corpus[number]
        text, ends = "".join(tokens), list(accumulate(map(len, tokens)))
        cuts = {ends[end - 1] for _, end, _ in spans}
        whole, split = (
            set(accumulate(map(len, words.cut(text, whole_names=each)))) for each in (True, False)
        )
        is_cut |= {text[gap - 1 : gap + 1]: gap in cuts for gap in split - whole}
    return sum(is_cut.values()) >= max(fewest, len(is_cut) / 2)
