"""What a model of spaced words knows of a word apart from its neighbours.

That is the name lists that hold it, how common it is in small letters, and P(word | type) by a
character n-gram model of each type's different words, which gives unseen words a probability too.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.inference.lattice import Floats
from hmmcore.native.arena import HEAP, Arena, empty, full, mark_of, rewind
from hmmcore.native.compiled import inlined, kernel
from hmmcore.native.prefetching import prefetch
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.hashing import AT_ONCE, HashTable, ask_for_slots, group, mix_all, value_in
from hmmcore.scoring.packed.lanes import LANE_ZERO, Integers, Packed, pack, sum_rows
from hmmcore.scoring.streams import Stream, ViewAt
from hmmcore.scoring.tables import UNIT, Evidence, TermLayout, build_table
from hmmcore.scoring.tags import label_of
from hmmcore.scoring.views import (
    CASE,
    LIST_BITS,
    LONGEST_SPELLING,
    ROW_SHIFT,
    SMALL_LETTERS,
    SYMBOL,
    Views,
    letter,
    word_views,
)
from hmmcore.text.characters import Codes, character_table
from hmmcore.text.tokens import Offsets, Tokens

Spellings = NDArray[np.int32]
"""log P(word | type) in multiples of UNIT, words by types. The first type is O."""

MOST_LISTS = LIST_BITS
_HISTORY = 4
# Sightings in small letters at which a word counts as known, usual and common.
_COMMON_FROM = (3, 15, 63)


class Lexicon(NamedTuple):
    words: HashTable
    known_spellings: NDArray[np.uint16]
    """The negated `Spellings` of the known words. One whose scores do not fit is spelled anew."""
    letters: Packed
    classes: HashTable
    """The English word classes belong to no one model, so `named` leaves them out."""
    reads_case: bool = True
    """False where a word is observed only as its symbol, as in Chinese."""

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray], reads_case: bool) -> "Lexicon":
        return cls(
            HashTable.among(arrays, "words"),
            arrays["spellings"],
            Packed.among(arrays, "letters"),
            HashTable.among(arrays, "classes"),
            reads_case,
        )

    def named(self) -> dict[str, np.ndarray]:
        return (
            self.words.named("words")
            | self.letters.named("letters")
            | {"spellings": self.known_spellings}
        )


def learn_lexicon(
    counts: TrigramCounts, items: Tokens, spelling: Stream, classes: HashTable
) -> tuple[Lexicon, Floats]:
    """Learns a lexicon, and returns it with P(spelling | type) for each of the counts' items."""
    table, nothing = character_table(), HashTable.of(*np.empty((2, 0), np.int64))

    def views_of(tokens: Tokens) -> Views:
        return word_views(
            tokens, np.zeros(len(tokens.offsets), np.uint8), table, nothing, nothing, HEAP
        )

    views, types = views_of(items), len(counts.labels) + 1
    symbols, item_types = views[:, SYMBOL].copy(), label_of(counts.items[:, 2]).astype(np.int64) + 1
    examples = group(mix_all(symbols, item_types))[1][1:]
    letters = _learn_letters(
        spelling, items.codes, items.offsets[examples], item_types[examples], types
    )
    rows, firsts = group(symbols)
    unlearned = Lexicon(nothing, np.empty((0, types), np.uint16), letters, nothing)
    spellings = spell(unlearned, table, items.codes, items.offsets[firsts], views[firsts], HEAP)

    in_small_letters = np.bincount(rows, counts.item_times() * (views[:, CASE] == SMALL_LETTERS))
    commonness = np.digitize(in_small_letters, _COMMON_FROM)
    narrow = (-spellings).astype(np.uint16)
    fits = (narrow == -spellings).all(axis=1)
    known = np.arange(len(firsts)) * fits << ROW_SHIFT | commonness << LIST_BITS
    keys, values = [symbols[firsts[1:]]], [known[1:]]
    for bit, name in enumerate(sorted(counts.lists)[:MOST_LISTS]):
        keys.append(np.unique(views_of(Tokens.of_strings(list(counts.lists[name])))[:, SYMBOL]))
        values.append(np.full(len(keys[-1]), 1 << bit))
    numbers, firsts = group(np.concatenate(keys))
    words = HashTable.of(np.concatenate(keys)[firsts], np.bincount(numbers, np.concatenate(values)))
    by_item = np.exp((UNIT * spellings[rows, item_types]).clip(min=-600))
    return Lexicon(words, narrow, letters, classes), by_item


