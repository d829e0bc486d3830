"""This tells which language a corpus is in."""

from hmmcore.corpus.data import Corpus
from hmmcore.corpus.document import is_unspaced
from hmmcore.tasks import Language


def language_of_corpus(corpus: Corpus) -> Language:
    sample = corpus.tokens[:: max(1, len(corpus.tokens) // 2000)].tolist()
    tokens = [corpus.vocabulary[token] for token in sample]
    if all(len(token) == 1 for token in tokens):
        # Where each letter is a token, a few Latin words would outnumber the Chinese around them.
        tokens = [token for token in tokens if not token.isascii()]
    return "zh" if corpus.task == "words" or is_unspaced(tokens) else "en"
