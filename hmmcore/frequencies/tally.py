"""The one loop under counts and keywords: it filters words, counts them folded, and ranks them.

A word's *spelling* is the hash of its characters, and its *key* that of the folded ones.
"""

import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.native.arena import Arena, empty, full, shared_arena
from hmmcore.native.binding import Fixed, Unpacked, bound, contents
from hmmcore.native.compiled import allocating, holding_gil, inlined
from hmmcore.native.objects import list_weighted
from hmmcore.native.strings import read_codes, read_offsets
from hmmcore.scoring.hashing import HashTable, Keys, find, mix
from hmmcore.scoring.word_costs import keys_of, word_key
from hmmcore.text.characters import Codes, character_table, codes_of, folded

# Traits of a folded character. A word has those of any of its characters.
VISIBLE, ALPHANUMERIC, LETTER, _OPENS_AMOUNT, _NOT_IN_AMOUNT = 1, 2, 4, 8, 16
_NUMERALS, _UNITS = "-+第一二两三四五六七八九十几", ".,:百千万亿年月日时点分个元"
_TRAITS_KNOWN = 0x40000
_AT, _SLASH, _DOT, _W = map(ord, "@/.w")
_ALL = sys.maxsize
_ONCE_EACH = np.empty(0, np.int64)


class Keyword(NamedTuple):
    word: str
    weight: float
    count: int  # type: ignore[assignment]


class Weights(NamedTuple):
    """What one occurrence of a word weighs."""

    places: HashTable
    """This table gives the place of each key's weight. Place 0 is that of any other word."""
    amounts: NDArray[np.float64]

    @classmethod
    def of(cls, keys: Keys, weights: NDArray[np.float64], other: float) -> "Weights":
        values, places = np.unique(weights, return_inverse=True)
        return cls(HashTable.of(keys, places + 1), np.append(other, values))


class Rules(NamedTuple):
    stop_words: HashTable
    shortest: int
    longest: int
    trait: int
    """A word must have this trait. With LETTER, amounts and addresses are left out too."""

    @classmethod
    def of(
        cls, stop_words: Collection[str], shortest: int, longest: int | None, trait: int
    ) -> "Rules":
        keys = np.unique(keys_of(list(stop_words)))
        limits = min(shortest, _ALL), min(longest or _ALL, _ALL)
        return cls(HashTable.of(keys, np.ones_like(keys)), *limits, trait)


class Tally:
    def __init__(self, rules: Rules, weights: Weights | None = None) -> None:
        weights = weights or Weights.of(_ONCE_EACH, np.empty(0), 1.0)
        fixed = rules, weights, character_table(), character_traits(), Keyword
        self._rank = bound(_rank, Unpacked(fixed), "", "", _ONCE_EACH, 0)

    def rank(self, words: Iterable[str] | Mapping[str, int], n: int = _ALL) -> list[Keyword]:
        """Lists the `n` weightiest of some words or their counts, in their commonest spellings.

        Weights are divided by the number of words that the rules kept. Ties go to the earlier.
        """
        listed, counts = words, _ONCE_EACH
        if type(words) is not list:
            listed = list(words)
            if isinstance(words, Mapping):
                counts = np.fromiter(words.values(), np.int64, len(listed))
        return self._rank(listed, "".join(listed), counts, n if 0 <= n < _ALL else _ALL)


@cache
def character_traits() -> NDArray[np.uint8]:
    characters = np.arange(_TRAITS_KNOWN, dtype=np.uint32).view("U1")
    traits = VISIBLE * ~np.strings.isspace(characters) | _NOT_IN_AMOUNT
    traits |= ALPHANUMERIC * np.strings.isalnum(characters) | LETTER * np.strings.isalpha(
        characters
    )
    numerals = np.strings.isdecimal(characters)
    numerals[codes_of(_NUMERALS)] = True
    traits[numerals] ^= _OPENS_AMOUNT | _NOT_IN_AMOUNT
    traits[codes_of(_UNITS)] ^= _NOT_IN_AMOUNT
    return traits.astype(np.uint8)


@inlined
def _is_wanted(
    wanted: int, table: Codes, traits: NDArray[np.uint8], codes: Codes, start: int, end: int
) -> bool:
    found, is_address, before, leading_ws = 0, False, 0, 0
    for at in range(start, end):
        code = folded(table, codes[at])
        own = traits[min(code, len(traits) - 1)]
        found |= own if at == start else own & ~_OPENS_AMOUNT
        is_address |= (code == _AT and at > start) or code == before == _SLASH
        is_address |= code == _DOT and leading_ws == at - start == 3
        before, leading_ws = code, leading_ws + (code == _W)
    is_amount = found & (_OPENS_AMOUNT | _NOT_IN_AMOUNT) == _OPENS_AMOUNT
    return found & wanted != 0 and not (wanted == LETTER and (is_amount or is_address))


