"""Street addresses in English text, including those of other countries that use an alphabet.

An address is found at one of its numbers, by the words beside it: `12 Main Street`, `Via Roma 17`,
`Søndergade 52`, `Suite 400`. From there it grows over the words and numbers on both sides. A
pattern with the flag `r` is matched backwards, from the end that it is given.
"""

import re
from collections.abc import Iterable, Iterator

import regex

from hmmcore.analysis import Span
from hmmcore.frequencies.stop_words import STOP_WORDS
from hmmcore.redaction.finders import street_words as words
from hmmcore.redaction.searching import SearchableText


def _any_of(choices: Iterable[str]) -> str:
    return f"(?i:{'|'.join(sorted(choices, key=lambda choice: (-len(choice), choice)))})"


_STREET_WORDS = words.STREETS | words.OTHER_STREETS | words.AFTER_THE_NAME | words.COMPASS
_ORDINARY = {*STOP_WORDS, "please", "near", "until", "since", "call", "tel", "phone"}
_ORDINARY -= words.PARTICLES | words.UNITS

_SURE_UNIT = r"""(?i: apt\.? | suite | p\.?[ ]?o\.?[ ]?box | postb(?:ox|us) | postfach
                   | psc | [adf]po[ ]a[aep] | unit[ ]\d+,?[ ]box )"""
_NAME = rf"""(?!{_any_of(words.MONTHS)}\b)
    (?: \p{{Lu}} [\p{{L}}\p{{M}}'’\-]{{0,30}} \b (?:(?<!\p{{L}}{{4}})\.)?
      | \d{{1,3}}(?:st|nd|rd|th) | {_any_of(words.PARTICLES)} \b )"""
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]?[ ]\d[A-Z]{2}\b | [A-Z]\d[A-Z][ ]?\d[A-Z]\d\b"
_WORD = r"[[\p{L}∆]--\p{Han}] [[\p{L}\p{M}'’\-]--\p{Han}]{0,40}"

