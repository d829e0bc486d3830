"""Discovery reads a document as a whole, to learn its own words and names."""

from hmmcore.discovery.passes import find, one_text

__all__ = ["find", "one_text"]
