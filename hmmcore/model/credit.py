"""What a dictionary decided beyond the spans that it gave, so that a result can say so."""

import numpy as np

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary
from hmmcore.tasks import Task
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, find_gaps


def credited(spans: list[Span], text: str, task: Task, dictionary: Dictionary) -> list[Span]:
    """Gives the source `dictionary` to the words that an entry kept whole or cut apart."""
    _, _, bars, *_ = dictionary.matcher
    has_cuts = bars.size > 0
    if task == "entities" or not (has_cuts or task == "tags"):
        return spans
    whole = {span[:2] for span in dictionary.forced_spans(text)}
    cuts: set[int] = set()
    if has_cuts:
        gaps = find_gaps(text, codes := codes_of(text))
        was_open = gaps != CUT
        dictionary.weigh_gaps(codes, gaps)
        cuts = set(np.flatnonzero(was_open & (gaps == CUT)).tolist()).difference(*whole)
    if not (whole or cuts):
        return spans
    return [
        span._replace(source="dictionary")
        if span.source == "model" and (span[:2] in whole or span.start in cuts or span.end in cuts)
        else span
        for span in spans
    ]
