"""From corpora to a model: count, then fit one temperature on a slice that was held out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from hmmcore.calibration import fit_temperature, held_out
from hmmcore.corpus.data import Corpus
from hmmcore.corpus.document import is_unspaced
from hmmcore.counts import Counts, add_counts
from hmmcore.errors import InputError, LimitError
from hmmcore.model import Kind, Language, Model
from hmmcore.model_file import MOST_LABELS
from hmmcore.tags import write_tags
from hmmcore.text.characters import STOP, kinds, text_of
from hmmcore.tokens import Tokens

# Against a base that has seen far more, a new corpus counts up to this many times over.
_MOST_WEIGHT = 5
_SURROGATE = re.compile("[\ud800-\udfff]")


def train(
    corpus: Corpus | Sequence[Corpus],
    kind: Kind = "context",
    base: Model | None = None,
    name: str = "custom",
    weights: Sequence[int] | None = None,
    progress: Callable[[float], object] | None = None,
    name_lists: Mapping[str, Iterable[str]] | None = None,
) -> Model:
    """`weights` multiply each corpus's counts; a `base` model's counts are added to them.

    An English entity model learns how far each of `name_lists` points to each type. A word model
    only keeps them, as the word classes that Chinese entity models observe.
    """
    corpora = [corpus] if isinstance(corpus, Corpus) else list(corpus)
    report = progress or (lambda fraction: None)
    blank = _blank_model(corpora, kind, base, name)
    if blank.reads_characters:
        corpora = [corpus.by_characters() for corpus in corpora]
    inherited = [base.read_counts()] if base else []
    if weights is None:
        size = sum(len(corpus.tokens) for corpus in corpora)
        weight = min(_MOST_WEIGHT, int(inherited[0].times.sum()) // size) if inherited else 1
        weights = [max(weight, 1)] * len(corpora)

    lists = {
        key: dict.fromkeys(sorted(filter(None, words)), 1)
        for key, words in (name_lists or {}).items()
    }

    def model_of(parts: list[Counts], temperature: float) -> Model:
        counts = add_counts(parts)
        counts = replace(counts, lists={**counts.lists, **lists})
        return replace(blank, temperature=temperature, read_counts=lambda: counts)

    kept, held, slices = inherited, [], []
    for corpus, weight in zip(corpora, weights, strict=True):
        is_held = held_out(corpus, blank, share=1 / len(corpora))
        if is_held.any():
            slices.append(corpus.select(is_held))
            held.append(_count(blank, slices[-1]).scaled(weight))
            corpus = corpus.select(~is_held)
        kept.append(_count(blank, corpus).scaled(weight))
        report(0.4 * (len(kept) - bool(base)) / len(corpora))
    temperature = blank.temperature
    if slices:
        kept = [add_counts(kept)]
        temperature = fit_temperature(model_of(kept, temperature), slices)
    report(0.9)
    model = model_of(kept + held, temperature)
    report(1.0)
    return model


def _blank_model(corpora: list[Corpus], kind: Kind, base: Model | None, name: str) -> Model:
    """Everything about the model that does not need counting."""
    if kind not in get_args(Kind):
        raise InputError('The kind of model must be "context" or "textbook".')
    if not corpora or not all(len(corpus) for corpus in corpora):
        raise InputError("There are no sentences to train on.")
    if not all(word and not _SURROGATE.search(word) for c in corpora for word in c.vocabulary):
        raise InputError("A token of the corpus is empty, or is not text.")
    first = corpora[0]
    if any(corpus.task != first.task for corpus in corpora) or (base and base.task != first.task):
        raise InputError(
            "The corpora and the model to start from must all be for one task, such as words."
        )
    labels = {label for corpus in corpora for label in corpus.labels}.union(
        base.labels if base else ()
    )
    if not labels and first.task != "words":
        raise InputError("There are no labelled spans to train on.")
    if len(labels) > MOST_LABELS:
        raise LimitError("A model can have at most %(limit)s labels.", limit=MOST_LABELS)
    sample = first.tokens[:: max(1, len(first.tokens) // 2000)].tolist()
    unspaced = first.task == "words" or is_unspaced([first.vocabulary[i] for i in sample])
    language: Language = "zh" if unspaced else "en"
    if base and base.language != language:
        raise InputError("The corpus is not in the language of the model to start from.")

    def no_counts() -> Counts:
        raise RuntimeError("not counted yet")

    temperature = base.temperature if base and base.kind == kind else 1.0
    scheme = "BMES" if first.task == "words" else first.scheme
    return Model(
        name, first.task, kind, language, tuple(sorted(labels)), scheme, temperature, no_counts
    )


def _count(model: Model, corpus: Corpus) -> Counts:
    vocabulary = Tokens.of_strings(corpus.vocabulary)
    offsets, bounds = vocabulary.offsets[corpus.tokens], corpus.bounds
    tags = write_tags(corpus.spans, np.zeros(len(corpus.tokens), np.int32))
    tokens, lists = Tokens(vocabulary.codes, offsets, bounds), {}
    if model.task == "words":
        if not tags.all():
            raise InputError("In a corpus of words, every character must be in a word.")
        # Decoding starts afresh after a full stop, so training does too.
        codes, ends = vocabulary.codes[offsets[:, 0]], corpus.spans[:, 1]
        tokens = tokens._replace(bounds=np.union1d(bounds, ends[kinds(codes[ends - 1]) == STOP]))
        lists["words"] = Counter(text_of(np.insert(codes, ends[:-1], ord("\n"))).split("\n"))
    counts = Counts.of(
        corpus.labels, corpus.vocabulary, corpus.tokens, model.marks(tokens), tags, tokens.bounds
    )
    return replace(counts, lists=lists)
