"""This package reads labelled corpora: bytes → files → texts → a format's table → `Corpus`."""

from hmmcore.corpus.check import CorpusCheck, check_corpus, read_corpus
from hmmcore.corpus.data import Corpus, Sentence, concatenate, relabel