_NUMBER = re.compile(r"(?a)\d(?<![\d.$£€:]\d)\d{0,5}+(?:[-/]\d{1,4}+)?[A-Za-z]?(?![\w%]|[.,:]\d)")
_AFTER_A_NUMBER = regex.compile(
    rf"""(?x) ,?[ ] (?:
        (?:{_NAME}[ ]){{1,4}} (?=\p{{Lu}}) {_any_of(words.STREETS | words.OTHER_STREETS)} \b
            (?<!(?i:supreme|high|district|federal|appeals|wall)[ ](?i:court|street))
      | (?P<small> (?:[\p{{L}}\d'’\-]++[ ]){{1,2}} {_any_of(words.STREETS)} ) \b
      | Broadway
      | (?=\p{{Lu}}|rue|av) {_any_of(words.BEFORE_THE_NAME)} \.? (?:[ ]{_NAME}){{1,5}}
      | (?P<unmarked> {_NAME} (?:[ ]{_NAME}){{0,3}} ) )"""
)
_UP_TO_A_NUMBER = regex.compile(
    rf"""(?rx) \b (?:
        {_SURE_UNIT} [ ]?\#?
      | (?=\p{{Lu}}|ru[eaú]|ul) {_any_of(words.BEFORE_THE_NAME)} \.? (?:[ ]{_NAME}){{1,5}} ,?[ ]
      | \p{{Lu}}\p{{L}}{{2,30}} {_any_of(words.ENDINGS)} \.?[ ]
      | \p{{L}}{{3,30}} [ ] {_any_of(words.AFTER_THE_NAME - {"u", "tee"})} \.?[ ]
      | \p{{Lu}}\p{{L}}{{2,30}} [ ] (?:u\.|tee|Street|Road|Avenue|Straße|Strasse) [ ] (?!20\d\d)
      | \p{{L}}{{3,30}} (?:stra(?:ß|ss)e|straat|gade|gatan|vägen|veien|katu) [ ]
      | \p{{Lu}}\p{{L}}{{1,30}} ,[ ] [A-Z]{{2}} [ ] (?=\d{{5}})
      | (?P<unmarked> {_NAME} (?:[ ]{_NAME}){{0,3}} ) [ ]
    ) \d [\dA-Za-z/\-]{{0,11}}"""
)
_CUE = regex.compile(
    r"""(?rix) \b (?: address(?:es)? (?:[ ](?:is|to|with))? :? | (?:side|corner)[ ]of
      | (?:(?:liv|resid)(?:es?|ed|ing)|located) [ ] (?:at|on|in)
      | (?:ship(?:ped)?|deliver(?:ed)?|sen[dt]|mail(?:ed)?|moved?) (?:[ ]it)? [ ]to ) \s{1,4}"""
)
_WEAK_CUE = regex.compile(r"(?ri)\b(?:at|to|on|in|is) |[:,]\s{1,3}|(?:\A|\n)\W{0,5}")
_UNIT = regex.compile(rf"(?x) (?P<gap>,?\s{{1,3}})? (?:{_SURE_UNIT}|(?i:unit|flat)) [ ]?\#?\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_POSTCODE_ENDING = re.compile(r"\d(?:[A-Z]{2}|[A-Z]\d)\b")
_LONE_POSTCODE = re.compile(rf"(?x) \b (?:{_POSTCODE})")
_CORNER = regex.compile(
    rf"""(?x) the[ ]corner[ ]of[ ] (?:[\w.]++[ ]){{1,7}}? and
        (?:[ ](?:{_NAME}|\d++|ul?\.)){{1,6}}+"""
)
_PIECE_BEFORE = regex.compile(
    rf"(?rxV1) (?<![\w$£€.:/\-]) (?: \d{{1,6}}[A-Za-z]?,? | {_WORD} | (?:\p{{L}}{{1,3}}\.)+ ) [ ]"
)
_LINE_BEFORE = regex.compile(
    rf"""(?rxV1) (?<= \A | \n | :[ ] | \b(?:at|to|in|is)[ ] ) [^\w\n]{{0,5}}
        (?P<line> (?= [^\n]{{0,80}}\d | US[A-Z]{{1,3}}[ ] )
            (?: (?:\d{{1,6}} | {_WORD} \.?) [ ] ){{1,6}}? (?: \d{{1,4}} | {_WORD} ) \.? )
        ,? \r?\n [^\w\n]{{0,5}}"""
)
_PIECE_AFTER = regex.compile(
    rf"""(?xV1) (?P<stop>\.)? (?P<gap> ,?[ ]{{0,2}} (?:\r?\n[^\w\n]{{0,5}}){{0,2}} ) (?<=\W) (?:
        (?P<number> {_POSTCODE} | (?:\d{{5}}-\d{{3,4}} | \#?\d{{1,6}}+[A-Za-z]?)
                                  (?! [\w%@] | [\-.:/]\d | [ ]\d{{3}}[\- ]\d ) )
      | (?P<word> \(? (?>{_WORD}) \)? ) (?![:@\d]) )
    (?= (?P<closes> [,.;?!\r\n] | \Z )? )"""
)
_MOST_PIECES_BEFORE, _MOST_PIECES_AFTER = 7, 18
_LIKELY, _UNSURE = 0.9, 0.5


def find_streets(searched: SearchableText, places: list[Span]) -> Iterator[Span]:
    """Yields the addresses of a text. `places` are the names of places that the model found."""
    text, done, place_ends = searched.text, 0, {place.end for place in places}
    for number in _NUMBER.finditer(text):
        if number.start() >= done and (core := _core(text, *number.span())):
            start, done = _grown_left(text, core[0], done), _grown_right(text, *core, place_ends)
            yield Span(start, done, text[start:done], "ADDRESS", _LIKELY)
    for ending in _POSTCODE_ENDING.finditer(text):
        if code := _LONE_POSTCODE.search(text, max(ending.start() - 5, 0), ending.end()):
            yield Span(*code.span(), code[0], "ADDRESS", _LIKELY)
    for corner in _CORNER.finditer(text) if "corner of" in text else ():
        yield Span(*corner.span(), corner[0], "ADDRESS", _UNSURE)


def _core(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Returns the stretch around a number that shows it to be in an address, if there is one."""
    after, before = _AFTER_A_NUMBER.match(text, end), _UP_TO_A_NUMBER.match(text, 0, end)
    if not (after or before):
        return None
    is_year = _YEAR.fullmatch(text, start, end)
    if after and not after["unmarked"]:
        is_prose = not _ORDINARY.isdisjoint((after["small"] or "").lower().split())
        is_dated = is_year and text[max(start - 4, 0) : start].lower().endswith(("in ", "the "))
        if not (is_prose or is_dated):
            return start, after.end()
    if before and not before["unmarked"]:
        return before.start(), end
    # A name with no word for a street needs a cue, a flat after it, or a second number.
    first = before.start() if before else start
    last = after.end() - after[0].endswith(".") if after and after["unmarked"] else end
    if is_year or (first, last) == (start, end):
        return None
    leftmost = _grown_left(text, first, 0)
    has_two_numbers = leftmost < first and text[leftmost : leftmost + 3].isdigit()
    cue = _WEAK_CUE if has_two_numbers else _CUE
    return (first, last) if cue.match(text, 0, leftmost) or _UNIT.match(text, last) else None


def _grown_left(text: str, start: int, limit: int) -> int:
    """Returns where an address starts, with its house number and all of its street's name."""
    at, in_small_letters = start, text[start].islower()
    for _ in range(_MOST_PIECES_BEFORE):
        if not (piece := _PIECE_BEFORE.match(text, limit, at)):
            break
        word, at = piece[0].rstrip(" .,"), piece.start()
        small = word.lower()
        if small in _ORDINARY:
            break
        if word[0].isdigit() or small in words.UNITS or small in words.BEFORE_THE_NAME:
            start = at
        elif word[0].isupper():
            # Before a house number this may be the end of somebody's name, unless it is a flat's.
            start = start if text[start].isdigit() else at
        elif not (in_small_letters or word in words.PARTICLES or word in _STREET_WORDS):
            break
    line = _UNIT.match(text, start) and _LINE_BEFORE.match(text, limit, start)
    return line.start("line") if line else start


def _grown_right(text: str, start: int, end: int, place_ends: set[int]) -> int:
    """Returns where an address ends, with its flat, its town and its postcode.

    A later line, or what may be a later sentence, counts only up to a number or a known place.
    """
    previous, in_small_letters = text[start:end].split()[-1].lower(), text[start:end].islower()
    at, is_apart, has_postcode, goes_on = end, False, False, False
    for _ in range(_MOST_PIECES_AFTER):
        piece = _PIECE_AFTER.match(text, at)
        if not piece or not piece["gap"] or (has_postcode and "\n" in piece["gap"]):
            break
        if piece["stop"] and not _may_have_a_stop(previous):
            break
        gap, number, word, at = piece["gap"], piece["number"], piece["word"], piece.end()
        is_apart |= "\n" in gap or bool(piece["stop"] and gap == " ")
        goes_on |= "," in gap or bool(number)
        if number:
            is_postcode = len(number) > 3 and previous not in words.UNITS
            if is_postcode or (gap == " " and (previous in words.UNITS or not is_apart)):
                end, is_apart, has_postcode = at, False, is_postcode and len(number) > 4
        elif word.lower() in _ORDINARY and not word.isupper():
            break
        elif is_apart:
            is_place = at in place_ends and piece["closes"] is not None
            end = at if is_place and "\n\n" not in text[end:at] else end
        elif word.lower() in _STREET_WORDS:
            end = at
        elif word[0].isupper() or (in_small_letters and goes_on):
            ends_the_name = word[0].isupper() and text[at : at + 2].islower()
            end = at if piece["closes"] is not None or ends_the_name else end
        previous = (word or number).lower()
    return end


def _may_have_a_stop(word: str) -> bool:
    """Tells whether a full stop after this word may be inside an address, as in `St. Apt. 4`."""
    return len(word) <= 4 and (word in _STREET_WORDS or word in words.UNITS or word.isdigit())
