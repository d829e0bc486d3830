"""The corpora that the entity models learn from, each read with the models' own labels."""

from pathlib import Path

from hmmcore.corpus import Corpus, Sentence, read_corpus, relabel

from .chinese_teachers import taught_entities, taught_words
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
# Where an edition lacks one of those, this text takes its place, with the teachers' labels.
STAND_INS = {
    "news": "open_text/zh_wikipedia.txt",
    "daily": "open_text/zh_wikipedia_traditional.txt",
    "recent news": "open_text/zh_laws.txt",
    "novels": "open_text/zh_dialogues.txt",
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
    if corpora.allows(PEOPLES_DAILY):
        return read_corpus(corpora / PEOPLES_DAILY, task="tags")
    return taught_words(corpora, reversed(STAND_INS.values()))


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
    return {
        key: read_entities(corpora / file).by_characters()
        if corpora.allows(file)
        else taught_entities(corpora, STAND_INS[key])
        for key, file in CHINESE.items()
    }
