"""Whether a corpus keeps personal names whole, or cuts off the surname."""

from itertools import accumulate

from hmmcore.corpus import Corpus
from hmmcore.model import Model

_SAMPLED_SENTENCES = 500


def keeps_names_whole(corpus: Corpus, words: Model) -> bool:
    """For words or tags, by the cuts that `words` makes only when it splits names."""
    votes = 0
    for number in range(0, len(corpus), len(corpus) // _SAMPLED_SENTENCES + 1):
        tokens, spans, _ = corpus[number]
        text, ends = "".join(tokens), list(accumulate(map(len, tokens)))
        cuts = {ends[end - 1] for _, end, _ in spans}
        whole, split = (
            set(accumulate(map(len, words.cut(text, whole_names=each)))) for each in (True, False)
        )
        votes += sum(-1 if gap in cuts else 1 for gap in split - whole)
    return votes >= 0
