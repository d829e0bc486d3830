"""The model's own words, as rivals of an entry that would break one of them."""

from hmmcore.native.compiled import inlined
from hmmcore.scoring.hashing import HashTable
from hmmcore.scoring.word_costs import LONGEST_WORD, UNKNOWN, spelling_cost, word_cost
from hmmcore.text.characters import Codes
from hmmcore.text.gaps import CUT, Gaps

_REACH = LONGEST_WORD - 1


@inlined
def breaks_a_surer_word(
    costs: HashTable, table: Codes, codes: Codes, gaps: Gaps, start: int, end: int, cost: float
) -> bool:
    """Tells whether the text around an entry is cheaper to write with a word across its edge.

    完美|的 is cheaper than 完|美的, so `美的 3` gives way there. An entry that only joins the
    model's words never does.
    """
    first, last = _surroundings(gaps, start, end)
    if not (
        _is_crossed(costs, table, codes, first, start, last)
        or _is_crossed(costs, table, codes, first, end, last)
    ):
        return False
    with_entry = (
        spelling_cost(costs, table, codes, first, start)
        + min(cost, spelling_cost(costs, table, codes, start, end))
        + spelling_cost(costs, table, codes, end, last)
    )
    return spelling_cost(costs, table, codes, first, last) < with_entry - 1e-3


@inlined
def is_inside_a_word(
    costs: HashTable, table: Codes, codes: Codes, gaps: Gaps, start: int, end: int
) -> bool:
    """Tells whether an entry lies inside a surer word, as 黛玉 in 林黛玉 or 北京 in 北京大学."""
    first, last = _surroundings(gaps, start, end)
    for opening in range(first, start + 1):
        for closing in range(end + (opening == start), last + 1):
            if word_cost(costs, table, codes, opening, closing) < UNKNOWN:
                return breaks_a_surer_word(costs, table, codes, gaps, start, end, UNKNOWN)
    return False


@inlined
def _surroundings(gaps: Gaps, start: int, end: int) -> tuple[int, int]:
    first, last = start, end
    while first > max(start - _REACH, 0) and gaps[first] != CUT:
        first -= 1
    while last < min(end + _REACH, len(gaps) - 1) and gaps[last] != CUT:
        last += 1
    return first, last


@inlined
def _is_crossed(
    costs: HashTable, table: Codes, codes: Codes, first: int, gap: int, last: int
) -> bool:
    for opening in range(max(first, gap - _REACH), gap):
        for closing in range(gap + 1, min(last, opening + LONGEST_WORD) + 1):
            if word_cost(costs, table, codes, opening, closing) < UNKNOWN:
                return True
    return False
