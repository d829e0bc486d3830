"""A corpus, a test file and a base, checked against one another before any work is done."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hmmcore.corpus.data import Corpus, relabel
from hmmcore.corpus.language import language_of_corpus
from hmmcore.errors import InputError, Message
from hmmcore.model import Model
from hmmcore.training.base_labels import Renamings, match_labels, meaning

_LANGUAGES = {"zh": Message("Chinese"), "en": Message("English")}


class Ingredients(NamedTuple):
    """A model is trained and scored on these."""

    corpus: Corpus
    test: Corpus | None = None
    base: Model | None = None
    base_labels: Mapping[str, str | None] = {}
    """What becomes of each label that the base has and the corpus lacks."""
    test_labels: Mapping[str, str | None] = {}
    """The model's name for each label of the test file that it lacks, or None if it has none."""


def read_renamings(texts: Iterable[str]) -> dict[str, str]:
    """Reads `OLD=NEW`, or several of them with commas between."""
    pairs = [
        [name.strip() for name in pair.split("=")] for text in texts for pair in text.split(",")
    ]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise InputError("Labels are mapped as OLD=NEW, such as Person=PER.")
    return {pair[0]: pair[1] for pair in pairs}


def combine(
    corpus: Corpus, test: Corpus | None, base: Model | None, renamings: Renamings | None = None
) -> Ingredients:
    """`renamings` apply to all three, and "O" drops a label. The rest are matched up."""
    _require_one_language(corpus, test, base)
    chosen = {old: None if new == "O" else new for old, new in (renamings or {}).items()}
    known = sorted(
        {label for each in (corpus, test, base) if each is not None for label in each.labels}
    )
    if unknown := sorted(chosen.keys() - set(known)):
        raise InputError(
            "There is no label “%(label)s” to rename. The labels are: %(labels)s.",
            label=unknown[0],
            labels=", ".join(known),
        )
    if corpus.task == "tags" and None in chosen.values():
        raise InputError("Every token needs a tag, so a tag can be renamed but not left out.")
    corpus = relabel(corpus, chosen)
    base_labels: dict[str, str | None] = {}
    if base:
        base_labels = match_labels(base, corpus)
        base_labels |= {label: chosen[label] for label in base.labels if label in chosen}
    test_labels: dict[str, str | None] = {}
    if test is not None:
        # A test file may have the base's names where the corpus has its own.
        test = relabel(test, base_labels | chosen)
        labels = {*corpus.labels, *filter(None, base_labels.values())}
        for label in sorted(set(test.labels) - labels):
            alike = [each for each in labels if meaning(each) == meaning(label)]
            test_labels[label] = alike[0] if len(alike) == 1 else None
        test = relabel(test, {old: new for old, new in test_labels.items() if new})
        _require_shared_labels(test, labels)
    return Ingredients(corpus, test, base, base_labels, test_labels)


def _require_one_language(corpus: Corpus, test: Corpus | None, base: Model | None) -> None:
    language = language_of_corpus(corpus)
    if base and base.language != language:
        raise InputError(
            "The corpus is in %(language)s, but the model to start from, “%(name)s”, reads "
            "%(other)s.",
            language=_LANGUAGES[language],
            name=base.name,
            other=_LANGUAGES[base.language],
        )
    if test is not None and (other := language_of_corpus(test)) != language:
        raise InputError(
            "The corpus is in %(language)s, but the test file is in %(other)s.",
            language=_LANGUAGES[language],
            other=_LANGUAGES[other],
        )


def _require_shared_labels(test: Corpus, labels: set[str]) -> None:
    if labels and labels.isdisjoint(test.labels):
        raise InputError(
            "The test file has none of the model's labels: it has %(theirs)s, and the model "
            "%(ours)s. Give them the same names.",
            theirs=", ".join(test.labels),
            ours=", ".join(sorted(labels)),
        )
