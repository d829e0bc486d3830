"""Which Chinese characters training saw just before and just after the entities of each label."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.tags import BEGIN, END, SINGLE, has_place, label_of
from hmmcore.text.characters import HAN, Codes, codes_of, folded_codes, kinds

_PSEUDO_COUNT = 200


class NeighbourRatios(NamedTuple):
    symbols: Codes
    """The folded characters that training saw, sorted."""
    ratios: NDArray[np.float32]
    """[before or after, label, symbol]: how many times likelier it is there than anywhere. One
    more column, of ones, is for any other symbol."""

    def columns(self, symbols: Codes) -> NDArray[np.int64]:
        at = self.symbols.searchsorted(symbols)
        return np.where(self.symbols.take(at, mode="clip") == symbols, at, -1)


def chinese_symbols(codes: Codes) -> Codes:
    """Folds each Chinese character, and gives 0 for any other."""
    return folded_codes(codes) * (kinds(codes) == HAN)


def count_neighbours(counts: TrigramCounts) -> NeighbourRatios:
    initials = codes_of("".join(token[:1] or " " for token in counts.vocabulary))
    symbols, numbers = np.unique(chinese_symbols(initials), return_inverse=True)
    numbers, tags = numbers[counts.items[:, 0]], counts.items[:, 2]
    times = np.bincount(numbers, counts.item_times(), len(symbols)) + 1
    anywhere = times / times.sum()
    ratios = np.ones((2, len(counts.labels), len(symbols) + 1), np.float32)
    earlier, later = counts.trigrams[1:]
    for side, (own, beside, edge) in enumerate([(later, earlier, BEGIN), (earlier, later, END)]):
        wanted = has_place(tags, edge, SINGLE)[own]
        seen = np.zeros((len(counts.labels), len(symbols)))
        np.add.at(
            seen, (label_of(tags[own[wanted]]), numbers[beside[wanted]]), counts.times[wanted]
        )
        totals = seen.sum(axis=1, keepdims=True)
        ratios[side, :, :-1] = (seen / anywhere + _PSEUDO_COUNT) / (totals + _PSEUDO_COUNT)
    return NeighbourRatios(symbols, ratios)