def _learn_letters(
    spelling: Stream, codes: Codes, offsets: Offsets, word_types: Integers, types: int
) -> Packed:
    letters, owners = _padded_letters(codes, offsets, character_table())
    events = np.flatnonzero(owners >= 0).astype(np.int32)

    def observed(column: ViewAt, events: NDArray[np.integer]) -> Integers:
        return letters[events + column.offset]

    layout = TermLayout.of([spelling], {"type": np.arange(types)})
    evidence = Evidence(events, np.ones(len(owners), np.uint8), observed, word_types[owners])
    table, _ = build_table(layout, lambda _: evidence)
    factors, fixed = np.ones((1, len(layout.parts))), np.zeros((1, types), np.int64)
    return pack(table, layout, lambda _: np.arange(types), factors, fixed)


@kernel
def _padded_letters(codes: Codes, offsets: Offsets, table: Codes) -> tuple[Integers, Integers]:
    """Returns each word's letters between padding, and the word of each letter or ending."""
    size, at = 0, _HISTORY
    for word in range(len(offsets)):
        size += _spelled_length(offsets, word) + _HISTORY + 1
    letters, owners = full(HEAP, size, 0, np.int64), full(HEAP, size, -1, np.int64)
    for word in range(len(offsets)):
        length = _spelled_length(offsets, word)
        for i in range(length):
            letters[at + i] = letter(table, codes[offsets[word, 0] + i])
        owners[at : at + length + 1] = word
        at += length + _HISTORY + 1
    return letters, owners


@kernel
def spell(
    lexicon: Lexicon, table: Codes, codes: Codes, offsets: Offsets, views: Views, arena: Arena
) -> Spellings:
    types = lexicon.known_spellings.shape[1]
    spellings = empty(arena, (len(views), types), np.int32)
    wanted = empty(arena, (2, len(views) + AT_ONCE), np.int64)
    symbols, rows = wanted[0], wanted[1]
    for word in range(len(views)):
        symbols[word] = views[word, SYMBOL]
    ask_for_slots(lexicon.words, symbols, rows, len(views))
    for word in range(len(views)):
        rows[word] = value_in(lexicon.words, np.uintp(rows[word]), symbols[word]) >> ROW_SHIFT
        for k in 0, types // 2, types - 1:
            prefetch(lexicon.known_spellings, (rows[word], k))
    letters = empty(arena, (LONGEST_SPELLING, 1), np.int64)
    mark = mark_of(arena)
    for word in range(len(views)):
        if rows[word] == 0:
            length = _spelled_length(offsets, word)
            for i in range(length):
                letters[i, 0] = letter(table, codes[offsets[word, 0] + i])
            # One position more scores the word's end.
            lanes = sum_rows(lexicon.letters, 0, letters[:length], length + 1, arena)
            for k in range(types):
                spellings[word, k] = -LANE_ZERO * (length + 1)
            for i in range(length + 1):
                for k in range(types):
                    spellings[word, k] += lanes[i, k]
            rewind(arena, mark)
    # Last, so that their rows have had time to arrive.
    for word in range(len(views)):
        row = np.uintp(rows[word])
        if row:
            for k in range(types):
                spellings[word, k] = -np.int32(lexicon.known_spellings[row, k])
    return spellings


@inlined
def _spelled_length(offsets: Offsets, word: int) -> int:
    return min(offsets[word, 1] - offsets[word, 0], LONGEST_SPELLING)
