"""The corpora that the entity models learn from, each read with the models' own labels."""

from pathlib import Path

from hmmcore.corpus import Corpus, Sentence, read_corpus, relabel

from .english_teacher import taught_tags
from .sources import Corpora
from .tag_spans import spans_from_tags

_BY_LABEL = {
    "PER": "Person person name",
    "LOC": "Location Facility location address scene",
    "ORG": "Organization company government organization corporation group CORP GRP",
    "MISC": "NORP OTH Misc Product product creative-work PROD CW game movie book",
    "DATE": "Date",
    "MONEY": "Money",
    None: "position O",
}
LABELS = {own: label for label, owns in _BY_LABEL.items() for own in owns.split()}
"""From a corpus's own."""

PEOPLES_DAILY = "pd1998/199801.txt"
CHINESE = {
    "news": "msra/train.txt",
    "daily": PEOPLES_DAILY,
    "wikipedia": "gsd/simplified_train.iob2",
    "recent news": "cluener/train.jsonl",
    "novels": "novels/train.txt",
    "posts": "weibo/train.txt",
    "things": "multiconer/zh_train.conll",
}
ENGLISH = {
    "news": "worldwide/train.tsv",
    "reuters": "conll2003/train.txt",
    "wikipedia": "wikineural/train.tsv",
    "more wikipedia": "wikineural/train2.tsv",
    "things": "multiconer/en_train.conll",
    "tweets": "tweets/wnut17_train.conll",
    "more tweets": "tweets/btc_train.conll",
    "web": "ewt/train.iob2",
}
_UNLABELLED_ENGLISH = "open_text/en_genres.txt", "open_text/en_wikipedia.txt"


def read_entities(file: Path) -> Corpus:
    return relabel(read_corpus(file, task="entities"), LABELS)


def tagged_text(corpora: Corpora) -> Corpus:
    """Returns the words with parts of speech that set the standard of the Chinese models."""
    return read_corpus(corpora / PEOPLES_DAILY, task="tags")


def read_english(corpora: Corpora) -> dict[str, Corpus]:
    files = {key: file for key, file in ENGLISH.items() if corpora.allows(file)}
    return {key: read_entities(corpora / file) for key, file in files.items()}


def read_taught_english(corpora: Corpora) -> Corpus:
    """Returns the open English text with a teacher's labels, so it is model-labelled."""
    sentences = (
        Sentence([token for token, _ in line], spans_from_tags([tag for _, tag in line]))
        for file in _UNLABELLED_ENGLISH
        for line in taught_tags(corpora, file)
    )
    return Corpus.from_sentences("entities", sentences)


def read_chinese(corpora: Corpora) -> dict[str, Corpus]:
    """By characters. MISC is for works and products, which `zh-news` has no label for."""
    files = {key: file for key, file in CHINESE.items() if corpora.allows(file)}
    return {key: read_entities(corpora / file).by_characters() for key, file in files.items()}
