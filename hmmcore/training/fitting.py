"""Corpora are counted into a model here, and its temperature is fitted on a held-out slice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from numbers import Integral
from typing import get_args

import numpy as np

from hmmcore.corpus.data import Corpus
from hmmcore.corpus.language import language_of_corpus
from hmmcore.errors import InputError, LimitError, require_at_most
from hmmcore.model import Model
from hmmcore.model.file import MOST_LABELS, Description
from hmmcore.model.loading import assemble, load
from hmmcore.progress import Progress, untold
from hmmcore.scoring.counts import TrigramCounts, add_counts
from hmmcore.scoring.english_classes import ENGLISH_CLASSES
from hmmcore.scoring.lexicon import MOST_LISTS
from hmmcore.scoring.surnames import split_names
from hmmcore.tasks import Kind
from hmmcore.text.characters import SPACE, STOP, Codes, kinds, text_of
from hmmcore.text.encodings import SURROGATE
from hmmcore.text.tokens import Tokens
from hmmcore.training.calibration import fit_temperature, held_out
from hmmcore.training.name_standard import FEWEST_NAMES, cuts_surnames
from hmmcore.training.steering import token_tags

# Against a base that has seen far more, a new corpus counts up to this many times over.
_MOST_WEIGHT = 5
_BLOCK_TOKENS = 2_000_000


def fit(
    corpus: Corpus | Sequence[Corpus],
    kind: Kind = "context",
    base: Model | None = None,
    name: str = "custom",
    weights: Sequence[int] | None = None,
    progress: Progress = untold,
    name_lists: Mapping[str, Iterable[str]] | None = None,
    calibrates: bool = True,
) -> Model:
    """Adds up the counts of `base` and of each corpus. The arguments are those of `train`."""
    corpora = [corpus] if isinstance(corpus, Corpus) else list(corpus)
    blank = _blank_model(corpora, kind, base, name)
    if blank.reads_characters:
        corpora = [corpus.by_characters() for corpus in corpora]
    inherited = [_counts_to_start_from(base, corpora[0])] if base else []
    if weights is None:
        size = sum(len(corpus.tokens) for corpus in corpora)
        weight = min(_MOST_WEIGHT, int(inherited[0].times.sum()) // size) if inherited else 1
        weights = [max(weight, 1)] * len(corpora)

    lists = {
        key: dict.fromkeys(sorted(filter(None, words)), 1)
        for key, words in (name_lists or {}).items()
    }

    if len(weights) != len(corpora) or not all(isinstance(w, Integral) and w >= 1 for w in weights):
        raise InputError("Give one weight for each corpus, a whole number of at least 1.")

    def model_of(parts: list[TrigramCounts], temperature: float) -> Model:
        counts = add_counts(parts)
        counts = replace(counts, lists={**counts.lists, **lists})
        if blank.scorers.family.reads_words and len(counts.lists) > MOST_LISTS:
            raise LimitError("A model can have at most %(limit)s name lists.", limit=MOST_LISTS)
        return assemble(blank.description._replace(temperature=temperature), lambda: counts)

    kept, held, slices = inherited, [], []
    for corpus, weight in zip(corpora, weights, strict=True):
        is_held = held_out(corpus, blank, share=1 / len(corpora))
        if calibrates and is_held.any():
            slices.append(corpus.select(is_held))
            held.append(_count(blank, slices[-1]).scaled(weight))
            corpus = corpus.select(~is_held)
        kept.append(_count(blank, corpus).scaled(weight))
        progress(0.4 * (len(kept) - bool(base)) / len(corpora))
    del corpus  # A copy, if some of it was held out.
    temperature = blank.temperature
    if slices:
        kept = [add_counts(kept)]
        temperature = fit_temperature(model_of(kept, temperature), slices)
    progress(0.9)
    model = model_of(kept + held, temperature)
    progress(1.0)
    return model


def counted_as(model: Model, corpus: Corpus) -> Model:
    """Counts the corpus into a model that observes what `model` does, such as its name lists."""
    description = model.description._replace(labels=corpus.labels)
    counts = _count(assemble(description, _no_counts), corpus)
    counts = replace(counts, lists={**model.scorers.read_counts().lists, **counts.lists})
    return assemble(description, lambda: counts)


def require_trainable(corpora: list[Corpus], kind: Kind, base: Model | None) -> None:
    if kind not in get_args(Kind):
        raise InputError('The kind of model must be "context" or "textbook".')
    if not corpora or not all(len(corpus) for corpus in corpora):
        raise InputError("There are no sentences to train on.")
    if any(not all(c.vocabulary) or SURROGATE.search("".join(c.vocabulary)) for c in corpora):
        raise InputError("A token of the corpus is empty, or is not text.")
    first = corpora[0]
    if any(corpus.task != first.task for corpus in corpora) or (base and base.task != first.task):
        raise InputError(
            "The corpora and the model to start from must all be for one task, such as words."
        )
    labels = _labels_of(corpora, base)
    if not labels and first.task != "words":
        raise InputError("There are no labelled spans to train on.")
    require_at_most(len(labels), MOST_LABELS, "A model can have at most %(limit)s labels.")
    for corpus in corpora:
        _check_spans(corpus)
    if base and base.language != language_of_corpus(first):
        raise InputError("The corpus is not in the language of the model to start from.")


def _labels_of(corpora: list[Corpus], base: Model | None) -> set[str]:
    return {label for each in (*corpora, base) if each is not None for label in each.labels}


def _no_counts() -> TrigramCounts:
    raise RuntimeError("not counted yet")


def _blank_model(corpora: list[Corpus], kind: Kind, base: Model | None, name: str) -> Model:
    """Makes the model as far as that needs no counting."""
    require_trainable(corpora, kind, base)
    first, labels, language = corpora[0], _labels_of(corpora, base), language_of_corpus(corpora[0])
    temperature = base.temperature if base and base.kind == kind else 1.0
    scheme = "BMES" if first.task == "words" else first.scheme
    if (first.task, language) == ("tags", "zh"):
        is_cut = cuts_surnames(first, load("zh-words"), FEWEST_NAMES if base else 1)
        whole = not is_cut and (not base or base.whole_names)
    else:
        # A base's counts hold the marks of the words that it reads.
        whole = base.whole_names if base and first.task == "entities" else True
    description = Description(
        name, first.task, kind, language, tuple(sorted(labels)), scheme, temperature, whole
    )._replace(inherits=base.inherits if base else False)
    if base:
        description = description._replace(classes=base.classes, edition=base.edition)
    if language == "en":
        # These classes are no part of the counts, so an earlier model's counts gain them too.
        description = description._replace(classes=ENGLISH_CLASSES)
    return assemble(description, _no_counts)


def _counts_to_start_from(base: Model, corpus: Corpus) -> TrigramCounts:
    """A word model cuts names as the new corpus does."""
    counts = base.scorers.read_counts()
    if base.task == "words" and cuts_surnames(corpus, base):
        return split_names(counts)
    return counts


def _check_spans(corpus: Corpus) -> None:
    """Compiled loops rely on sound spans, and a program may build a corpus without the readers."""
    starts, ends, _ = corpus.spans.T
    sentence_ends = corpus.bounds[np.searchsorted(corpus.bounds[:-1], starts, "right")]
    if not ((np.append(0, ends[:-1]) <= starts) & (starts < ends) & (ends <= sentence_ends)).all():
        raise InputError(
            "Spans must count tokens, lie within a sentence, be in order and not overlap."
        )
    if corpus.task == "tags" and len(corpus.spans) != len(corpus.tokens):
        raise InputError("In a corpus of tags, every token must have one.")


def _count(model: Model, corpus: Corpus) -> TrigramCounts:
    """Counts in blocks, since counting a token takes twenty times the memory of holding it."""
    blocks = (_count_block(model, block) for block in corpus.blocks(_BLOCK_TOKENS))
    return reduce(lambda total, more: add_counts([total, more]), blocks)


def _count_block(model: Model, corpus: Corpus) -> TrigramCounts:
    vocabulary = Tokens.of_strings(corpus.vocabulary)
    offsets, bounds = vocabulary.offsets[corpus.tokens], corpus.bounds
    tokens, lists = Tokens(vocabulary.codes, offsets, bounds), {}
    if model.scorers.segmenter:
        corpus, tokens = _without_spaces(corpus, vocabulary.codes[offsets[:, 0]])
    tags = token_tags(corpus)
    if model.task == "words":
        if not tags.all():
            raise InputError("In a corpus of words, every character must be in a word.")
        # Decoding starts afresh after a full stop, so training does too.
        codes, ends = vocabulary.codes[offsets[:, 0]], corpus.spans[:, 1]
        tokens = tokens._replace(bounds=np.union1d(bounds, ends[kinds(codes[ends - 1]) == STOP]))
        lists["words"] = Counter(text_of(np.insert(codes, ends[:-1], ord("\n"))).split("\n"))
    counts = TrigramCounts.of(
        corpus.labels,
        corpus.vocabulary,
        corpus.tokens,
        model.scorers.marks(tokens),
        tags,
        tokens.bounds,
    )
    return replace(counts, lists=lists)


def _without_spaces(corpus: Corpus, codes: Codes) -> tuple[Corpus, Tokens]:
    """Drops the spaces, which to a Chinese entity model only part the characters around them."""
    places = np.flatnonzero(kinds(codes) != SPACE)
    spans, bounds = corpus.spans.copy(), np.unique(places.searchsorted(corpus.bounds))
    spans[:, :2] = places.searchsorted(spans[:, :2])
    spans = spans[spans[:, 0] < spans[:, 1]]
    kept = replace(corpus, tokens=corpus.tokens[places], bounds=bounds, spans=spans)
    return kept, Tokens(codes, np.column_stack([places, places + 1]), bounds)
