"""The recipes of `zh-words` and `zh-pos`."""

from dataclasses import replace
from pathlib import Path

from hmmcore.corpus import read_corpus
from hmmcore.model import Model
from hmmcore.model.file import Description
from hmmcore.model.loading import assemble
from hmmcore.scoring.counts import add_counts
from hmmcore.training import train

from . import lists
from .labelling import words_in_context
from .spaced_text import counted, with_whole_names

PEOPLES_DAILY = "pd1998/199801.txt"


def zh_words(corpora: Path) -> Model:
    tagged, names = read_corpus(corpora / PEOPLES_DAILY, task="tags"), corpora / "names"
    listed = {tag: words * 4 for tag, words in lists.recent_chinese_words().items()}
    phrases = train(words_in_context(tagged, listed | {"i": lists.idioms(names) * 2}))
    counts = add_counts([counted(with_whole_names(tagged)), phrases.scorers.read_counts()])
    classes = {k: dict.fromkeys(sorted(v), 1) for k, v in lists.word_classes(tagged, names).items()}
    counts = replace(counts, lists={**counts.lists, **classes})
    return assemble(Description("", "words", "context", "zh", (), "BMES", 1.3), lambda: counts)


def zh_pos(corpora: Path) -> Model:
    return replace(train(read_corpus(corpora / PEOPLES_DAILY, task="tags")), whole_names=True)
