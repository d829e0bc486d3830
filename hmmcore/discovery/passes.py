"""Discovery makes two passes over a document.

In the first, the model proposes spans. Their strings, and the strings that recur as units, are the
candidates. Each candidate is judged by all its occurrences, which gives it a label and a weight.
The second pass reads the document with those weights, and counts what comes out.
"""

from collections.abc import Iterable

import numpy as np

from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.findings import Finding
from hmmcore.dictionary.labels import AMOUNTS
from hmmcore.discovery import chinese_names, spaced_names
from hmmcore.discovery.candidates import Candidates, Verdicts
from hmmcore.discovery.counting import count_findings
from hmmcore.discovery.proposals import Proposals, propose
from hmmcore.discovery.words import judge_words
from hmmcore.pipeline.label_readers import ChineseEntityReader, TagReader
from hmmcore.pipeline.passage import Passage
from hmmcore.pipeline.reader import Reader
from hmmcore.pipeline.word_reader import WordReader
from hmmcore.progress import Progress, portion, untold
from hmmcore.scoring.word_classes import CLASS_SETS
from hmmcore.text.characters import fold

# The first pass is made a little less sure than it is, so that it proposes more.
_SOFTENING = 1.2
_WORD_TEMPERATURE = 1.7
# A reading counts as confident if the first pass gives it these odds.
_CONFIDENT_ODDS = 3
# By task: how many occurrences the first pass must expect of a string to make it a candidate.
_LEAST_EXPECTED = {"words": 0.2, "entities": 0.1, "tags": 0.5}


def one_text(texts: str | Iterable[str]) -> str:
    return texts if isinstance(texts, str) else "\n\n".join(texts)


def find(
    reader: Reader,
    temperature: float,
    classes: str,
    text: str,
    dictionary: Dictionary | None,
    progress: Progress | None,
) -> list[Finding]:
    progress = progress or untold
    if isinstance(reader, TagReader) and reader.word_reader:
        reader = reader.word_reader()
    if isinstance(reader, WordReader):
        temperature = _WORD_TEMPERATURE
    passage = reader.read(text, dictionary and dictionary.with_findings([]))
    found = _candidates(reader, temperature, text, passage, portion(progress, 0, 0.5))
    if not found.texts:
        progress(1)
        return []
    verdicts = _judge(reader, found, classes)
    verdicts = _sparing_other_meanings(found, verdicts, reader.scorers.labels, temperature)
    findings = count_findings(
        reader.scorers, temperature, passage, found, verdicts, portion(progress, 0.65, 1)
    )
    if isinstance(reader, ChineseEntityReader):
        findings += chinese_names.against_bare_surnames(findings)
    return findings


def _candidates(
    reader: Reader, temperature: float, text: str, passage: Passage, progress: Progress
) -> Candidates:
    scorers = reader.scorers
    seen = propose(scorers, passage, _SOFTENING * temperature, progress)
    if isinstance(reader, ChineseEntityReader):
        # One character is too many other things to be judged as a whole.
        longer = seen.spans[:, 1] - seen.spans[:, 0] > 1
        seen = Proposals(seen.spans[longer], seen.chances[longer])
    labels, least = max(len(scorers.labels), 1), _LEAST_EXPECTED[scorers.task]
    return Candidates.of(text, passage.tokens, seen, labels, least, runs=reader.reads_characters)


def _judge(reader: Reader, found: Candidates, classes: str) -> Verdicts:
    scorers = reader.scorers
    if isinstance(reader, WordReader):
        return judge_words(found, reader)
    if isinstance(reader, ChineseEntityReader):
        return chinese_names.judge_names(found, scorers, reader.word_reader(), CLASS_SETS[classes])
    labels, weights = spaced_names.judge_names(found, scorers.labels)
    if scorers.task == "tags":
        # A known word may well have several parts of speech.
        weights *= [fold(text) not in scorers.known for text in found.texts]
    return Verdicts(labels, weights)


def _sparing_other_meanings(
    found: Candidates, verdicts: Verdicts, names: tuple[str, ...], temperature: float
) -> Verdicts:
    """Lowers a name's weight until it cannot overturn a confident reading with another label.

    Jordan may be a person in most of a document and a country in one sentence. The more often the
    model has read it as a person, the surer a reading must be to count as confident, since among
    hundreds of occurrences it will be fairly sure of a few mistakes.

    A name inside a likely amount, as in US$5, has a second meaning too. No finding defends amounts.
    """
    labels, weights = verdicts
    confident_odds = _CONFIDENT_ODDS + found.expected[np.arange(len(labels)), labels] / 10
    has_two_meanings = found.surest_rivals(labels) > confident_odds / (1 + confident_odds)
    amounts = found.surest_by_label[:, [name in AMOUNTS for name in names] or [False]]
    is_in_amount = found.uncovered(amounts.max(axis=1, initial=0)) < 0.5
    has_two_meanings[found.occurrences[is_in_amount, 2]] = True
    most = temperature * np.log(confident_odds) / found.lengths
    return Verdicts(labels, np.where(has_two_meanings, np.minimum(weights, most), weights))
