"""Which doubtful names are hidden at each level of care.

A doubtful name is hidden if its probability, times a weight, reaches the level's threshold. The
weights hold what the model cannot see in one sentence. They and the thresholds were chosen with
`python -m benchmarks.redaction`, and need choosing again when a built-in model changes.
"""

from collections.abc import Sequence

from hmmcore.analysis import Span
from hmmcore.redaction.aliases import opens_a_sentence
from hmmcore.redaction.commonness import chinese_cost, english_commonness
from hmmcore.redaction.finders.people import is_doubtful, is_too_common_to_follow
from hmmcore.redaction.labels import PERSON
from hmmcore.text.sentences import HAN

CARE = {"low": 0.2, "normal": 0.05, "high": 0.02}

_IN_AN_ALPHABET, _ONE_CHARACTER, _BESIDE_A_NAME = 1.9, 0.55, 2.0
# People recur. So a name weighs the root of its count, and in a long Chinese text somewhat less.
_IN_A_LONG_TEXT, _LONG_TEXT = 0.6, 500
# An ordinary English word weighs this for each of its levels of commonness. Its letter case is
# in doubt at the start of a sentence, and in a text without capitals.
_IN_SMALL_LETTERS, _IN_DOUBT, _CAPITALISED = 0.25, 0.45, 0.8
_ORDINARY_CHINESE, _ORDINARY_COST = 0.5, 11.0
_MOST_WEIGHT = 4.0


def likely_enough(text: str, spans: Sequence[Span], care: str) -> list[Span]:
    """Returns the spans of a text without the doubtful people that this much care leaves."""
    chosen, doubtful, name_edges = [], dict[str, list[Span]](), set[int]()
    for span in spans:
        if is_doubtful(span):
            doubtful.setdefault(span.text, []).append(span)
            continue
        chosen.append(span)
        if span.label == PERSON:
            name_edges.add(span.start - (text[span.start - 1 : span.start] == " "))
            name_edges.add(span.end + (text[span.end : span.end + 1] == " "))
    threshold = CARE[care]
    for name, own in doubtful.items():
        weight = _weight(name, len(own), len(text))
        if weight * _BESIDE_A_NAME * max(span.probability or 0 for span in own) < threshold:
            continue
        weight *= _weight_as_a_word(text, own[0])
        for span in own:
            is_beside = span.start in name_edges or span.end in name_edges
            in_place = min(weight * _BESIDE_A_NAME if is_beside else weight, _MOST_WEIGHT)
            if in_place * (span.probability or 0) >= threshold:
                chosen.append(span)
    return chosen


def _weight(name: str, count: int, text_length: int) -> float:
    if is_too_common_to_follow(name):
        return _ONE_CHARACTER if HAN.match(name) else _IN_AN_ALPHABET
    if not HAN.match(name):
        return _IN_AN_ALPHABET * count**0.5
    return count**0.5 * (_IN_A_LONG_TEXT if text_length > _LONG_TEXT else 1)


def _weight_as_a_word(text: str, span: Span) -> float:
    name = span.text
    if HAN.match(name):
        return _ORDINARY_CHINESE if len(name) > 1 and chinese_cost(name) < _ORDINARY_COST else 1
    if name.islower():
        weight = _IN_DOUBT if text[:_LONG_TEXT].islower() else _IN_SMALL_LETTERS
    else:
        weight = _IN_DOUBT if opens_a_sentence(text, span.start) else _CAPITALISED
    return weight ** english_commonness(name)
