"""A document's own words."""

from math import log

from hmmcore.dictionary.findings import Finding
from hmmcore.discovery.proposals import Proposals
from hmmcore.pipeline.passage import Passage
from hmmcore.scoring.scorers import Scorers
from hmmcore.text.characters import fold


def find_words(scorers: Scorers, text: str, passage: Passage, seen: Proposals) -> list[Finding]:
    return [
        Finding(word, None, round(count), round(count / (count + 1), 2), round(log(count) / 2, 2))
        for word, count in zip(seen.texts, seen.expected_counts(1)[:, 0].tolist(), strict=True)
        if count > 1.5 and len(word) > 1 and word.isalpha() and fold(word) not in scorers.known
    ]
