"""Users' dictionaries, and what discovery found, as evidence for a model or as rules over it."""

from hmmcore.dictionary.word_lists import MAX_ENTRIES, Dictionary, require_dictionary

__all__ = ["MAX_ENTRIES", "Dictionary", "require_dictionary"]
