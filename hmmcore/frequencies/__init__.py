"""Which words a text uses: counts, keywords, and what sets groups of texts apart.

Words are compared folded, so spellings that differ only in case, width or script are one word.
"""
