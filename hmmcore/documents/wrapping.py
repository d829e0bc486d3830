"""This module joins hard-wrapped lines, and leaves a text with a record on each line as it is.

One line cannot tell which it is, so the lines are judged together. They are wrapped if much of the
text is in lines of one width that stop in mid-sentence. Chinese and other lines are judged apart,
since Chinese breaks at any character and so fills its lines more evenly.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

from hmmcore.documents.paragraphs import is_heading
from hmmcore.text.abbreviations import TITLE

_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U000323af]")
_STOPS = ".!?。！？｡．…:："
_CLOSERS = "\"'”’»)]）」』】_*"
_STOP = re.compile(r"[。！？｡．]|\w[.!?](?!\w)")
_BULLET = re.compile(
    r"\s*(?:[-*•·–—#>|]+\s|[•●■◆]|\(?\d{1,2}[.)]\s|[（(]?[\d一-十]{1,3}[、）](?=\D))"
)
_TITLE = re.compile(rf"\b(?:{TITLE})\.$")
_NOT_ASCII = re.compile(r"[^!-~]")
_WORD = re.compile(r"[^\W\d_]+")
_HYPHENATED = re.compile(r"(?<![^\W\d_])([A-Za-z]+)-$")
_CLOSED_DASH = re.compile(r"\S(?:--|—)$")
_WIDTHS = {True: range(12, 121), False: range(24, 161)}
"""Chinese lines, and then other lines, may be wrapped at these widths in characters."""
_SHORTEST_BROKEN_LINE = 18
_LONG_BLOCK = 2_000
_MOST_HELD = 5_000
_LINES_ABOVE = 40
_FEW_LINES = 12


class JoinedLine(str):
    source: str
    """These lines of the file were joined into this one."""


def unwrap(lines: Sequence[str], is_known: bool = False, typeset: bool = False) -> list[str]:
    """Return the lines with each wrapped paragraph as one.

    A text `is_known` to be wrapped if its user says so. A `typeset` one may split words too, and
    a line of it that ends with a line feed is known to end its paragraph.
    """
    return _joined(lines, list(_wrapped_runs(lines, is_known or typeset)), typeset)


def unwrap_blocks(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """Join the lines of a stream. Only a long block of wrapped text keeps back its last lines."""
    above: list[str] = []
    held: list[str] = []
    for block in chain(blocks, [[]]):
        lines, seen = held + block, len(above)
        # The lines above are evidence too, without which a short block would be a guess.
        runs = [
            range(max(run.start - seen, 0), run.stop - seen)
            for run in _wrapped_runs(above + lines)
            if run.stop - seen > 1
        ]
        end = len(lines)
        if runs and sum(map(len, block)) >= _LONG_BLOCK and end - runs[-1].start < _MOST_HELD:
            end = runs.pop().start
        if end:
            yield _joined(lines[:end], runs)
        above, held = (above + lines[:end])[-_LINES_ABOVE:], lines[end:]


def _joined(lines: Sequence[str], runs: list[range], typeset: bool = False) -> list[str]:
    if not runs:
        return list(lines)
    has_hyphens = any(line.rstrip().endswith("-") for line in lines)
    words = Counter(_WORD.findall("\n".join(lines).lower()) if has_hyphens else ())
    joined: list[str] = []
    done = 0
    for run in runs:
        paragraph = JoinedLine(join_lines(own := lines[run.start : run.stop], words, typeset))
        paragraph.source = "\n".join(own)
        joined += [*lines[done : run.start], paragraph]
        done = run.stop
    return [*joined, *lines[done:]]


def join_lines(
    lines: Sequence[str], words: Counter[str] | None = None, typeset: bool = False
) -> str:
    """Join lines, with a space between Latin words only. `words` tells which words were split."""
    pieces = [lines[0].rstrip()]
    for line in filter(None, map(str.strip, lines[1:])):
        last = pieces[-1]
        if words and (half := _HYPHENATED.search(last)) and (rest := _WORD.match(line)):
            is_known = (half[1] + rest[0]).lower() in words
            if line[0].islower() and (is_known or (typeset and words[rest[0].lower()] == 1)):
                pieces[-1] = last[:-1]
        elif last and not last.endswith("\xad") and _needs_space(last, line):
            pieces.append("" if typeset and _CLOSED_DASH.search(last) else " ")
        pieces.append(line)
    return "".join(piece.removesuffix("\xad") for piece in pieces)


def _needs_space(before: str, after: str) -> bool:
    """A quotation mark or digit at the break is judged by its neighbours."""
    both_letters = (before[-1] + after[0]).isascii() and (before[-1] + after[0]).isalpha()
    in_chinese = _is_chinese(before) or _is_chinese(after)
    return both_letters or not (in_chinese and _WIDE.search(before[-4:] + after[:4]))


def _wrapped_runs(lines: Sequence[str], is_known: bool = False) -> Iterator[range]:
    """Yield the lines of each wrapped paragraph, with any empty lines that part them."""
    solid = [number for number, line in enumerate(lines) if line and not line.isspace()]
    texts = [lines[number].rstrip() for number in solid]
    chinese = list(map(_is_chinese, texts))
    widths = {}
    for script in set(chinese):
        own = [text for text, its in zip(texts, chinese, strict=True) if its == script]
        width = _full_width(own, script)
        is_wrapped = is_known or (10 * len(own) > len(texts) and _are_wrapped(own, width, script))
        widths[script] = width if is_wrapped and width in _WIDTHS[script] else None
    is_indented = 2 * sum(text[0].isspace() for text in texts) > len(texts)
    if not any(widths.values()) and not is_indented:
        return
    is_double_spaced = len(solid) > 3 and solid[-1] - solid[0] >= 2 * (len(solid) - 1)
    first = 0
    for at, line in enumerate(texts):
        if at + 1 < len(texts) and solid[at + 1] - solid[at] <= 1 + is_double_spaced:
            following, wrap = texts[at + 1], widths[chinese[at]]
            ends_block = lines[solid[at]].endswith("\n")
            if (
                not ends_block
                and _can_follow(line, following)
                and (
                    _runs_on(line, following, wrap, chinese[at], at == first)
                    if wrap
                    else is_indented and chinese[at] and _is_broken_off(line, following)
                )
            ):
                continue
        # Items of a list can be as even in length as wrapped lines, but have no full stops.
        if at > first and (_ends_sentence(line) or any(map(_STOP.search, texts[first : at + 1]))):
            yield range(solid[first], solid[at] + 1)
        first = at + 1


def _is_chinese(line: str) -> bool:
    """Return whether a line has more than a name or two in Chinese, at three bytes a character."""
    is_wide = not line.isascii() and len(line.encode(errors="replace")) > 1.3 * len(line)
    return is_wide and bool(_WIDE.search(line))


def _full_width(lines: list[str], chinese: bool) -> int:
    """Return the usual length of a full line, were the lines wrapped."""
    lengths = sorted(map(len, lines))
    # Chinese lines are longer where they hold digits or letters, and others never pass the width.
    wanted = sum(lengths) * (0.5 if chinese else 0.85)
    return next(n for n, done in zip(lengths, accumulate(lengths), strict=True) if done >= wanted)


def _are_wrapped(lines: list[str], width: int, chinese: bool) -> bool:
    """Return whether full lines hold half the text and stop anywhere, and short ones at a stop."""
    if width not in _WIDTHS[chinese]:
        return False
    least, most = (width - 2, width + 2) if chinese else (width * 0.8, width * 1.1)
    full = [line for line in lines if least <= len(line) <= most]
    total = sum(map(len, lines))
    if 2 * sum(map(len, full)) < total:
        return False
    broken = [line for line in full if not _ends_sentence(line) and line[-1] not in "，,；;"]
    endings = [line for above, line in pairwise(lines) if len(line) < least <= len(above)]
    too_long = [line for line in lines if len(line) > most and not _has_narrow(line, chinese)]
    # With so few lines, equal lengths may be chance. A sentence that visibly goes on is not.
    goes_on = not chinese and any(a[0].isupper() and b[0].islower() for a, b in pairwise(lines))
    is_exact = len(lines) > 2 and max(Counter(map(len, full)).values()) > 1
    return (
        2 * len(broken) >= len(full)
        and (len(full) > 5 or (is_exact if chinese else goes_on or len(broken) > 2))
        and (len(full) > _FEW_LINES or _fill_their_width(lines, broken, chinese))
        and 3 * sum(map(_ends_sentence, [*endings, lines[-1]])) >= 2 * max(len(endings), 1)
        and (10 * sum(map(len, too_long)) < total or (goes_on and len(too_long) == 1))
        and 10 * sum(bool(_STOP.search(line)) for line in lines) >= len(lines)
    )


def _fill_their_width(lines: list[str], broken: list[str], chinese: bool) -> bool:
    """Return whether most lines stop just where a program would wrap them, as posts do not."""
    if chinese:
        lengths = Counter(len(line) for line in broken if not _has_narrow(line, chinese))
        return 3 * max(lengths.values(), default=0) >= 2 * lengths.total()
    width = max(map(len, broken), default=0)
    pairs = [(line, below.split()[0]) for line, below in pairwise(lines) if line in broken]
    is_forced = [len(line) + len(word) + 3 >= width for line, word in pairs]
    return 4 * sum(is_forced) >= 3 * len(pairs) and not (
        len(pairs) > 3 and all(word.istitle() for _, word in pairs)
    )


def _has_narrow(line: str, chinese: bool) -> bool:
    """Return whether a Chinese line has digits or letters, of which two fit in one place."""
    return chinese and len(line.encode("ascii", "ignore")) > 3


def _ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS + " ")[-1:] in _STOPS


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _can_follow(line: str, following: str) -> bool:
    return (
        _indent(following) <= _indent(line) + 1
        and "\t" not in line.lstrip()
        and not (is_heading(line) or is_heading(following))
        and not (_BULLET.match(following) and (not line[-1].isalpha() or _BULLET.match(line)))
    )


def _runs_on(line: str, following: str, width: int, chinese: bool, opens: bool) -> bool:
    """Return whether the line ends only because the next character or word did not fit."""
    next_word = following.split(maxsplit=1)[0]
    if chinese:
        # A paragraph's indent may have been lost, and a Latin word moves down whole.
        latin = len(_NOT_ASCII.split(next_word, maxsplit=1)[0])
        room, leeway = width - len(line) - latin - 2 * opens, max(2, width // 8)
    else:
        room, leeway = width - len(line) - 1 - len(next_word), width // 5
    if not _ends_sentence(line) or _TITLE.search(line):
        return room <= leeway or (not chinese and next_word[0].islower())
    # After a full stop there may be a new speaker, or a heading, which is short and has none.
    return (
        room <= leeway // 4
        and not (line[-1] in "”」" and next_word[0] in "“「")
        and (len(following) > 0.8 * width or bool(_STOP.search(following)) or next_word.islower())
    )


def _is_broken_off(line: str, following: str) -> bool:
    """Books with a paragraph on each indented line still have wrapped letters and songs."""
    return (
        len(line.lstrip()) >= _SHORTEST_BROKEN_LINE
        and _indent(line) == _indent(following) > 0
        and (line[-1].isalpha() or line[-1] in "，、")
        and (bool(_STOP.search(line)) or line.count("，") > 1)
    )
