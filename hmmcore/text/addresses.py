"""URLs and e-mail addresses. Every repeat is atomic or bounded, so a search is linear."""

import re

_URL_CHARACTERS = r"A-Za-z0-9À-ÖØ-öø-ɏ/#@$%&+=_~\-"
_URL_PUNCTUATION = r".,;:!?'*"
# Punctuation counts only before more of the URL, and brackets only in pairs.
_URL = rf"""
    (?i:https?://|ftp://|www\.)
    (?>(?: [{_URL_PUNCTUATION}]*+ [{_URL_CHARACTERS}]++
      | \( [{_URL_CHARACTERS}{_URL_PUNCTUATION}]++ \)
    )+)
"""
_EMAIL = r"""
    [A-Za-z0-9] [A-Za-z0-9._%+\-]{0,63}+ @ (?:[A-Za-z0-9\-]{1,63}+\.){1,8} [A-Za-z]{2,24}+
"""

ADDRESS = re.compile(rf"(?x: (?<![A-Za-z0-9]) (?:{_URL}|{_EMAIL}) )")
"""Matches a URL or an e-mail address.

Each match holds "://", "@" or "www.", in either case, which is far quicker to look for.
"""
