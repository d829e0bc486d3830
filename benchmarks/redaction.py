"""`python -m benchmarks.redaction CORPORA` prints what redaction hides, and how fast.

With `--peer`, Presidio reads the same texts in the same run. The run fails if a floor is missed.
`--from 0.04 --from 0.08` tries other probabilities for the normal care, as new models call for.
"""

import json
import logging
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from time import process_time
from typing import NamedTuple

import click
import numpy as np

from hmmcore import read_corpus, redact
from hmmcore.corpus import Sentence
from hmmcore.redaction.care import CARE
from hmmcore.text.sentences import language_of

Marked = tuple[int, int, str | None]
Hider = Callable[[str], Sequence[Marked]]

PEOPLE = ("PER", "Person", "PERSON", "name")
NUMBERS = (
    *("CREDIT_CARD", "EMAIL_ADDRESS", "IBAN_CODE", "IP_ADDRESS", "PHONE_NUMBER"),
    *("US_DRIVER_LICENSE", "US_SSN"),
)
IDENTIFIERS = "identifiers/dev.jsonl"
SPEED_FLOOR = 20
WARMING = "王建国 John Smith, tel 139-2468-1357, ring smith", "他说" + "很长" * 800
"""These and some of the texts are read first, to leave out what is done only on first use.

The second is too long for the quick loops, so it loads the machine code of the general ones.
"""


class MarkedText(NamedTuple):
    text: str
    marks: list[Marked]


class Floor(NamedTuple):
    what: str
    labels: Collection[str]
    least_hidden: float
    most_lost: float = 100


class Source(NamedTuple):
    file: str
    sentences: int
    """How many sentences are read as one text. With 0, the file's documents are."""
    floors: Sequence[Floor]


SOURCES = (
    Source("worldwide/dev.tsv", 0, [Floor("people", PEOPLE, 98.5, 0.6)]),
    Source("ewt/dev.iob2", 20, [Floor("people", PEOPLE, 95, 3)]),
    Source("cluener/dev.jsonl", 1, [Floor("people", PEOPLE, 98, 4.5)]),
    Source("weibo/dev.txt", 1, [Floor("people", PEOPLE, 94, 9)]),
    Source("novels/dev.txt", 0, [Floor("people", PEOPLE, 90, 6)]),
    Source(
        IDENTIFIERS,
        1,
        [
            Floor("people", PEOPLE, 98),
            Floor("numbers and e-mail", NUMBERS, 98),
            Floor("street addresses", ["STREET_ADDRESS"], 70),
        ],
    ),
)


def texts_of(corpora: Path, source: Source) -> list[MarkedText]:
    if source.file == IDENTIFIERS:  # Its own spacing and line breaks matter here.
        records = map(json.loads, (corpora / source.file).read_bytes().splitlines())
        return [MarkedText(record["text"], record["label"]) for record in records]
    corpus = read_corpus(corpora / source.file, task="entities")
    numbers = (
        np.arange(len(corpus)) // source.sentences
        if source.sentences
        else corpus.opens_document.cumsum()
    )
    space = " " * (
        language_of("".join(corpus.vocabulary[:500])) == "en" and "cluener" not in source.file
    )
    groups = groupby(zip(numbers.tolist(), corpus, strict=True), key=lambda pair: pair[0])
    return [_joined([sentence for _, sentence in group], space) for _, group in groups]


def _joined(sentences: list[Sentence], space: str) -> MarkedText:
    text, marks = "", []
    for tokens, spans, _ in sentences:
        starts = list(accumulate((len(token + space) for token in tokens), initial=len(text)))
        marks += [(starts[a], starts[b] - len(space), label) for a, b, label in spans]
        text += space.join(tokens) + "\n"
    return MarkedText(text, marks)


