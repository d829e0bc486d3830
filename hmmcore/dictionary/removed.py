"""An entry with a frequency of 0 removes that one word, and no longer word that holds it."""

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary.findings import Finder
from hmmcore.native.compiled import kernel
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.word_costs import spelling_cost
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.gaps import CUT, JOIN, Gaps
from hmmcore.text.tokens import Offsets, Tokens


def cut_removed(
    removed: Finder, costs: HashTable, codes: Codes, starts: NDArray[np.bool_], gaps: Gaps
) -> bool:
    """Writes a cut into each of the words at `starts` that is removed. True if there was one."""
    edges = np.flatnonzero(starts)
    words = Tokens(codes, np.column_stack([edges[:-1], edges[1:]]), np.arange(len(edges)))
    unwanted = words.offsets[removed.occurrences(words)[:, 0]]
    return bool(len(unwanted)) and _cut_each(costs, character_table(), codes, unwanted, gaps)


@kernel
def _cut_each(costs: HashTable, table: Codes, codes: Codes, words: Offsets, gaps: Gaps) -> bool:
    """Cuts each word where its halves are commonest, unless it is Latin or pinned."""
    any_cut = False
    for row in range(len(words)):
        start, end = words[row, 0], words[row, 1]
        best, least = 0, 1e30
        for gap in range(start + 1, end):
            cost = spelling_cost(costs, table, codes, start, gap)
            cost += spelling_cost(costs, table, codes, gap, end)
            if cost < least and gaps[gap] != JOIN and gaps[gap] != CUT:
                best, least = gap, cost
        if best:
            gaps[best], any_cut = CUT, True
    return any_cut
