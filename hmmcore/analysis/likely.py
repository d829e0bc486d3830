"""Leaves out the spans whose probability is below a threshold."""

from collections.abc import Iterable

from hmmcore.analysis.spans import Span


def is_likely(span: Span, min_probability: float) -> bool:
    return span.probability is None or span.probability >= min_probability


def likely_spans(spans: Iterable[Span], min_probability: float) -> list[Span]:
    if not min_probability:
        return list(spans)
    return [span for span in spans if is_likely(span, min_probability)]
