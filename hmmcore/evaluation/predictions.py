"""Predictions are written to a file row by row here, or read from one and scored."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from hmmcore.corpus.check import CorpusCheck, check_corpus
from hmmcore.corpus.data import Corpus
from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.formats import columns, conllu
from hmmcore.corpus.sources import SourceFile
from hmmcore.documents.refusals import naming
from hmmcore.errors import InputError
from hmmcore.evaluation.comparison import Comparison
from hmmcore.evaluation.scores import Evaluation

if TYPE_CHECKING:
    from hmmcore.model import Model

File = tuple[str, bytes]


def tag_rows(
    model: "Model", files: Iterable[SourceFile], encoding: str | None = None
) -> Iterator[str]:
    """Yields a line for each line of a column file: `token label`, a comment or a blank."""
    for name, data, _ in files:
        with naming(name):
            document = CorpusText.decode(name, data, encoding)
        table, _, _ = (conllu if conllu.recognise(document) else columns).read(document)
        tokens = table.tokens.head(len(table.lines))
        sentences = [tokens[start:end] for start, end in pairwise(table.bounds().tolist())]
        separator = "\t" if any(token.split() != [token] for token in table.tokens.values) else " "
        rows = map(separator.join, zip(tokens, chain(*model.tag_many(sentences)), strict=True))
        token_lines = set(table.lines.tolist())
        lines = replace(document, text=document.text.removesuffix("\n")).lines()
        for number, line in enumerate(lines, 1):
            if number in token_lines:
                yield next(rows)
            elif line.lstrip().startswith("-DOCSTART-"):
                yield f"-DOCSTART-{separator}O"
            elif line.lstrip().startswith("#"):
                yield line
            else:
                yield f"# {line}" if line.strip(" \t\u3000,;") else ""


def read_predictions(file: File, gold: CorpusCheck, **options: Any) -> CorpusCheck:
    """Reads a file of predictions as `gold` was read. It must have the same tokens."""
    task = gold.corpus.task
    options |= {"require_spans": False, "is_prediction": True}
    predicted = check_corpus([file], task, **options)
    if predicted.scheme == "IOB1" and gold.scheme != "IOB1":
        # Spans that open with I are faults of the tagger, not a change of scheme.
        options["scheme"] = gold.scheme
        predicted = check_corpus([file], task, **options)
    _require_same_tokens(gold, predicted)
    return predicted


def score_predictions(
    gold: CorpusCheck,
    predicted: "CorpusCheck | Model",
    labels: Collection[str] | None = None,
    mapping: Mapping[str, str | None] | None = None,
    strict: bool = False,
) -> Evaluation:
    """Scores a file of predictions, or a model's own, against the `gold` corpus.

    If `strict`, a span that breaks its tag scheme counts as none, on either side.
    """
    truth = _well_formed(gold) if strict else gold.corpus
    if isinstance(predicted, CorpusCheck):
        guess = _well_formed(predicted) if strict else predicted.corpus
        comparison = Comparison.of_spans(truth, guess.spans, guess.labels, None, labels, mapping)
    else:
        comparison = Comparison.of_model(predicted, truth, labels, mapping)
    return comparison.scores("strict" if strict else "conlleval")


def _well_formed(check: CorpusCheck) -> Corpus:
    malformed = [
        np.broadcast_to(extract.malformed, len(extract.corpus.spans)) for *_, extract in check.files
    ]
    return replace(check.corpus, spans=check.corpus.spans[~np.concatenate(malformed)])


def _require_same_tokens(gold: CorpusCheck, predicted: CorpusCheck) -> None:
    ids = {token: index for index, token in enumerate(gold.corpus.vocabulary)}
    translated = np.array([ids.get(token, -1) for token in predicted.corpus.vocabulary])
    ours, theirs = gold.corpus.tokens, translated[predicted.corpus.tokens]
    shared = min(len(ours), len(theirs))
    differing = np.flatnonzero(ours[:shared] != theirs[:shared])
    if len(differing):
        raise InputError(
            "The files have different tokens: %(gold)s, but %(predicted)s.",
            gold=gold.describe_token(differing[0]),
            predicted=predicted.describe_token(differing[0]),
        )
    if len(ours) != len(theirs):
        longer, shorter = (gold, predicted) if len(ours) > shared else (predicted, gold)
        raise InputError(
            "The files have different tokens: %(longer)s, but %(shorter)s ends before it.",
            longer=longer.describe_token(shared),
            shorter=shorter.files[-1].name,
        )
