"""Which words a text uses: counts and keywords.

Words are compared folded, so spellings that differ only in case, width or script are one word.
"""
