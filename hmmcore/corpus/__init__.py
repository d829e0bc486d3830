"""Labelled corpora: bytes → sources → documents → a format's table → `Corpus`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hmmcore.corpus.data import Corpus, Sentence, concatenate, relabel

if TYPE_CHECKING:
    from hmmcore.corpus.check import CorpusCheck, check_corpus, read_corpus

__all__ = [
    "Corpus",
    "CorpusCheck",
    "Sentence",
    "check_corpus",
    "concatenate",
    "read_corpus",
    "relabel",
]


def __getattr__(name: str) -> Any:
    # Every model imports this package, and should not wait for the readers.
    if name in __all__:
        return getattr(import_module("hmmcore.corpus.check"), name)
    raise AttributeError(name)