def shares(
    texts: Sequence[MarkedText], hidden: Sequence[Sequence[Marked]], labels: Collection[str]
) -> tuple[float, float]:
    """Returns two percentages: the mentions that are hidden, and the other letters that are lost.

    A mention is hidden if all its letters and digits are. A letter is lost if it is outside every
    marked entity, and hidden as a person.
    """
    mentions, lost, outside = [], 0, 0
    for (text, marks), spans in zip(texts, hidden, strict=True):
        letters = np.fromiter(map(str.isalnum, text), bool)
        showing, unmarked = letters.copy(), letters.copy()
        for start, end, _ in spans:
            showing[start:end] = False
        for start, end, _ in marks:
            unmarked[start:end] = False
        mentions += [not showing[a:b].any() for a, b, label in marks if label in labels]
        outside += int(unmarked.sum())
        for start, end, label in spans:
            if label in PEOPLE:
                lost += int(unmarked[start:end].sum())
                unmarked[start:end] = False
    return 100 * float(np.mean(mentions)), 100 * lost / outside


def presidio() -> Callable[[str], Hider]:
    """Returns Presidio for a language, with spaCy's `en_core_web_lg` and `zh_core_web_md`."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import SpacyNlpEngine
    from presidio_anonymizer import AnonymizerEngine

    logging.disable(logging.WARNING)
    # Left alone, it would fetch a list of domains when it meets its first e-mail address.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    names = {"en": "en_core_web_lg", "zh": "zh_core_web_md"}
    engine = SpacyNlpEngine([{"lang_code": key, "model_name": names[key]} for key in names])
    analyzer = AnalyzerEngine(nlp_engine=engine, supported_languages=list(names))
    anonymizer = AnonymizerEngine()

    def in_language(language: str) -> Hider:
        def hide(text: str) -> list[Marked]:
            results = analyzer.analyze(text, language)
            anonymizer.anonymize(text, results)
            # It also hides places, dates and the like, which Trellis hides only if asked.
            return [(result.start, result.end, result.entity_type) for result in results]

        return hide

    return in_language


def timed(hiders: Sequence[Hider], texts: Sequence[MarkedText]) -> Iterator[tuple[list, float]]:
    """Yields, for each hider, what it hid and its CPU seconds. They take turns at each tenth."""
    results: list[list[Sequence[Marked]]] = [[] for _ in hiders]
    seconds, step = [0.0] * len(hiders), len(texts) // 10 + 1
    for hide in hiders:
        for text in [*WARMING, *(each.text for each in texts[:step])]:
            hide(text)
    for first in range(0, len(texts), step):
        for number, hide in enumerate(hiders):
            start = process_time()
            results[number] += [hide(text) for text, _ in texts[first : first + step]]
            seconds[number] += process_time() - start
    return zip(results, seconds, strict=True)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--peer", is_flag=True, help="Run Presidio too.")
@click.option("--care", type=click.Choice(list(CARE)), default="normal")
@click.option("--from", "thresholds", type=float, multiple=True, help="Another probability.")
def main(corpora: Path, peer: bool, care: str, thresholds: tuple[float, ...]) -> None:
    def ours(text: str) -> list[Marked]:
        return [span.place for span in redact(text, care=care).spans]

    theirs, misses = presidio() if peer else None, []
    print(
        "| file | | hidden / lost, % | characters a second"
        + " | Presidio | its speed | ratio" * peer
        + " |"
    )
    for source in SOURCES:
        texts = texts_of(corpora, source)
        size = sum(len(text) for text, _ in texts)
        language = language_of("".join(text for text, _ in texts[:20]))
        for threshold in thresholds or [CARE[care]]:
            CARE[care] = threshold
            runs = list(timed([ours, theirs(language)] if theirs else [ours], texts))
            for what, labels, least, most in source.floors:
                scores = [shares(texts, hidden, labels) for hidden, _ in runs]
                cells = [source.file, what + f" from {CARE[care]}" * bool(thresholds)]
                for (hidden, lost), (_, seconds) in zip(scores, runs, strict=True):
                    cells += [f"{hidden:.1f} / {lost:.2f}", f"{size / seconds:,.0f}"]
                ratio = runs[-1][1] / runs[0][1]
                print("|", " | ".join(cells + [f"{ratio:.0f}x"] * peer), "|", flush=True)
                if scores[0][0] < least or scores[0][1] > most or (peer and ratio < SPEED_FLOOR):
                    misses.append(f"{source.file}, {what}: a floor is missed")
    if misses and care == "normal" and not thresholds:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
