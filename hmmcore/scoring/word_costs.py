"""How rare each word was in a word model's training: its cost is −log of its share, in nats."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP, empty
from hmmcore.native.compiled import inlined, kernel
from hmmcore.scoring.hashing import HashTable, Keys, find, group, mix
from hmmcore.text.characters import Codes, character_table, folded
from hmmcore.text.tokens import Offsets, Tokens

UNKNOWN = 99.0
LONGEST_WORD = 4
"""The length of the longest words that `spelling_cost` uses."""

_STEPS_A_NAT = 256
_UNKNOWN_CHARACTER = 16.0


def keys_of(words: list[str]) -> Keys:
    """Returns the `word_key` of each word."""
    codes, offsets, _ = Tokens.of_strings(words)
    return _keys(character_table(), codes, offsets)


def index_costs(counts: Mapping[str, int]) -> HashTable:
    keys = keys_of(list(counts))
    numbers, firsts = group(keys)
    times = np.bincount(numbers, np.fromiter(counts.values(), float).clip(min=0.5))
    return HashTable.of(
        keys[firsts], 1 + (_STEPS_A_NAT * np.log(times.sum() / times)).astype(np.int64)
    )


@cache
def no_costs() -> HashTable:
    """Returns a table of costs that knows no word."""
    return HashTable(np.zeros(1, np.uint32), np.zeros((1, 2), np.int64))


@kernel
def costs_of(costs: HashTable, table: Codes, codes: Codes, offsets: Offsets) -> Floats:
    """Returns two rows for some (start, end): the `word_cost` and the `spelling_cost` of each."""
    found = empty(HEAP, (2, len(offsets)), np.float64)
    for row in range(len(offsets)):
        found[0, row] = word_cost(costs, table, codes, offsets[row, 0], offsets[row, 1])
        found[1, row] = spelling_cost(costs, table, codes, offsets[row, 0], offsets[row, 1])
    return found


@inlined
def word_cost(costs: HashTable, table: Codes, codes: Codes, start: int, end: int) -> float:
    steps = find(costs, word_key(table, codes, start, end))
    return steps / _STEPS_A_NAT if steps else UNKNOWN


@inlined
def spelling_cost(costs: HashTable, table: Codes, codes: Codes, start: int, end: int) -> float:
    """Returns the least cost of writing `codes[start:end]` in known words and lone characters."""
    # The cost up to here, and up to each of the three places before.
    here, one_back, two_back, three_back = 0.0, 0.0, 0.0, 0.0
    for at in range(start + 1, end + 1):
        best = here + min(word_cost(costs, table, codes, at - 1, at), _UNKNOWN_CHARACTER)
        for length in range(2, min(LONGEST_WORD, at - start) + 1):
            before = one_back if length == 2 else two_back if length == 3 else three_back
            best = min(best, before + word_cost(costs, table, codes, at - length, at))
        here, one_back, two_back, three_back = best, here, one_back, two_back
    return here


@inlined
def word_key(table: Codes, codes: Codes, start: int, end: int) -> int:
    """Hashes the folded characters of `codes[start:end]`. The hash is never 0."""
    key = mix(0, 0)
    for at in range(start, end):
        key = mix(key, folded(table, codes[at]))
    return key


@kernel
def _keys(table: Codes, codes: Codes, offsets: Offsets) -> Keys:
    keys = empty(HEAP, len(offsets), np.int64)
    for row in range(len(offsets)):
        keys[row] = word_key(table, codes, offsets[row, 0], offsets[row, 1])
    return keys
