"""Goes once the first page imports these from `hmmcore.frequencies.keywords`."""

from hmmcore.frequencies.keywords import Keyword, keywords, rank_keywords

__all__ = ["Keyword", "keywords", "rank_keywords"]