@inlined
def _first_with(firsts: Keys, hashes: Keys, word: int) -> int:
    """Returns the first word with this one's hash. `firsts` is a hash table of 1 + each."""
    mask = len(firsts) - 1
    slot = hashes[word] & mask
    while firsts[slot] and hashes[firsts[slot] - 1] != hashes[word]:
        slot = (slot + 1) & mask
    if not firsts[slot]:
        firsts[slot] = word + 1
    return firsts[slot] - 1


@inlined
def _count_spellings(
    rules: Rules, codes: Codes, offsets: Keys, times: Keys, firsts: Keys, work: Keys
) -> int:
    """Lists the first word with each spelling, and gives it the count of them all."""
    listed, hashes, counts, found = work[0], work[1], work[2], 0
    for word in range(len(offsets)):
        start, end = offsets[word, 0], offsets[word, 1]
        count = times[word] if len(times) else 1
        if count > 0 and rules.shortest <= end - start <= rules.longest:
            spelling = 0
            for at in range(start, end):
                spelling = mix(spelling, np.int64(codes[at]))
            hashes[word], counts[word], listed[found] = spelling, 0, word
            first = _first_with(firsts, hashes, word)
            counts[first] += count
            found += first == word
    return found


@inlined
def _add_to_key(firsts: Keys, work: Keys, word: int, found: int) -> int:
    """Lists the first word with each key, and gives it their total and their commonest spelling."""
    listed, hashes, counts, totals, commonest = work[0], work[1], work[2], work[3], work[4]
    first = _first_with(firsts, hashes, word)
    if first == word:
        listed[found], totals[word], commonest[word] = word, 0, word
    elif counts[word] > counts[commonest[first]]:
        commonest[first] = word
    totals[first] += counts[word]
    return found + (first == word)


@holding_gil
def _rank(fixed: Fixed, words: list[str], joined: str, times: Keys, n: int) -> Any:
    rules, weights, table, traits, record = contents(fixed)
    arena, slots = shared_arena(), 4
    codes, offsets = read_codes(joined, arena), read_offsets(words, arena)
    while slots < 2 * len(offsets):
        slots *= 2
    firsts, work = full(arena, slots, 0, np.int64), empty(arena, (5, len(offsets) + 1), np.int64)
    listed, hashes, counts, totals, commonest = work[0], work[1], work[2], work[3], work[4]
    spellings = _count_spellings(rules, codes, offsets, times, firsts, work)

    firsts, keys, size = full(arena, slots, 0, np.int64), 0, 0
    for k in range(spellings):
        word = listed[k]
        start, end = offsets[word, 0], offsets[word, 1]
        hashes[word] = word_key(table, codes, start, end)
        is_stop_word = find(rules.stop_words, hashes[word]) != 0
        if not is_stop_word and _is_wanted(rules.trait, table, traits, codes, start, end):
            keys = _add_to_key(firsts, work, word, keys)
            size += counts[word]

    amounts = empty(arena, len(offsets), np.float64)
    for word in listed[:keys]:
        amounts[word] = weights.amounts[find(weights.places, hashes[word])] * totals[word]
    best = _heaviest_first(listed[:keys], amounts, arena)[:n]
    shares = empty(arena, len(best), np.float64)
    for k, first in enumerate(best):
        best[k], shares[k], counts[k] = commonest[first], amounts[first] / size, totals[first]
    return list_weighted(record, words, best, shares, counts)


@allocating
def _heaviest_first(order: Keys, amounts: NDArray[np.float64], arena: Arena) -> Keys:
    """Sorts indices by their amounts, with a merge sort. numba's own takes seconds to compile."""
    merged, width = empty(arena, len(order), np.int64), 1
    while width < len(order):
        for low in range(0, len(order), 2 * width):
            left, right = low, min(low + width, len(order))
            middle, high = right, min(right + width, len(order))
            for at in range(low, high):
                takes_left = right == high or (
                    left < middle and amounts[order[left]] >= amounts[order[right]]
                )
                merged[at] = order[left if takes_left else right]
                left, right = left + takes_left, right + (not takes_left)
        order, merged, width = merged, order, 2 * width
    return order
