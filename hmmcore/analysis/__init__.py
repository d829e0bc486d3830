"""Results as plain data. Offsets count code points in the text as given, end exclusive."""

from hmmcore.analysis.results import Analysis, Reading, Token, filled
from hmmcore.analysis.rows import span_rows
from hmmcore.analysis.spans import DOUBTFUL_BELOW, Span

__all__ = ["DOUBTFUL_BELOW", "Analysis", "Reading", "Span", "Token", "filled", "span_rows"]
