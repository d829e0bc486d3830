"""Turns an entry's frequency into its cost among the entries, and its strength as evidence."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hmmcore.dictionary import trie
from hmmcore.dictionary.entries import Entries
from hmmcore.dictionary.matching import COSTS_PER_NAT, OF_A_LIST
from hmmcore.inference.lattice import Floats
from hmmcore.text.gaps import Gaps

# The log-odds that a weighed entry adds at its gaps. A term of a list can outweigh the model's
# surest cut, as it first gives way to any surer word. A general lexicon, known by its many single
# characters, has a word standard of its own, so it only tips close calls.
_OF_A_TERM, _CLOSE_CALL = 40.0, 2.0
_CHARACTERS_OF_A_LEXICON = 1000
# Beside the model's own words, a frequency is a count in as many words as jieba's lexicon has.
_LEAST_TOTAL = 60_000_000


def in_a_lexicon(entries: Entries, list_ends: list[int]) -> NDArray[np.bool_]:
    """Tells for each entry whether the list that it came in is a general lexicon."""
    characters = np.fromiter(map(len, entries.words), np.int64) == 1
    characters &= np.array(entries.frequencies) > 0
    counts = [characters[start:end].sum() for start, end in pairwise([0, *list_ends])]
    return np.repeat(np.array(counts) >= _CHARACTERS_OF_A_LEXICON, np.diff([0, *list_ends]))


def add_costs(
    slots: trie.Slots, nodes: trie.Integers, frequencies: Floats, general: NDArray[np.bool_]
) -> tuple[Gaps, float]:
    """Gives each entry with a frequency the negative log of its share.

    Returns the last two parts of a `Matcher`.
    """
    weighed = frequencies > 0
    listed = nodes[weighed & ~general]
    nodes, repeats = np.unique(nodes[weighed], return_inverse=True)
    if not len(nodes):
        return np.empty(0, np.float32), -math.inf
    greatest = np.zeros(len(nodes))
    np.maximum.at(greatest, repeats, frequencies[weighed].clip(1e-30, 1e30))
    nats = np.log(greatest.sum() / greatest)
    costs = np.minimum(nats * COSTS_PER_NAT, trie.MAX_COST - COSTS_PER_NAT).astype(np.int64)
    slots[nodes] |= trie.WEIGHED | (costs & ~OF_A_LIST) << trie.COST_SHIFT
    slots[listed] |= OF_A_LIST << trie.COST_SHIFT
    # A character in no entry costs a little more than the rarest entry does.
    each = np.arange(costs.max() + COSTS_PER_NAT + 1)
    strengths = np.where(each & OF_A_LIST, _OF_A_TERM, _CLOSE_CALL)
    least_cost = math.log(max(_LEAST_TOTAL / greatest.sum(), 1)) if len(listed) else -math.inf
    return strengths.astype(np.float32), least_cost
