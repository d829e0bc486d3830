"""This tells whether a span's probability reaches a threshold."""

from hmmcore.analysis.spans import Span


def is_likely(span: Span, min_probability: float) -> bool:
    return span.probability is None or span.probability >= min_probability
