"""What is known of an English word from outside a model's corpus: its role and its cluster.

Words with one *role* are used alike in names: as given names, say, or as abbreviations that name
nothing. Words in one *cluster* have like meanings, by their vectors. So a model that has seen a few
cities, or a few drugs, knows something of all the others.
"""

from functools import cache

import numpy as np

from hmmcore.native.arena import HEAP
from hmmcore.native.cache import Arrays
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.views import CLUSTER_BITS, UNLISTED, symbol_views
from hmmcore.text.characters import character_table
from hmmcore.text.tokens import Tokens

ENGLISH_CLASSES = "english"
"""A model's file calls them this. Saved models are scored through them, so they never change."""
ENGLISH_CLASSES_FILE = f"word-classes/{ENGLISH_CLASSES}.txt.xz"
"""This file in the models' folder has a line for each word: the word, its role and its cluster."""


def index_english_classes(text: str) -> Arrays:
    """Gives the arrays of a `HashTable` named "classes", from a word's symbol to its classes."""
    fields = text.split()
    symbols = symbol_views(Tokens.of_strings(fields[::3]), character_table(), HEAP)[:, 0]
    roles, clusters = (np.array(fields[k::3], np.int64) + UNLISTED + 1 for k in (1, 2))
    # Spellings that fold alike have one symbol.
    distinct, firsts = np.unique(symbols, return_index=True)
    return HashTable.of(distinct, (roles << CLUSTER_BITS | clusters)[firsts]).named("classes")


@cache
def no_classes() -> Arrays:
    return HashTable.of(*np.empty((2, 0), np.int64)).named("classes")
