"""TextRank: PageRank over words, linked as often as they occur near each other.

rank(w) = 1 - d + d × Σ over links (v, w) of rank(v) / links(v)
"""

from collections.abc import Sequence

import numpy as np

_DAMPING = 0.85
_MOST_ROUNDS, _SETTLED = 100, 1e-4


def text_rank(words: Sequence[str | None], span: int) -> dict[str, float]:
    """Ranks words, the best at 1. None holds the place of a word that is no candidate."""
    numbers: dict[str, int] = {}
    nodes = np.array([numbers.setdefault(w, len(numbers)) if w else -1 for w in words], np.int64)
    near = np.hstack([[nodes[:-gap], nodes[gap:]] for gap in range(1, max(span, 2))])
    near = near[:, (near >= 0).all(axis=0)]
    if not near.size:
        return {}
    sources, targets = np.hstack([near, near[::-1]])
    links = np.bincount(sources, minlength=len(numbers))
    shares = _DAMPING / links[sources]
    ranks: np.ndarray = np.ones(len(numbers))
    for _ in range(_MOST_ROUNDS):
        before = ranks
        ranks = 1 - _DAMPING + np.bincount(targets, ranks[sources] * shares, len(numbers))
        if np.abs(ranks - before).max() < _SETTLED:
            break
    floor = ranks[links > 0].min() / 10  # jieba's scale.
    scaled = ((ranks - floor) / (ranks.max() - floor)).tolist()
    return {word: scaled[number] for word, number in numbers.items() if links[number]}
