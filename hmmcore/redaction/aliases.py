"""The other ways in which a text may name a person, and whether a place in it really does.

John Smith is also `Smith`, `JOHN`, `J. Smith` and `jsmith`. 王建国 is also 建国, 老王, 王总 and the
王 of 王先生. But `smith` in small letters may be a trade, and the 王 of 王国 is half of a word.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import regex

from hmmcore.analysis import Span
from hmmcore.frequencies.stop_words import STOP_WORDS
from hmmcore.redaction.commonness import chinese_cost, english_commonness
from hmmcore.redaction.finders.people import is_doubtful
from hmmcore.redaction.finders.street_words import PARTICLES
from hmmcore.redaction.labels import PERSON
from hmmcore.redaction.searching import EDGE, Occurrence, SearchableText, spelling_of
from hmmcore.redaction.titles import CHINESE_TITLES, surname_of, without_title
from hmmcore.text.characters import fold
from hmmcore.text.sentences import HAN

_BEFORE_A_SURNAME, _AFTER_A_SURNAME = "老小阿", "总工哥姐叔婶姨嫂伯爷老董局处队导氏某"
_CHINESE_TITLE = re.compile(f"{CHINESE_TITLES}|姓|某")
_COUNTING = frozenset("一二两三四五六七八九十百千几这那每哪半整多0123456789")
_PARTS = regex.compile(r"[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)?")
_NO_NAMES = PARTICLES | {"jr", "sr", "ii", "iii", "the", "of", "and", "den", "al", "bin"}
_ORDINARY = frozenset(STOP_WORDS)
holds_together = regex.compile(r"(?:[\w\s\p{Cf}+'·-]|\.(?! )|(?<=\b\w)\.)*+").fullmatch
"""Tells whether folded text has no punctuation but what may stand in a name, as in `j. o'brien`."""
_OPENS_A_SENTENCE = regex.compile(r"""(?r)(?:\A|[.!?:\n"“‘(])\s{0,3}""")
_BESIDE_A_NUMBER = re.compile(r"\d (?!\d)\w+|\w+ \d")
_USUAL = 2
_HAS_ALIASES_FROM = 0.15
# These count the letters of a spelling.
_SHORTEST_JOINED, _SHORTEST_AT_A_SEAM, _SURELY_NO_CHANCE = 5, 4, 8
# These are the costs of a Chinese word that is one in nine million, and of one in 5,000.
_RARE, _COMMON = 16.0, 8.5


def looks_like_a_name(text: str) -> bool:
    """Tells whether a doubtful name is so unlike a word that its other spellings mean it too."""
    if HAN.match(text):
        return len(text) == 3 and bool(surname_of(fold(text))) and chinese_cost(text) > _RARE
    return len(text) > 2 and not english_commonness(text)


def owners_of_aliases(hidden: Mapping[str, Span]) -> dict[str, list[str]]:
    """Returns, for each alias, the people who have it. `hidden` has spans by their spellings.

    The fullest names go first, so that a name which is another's alias gets no aliases of its own.
    """
    people = {
        spelling: span
        for spelling, span in hidden.items()
        if span.label == PERSON and (span.probability or 0) >= _HAS_ALIASES_FROM
    }
    bare = {spelling: without_title(spelling) for spelling in people if not spelling.isascii()}
    titled = Counter(name for spelling, name in bare.items() if name != spelling)

    def fullness(spelling: str) -> tuple[bool, float]:
        name = bare.get(spelling, spelling)
        length = len(name) if name == spelling else max(len(name) - 0.5, 1.5)
        return not is_doubtful(people[spelling]), length

    owners: dict[str, list[str]] = {}
    for spelling in sorted(people, key=fullness, reverse=True):
        name, text = bare.get(spelling, spelling), people[spelling].text
        is_known = name in owners or (name in people and len(name) > 1)
        # 王先生 is the one 王 who is named in full, unless there is a 王女士 too.
        if name != spelling and is_known and titled[name] == 1:
            owners[spelling] = owners.get(name, [name]).copy()
        elif spelling not in owners:
            for alias in {name, *_aliases_of(text if name == spelling else name)} - {spelling}:
                owners.setdefault(alias, []).append(spelling)
    return owners


def _aliases_of(name: str) -> Iterator[str]:
    """Yields the other spellings of a person's name, as `spelling_of` gives them."""
    spelling = spelling_of(name)
    if HAN.match(spelling) and len(spelling) == len("".join(name.split())):
        yield from _chinese_aliases(spelling)
        return
    # In a name with capitals, a word without one is a particle or was taken in by mistake.
    parts = [
        spelling_of(part) for part in _PARTS.findall(name) if name.islower() or not part.islower()
    ]
    words = [part for part in parts if len(part) > 1 and part not in _NO_NAMES]
    yield from (word for word in words if word != spelling)
    if len(words) > 1:
        first, last = words[0], words[-1]
        joined = first + last, last + first, first[0] + last, last + first[0], first + last[0]
        yield from (each for each in joined if len(each) >= _SHORTEST_JOINED and each != spelling)


def _chinese_aliases(name: str) -> Iterator[str]:
    is_familiar = len(name) == 2 and name[0] in _BEFORE_A_SURNAME
    surname = surname_of(name[is_familiar:])
    given = name[is_familiar + len(surname) :]
    if not surname or len(given) > 2:
        return
    yield surname
    yield from [before + surname for before in _BEFORE_A_SURNAME]
    yield from [surname + after for after in (*_AFTER_A_SURNAME, "某某")]
    if not given or "某" in given or given in _AFTER_A_SURNAME:
        return
    if len(given) == 2:
        yield given
    yield from ("小" + given[-1], "阿" + given[-1], given[-1] + "哥", given[-1] + "姐")


def names_somebody(searched: SearchableText, place: Occurrence, is_whole: bool) -> bool:
    """Tells whether an occurrence of a name, or of an alias if not `is_whole`, means the person."""
    if not holds_together(searched.folded[place[0] : place[1]]):
        return False
    if HAN.match(place[2]):
        return _names_in_chinese(searched, place, is_whole)
    (start, end, spelling), edges = place, searched.edges
    piece = searched.text[start:end]
    if len(spelling) < _SHORTEST_AT_A_SEAM and not edges[start] == edges[end] == EDGE:
        return False
    if len(piece) > len(spelling):
        # Anita is not in `a nit a`, nor Ina in `in a`, but Will Brown is in `will_brown`.
        words = _PARTS.findall(piece)
        has_little_word = any(word in _ORDINARY or word == word[0].lower() for word in words)
        return not has_little_word or (is_whole and len(spelling) >= _SURELY_NO_CHANCE)
    if spelling in _ORDINARY:
        is_a_month = _BESIDE_A_NUMBER.search(searched.text, max(start - 2, 0), end + 2)
        return piece.istitle() and not (is_a_month or opens_a_sentence(searched.text, start))
    return not piece.islower() or english_commonness(piece) < _USUAL


def opens_a_sentence(text: str, start: int) -> bool:
    """Tells whether any word would have a capital at this place."""
    return _OPENS_A_SENTENCE.match(text, 0, start) is not None


def _names_in_chinese(searched: SearchableText, place: Occurrence, is_whole: bool) -> bool:
    (start, end, spelling), edges, folded = place, searched.edges, searched.folded
    opens, closes = edges[start] == EDGE, edges[end] == EDGE
    if len(spelling) == 1:
        if (opens and _CHINESE_TITLE.match(folded, end)) or folded[start - 1 : start] == "姓":
            return True
        is_counted = folded[start - 1 : start] in _COUNTING
        return opens and closes and not is_counted and chinese_cost(spelling) > _COMMON
    if end - start > len(spelling):
        return opens and closes
    if is_whole:
        return len(spelling) > 2 or opens or closes
    if opens and closes:
        return spelling not in _ORDINARY
    first, last = searched.whole_words(start, end)
    straddled = [folded[first : searched.whole_words(start, start)[1]]] * (not opens)
    straddled += [folded[searched.whole_words(end, end)[0] : last]] * (not closes)
    return all(chinese_cost(word) > _RARE for word in straddled)
