"""English abbreviations whose full stop belongs to the word, as patterns without that stop."""

import numpy as np
from numpy import uintp

from hmmcore.native.compiled import inlined
from hmmcore.native.strings import Codes, Integers


def _either(words: str) -> str:
    return "|".join(words.split())


# These lead into a name, so they never end a sentence.
_TITLES = _either(
    "mr mrs ms messrs mme dr drs prof rev fr hon pres gov sen rep gen lt col maj capt cmdr "
    "sgt cpl pvt adm brig supt insp amb mt vs cf"
)
_IN_ANY_CASE = _either(
    "st jr sr esq inc corp co ltd bros plc pty pvt dept univ assn ave blvd rd ft etc approx "
    "jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri rs ph\\.d "
    "ariz calif colo conn fla ga kan ky md mich minn mo mont neb nev okla tenn tex va vt wis wyo"
)
# In lower case, these are ordinary words.
_CAPITALISED = _either("Ala Ark Del Ill La Mar Mass Mon Ore Pa Wash")
_BEFORE_A_NUMBER = _either("no nos vol fig art sec ch pp")

TITLE = f"(?i:{_TITLES})"
ABBREVIATION = (
    rf"(?:(?:[A-Za-z]\.){{0,7}}[A-Za-z]|{TITLE}|(?i:{_IN_ANY_CASE})|{_CAPITALISED}"
    rf"|(?i:{_BEFORE_A_NUMBER})(?=\s?\.\s?\d))"
)

_LONGEST, _SMALL, _A, _Z = 6, 0x20, ord("a"), ord("z")


def _numbered(*patterns: str) -> Integers:
    words = "|".join(patterns).lower().split("|")
    return np.sort([int.from_bytes(word.encode()) for word in words if word.isalpha()])


TITLE_WORDS = _numbered(_TITLES)
ALL_WORDS = _numbered(_TITLES, _IN_ANY_CASE, _CAPITALISED, _BEFORE_A_NUMBER)


@inlined
def is_letter(code: int) -> bool:
    """From A to Z, in either case."""
    return _A <= code | _SMALL <= _Z


@inlined
def is_among(words: Integers, codes: Codes, start: int, end: int) -> bool:
    """Whether these letters, in any case, are one of TITLE_WORDS or of ALL_WORDS."""
    number, found = 0, False
    for at in range(start, min(end, start + _LONGEST + 1)):
        number = number << 8 | codes[uintp(at)] | _SMALL
    for k in range(len(words)):
        found |= words[k] == number
    return found
