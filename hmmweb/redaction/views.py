"""These functions give what each view of the redaction page shows of a review."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hmmcore.analysis import DOUBTFUL_BELOW, Span
from hmmcore.collection.decisions import Decision
from hmmcore.collection.index import Entry, Index
from hmmcore.collection.outline import page_edges
from hmmcore.redaction.deciding import Decided
from hmmcore.redaction.labels import PERSON
from hmmcore.redaction.replacing import index_of
from hmmcore.redaction.searching import spelling_of
from hmmcore.text.encodings import decode
from hmmweb.redaction.review import Review
from hmmweb.workspace.paging import listing, page_of

ROWS_A_PAGE, CONTEXTS_A_ROW, CONTEXTS_A_PAGE = 15, 2, 50
MOST_LEFT, MOST_TO_MERGE_WITH, LONGEST_SHOWN = 60, 300, 20_000
_AROUND = 70


class Context(NamedTuple):
    before: str
    text: str
    after: str


class NameToReview(NamedTuple):
    entry: Entry
    probability: float
    is_hidden: bool
    stand_in: str = ""
    contexts: tuple[Context, ...] = ()


class Where(NamedTuple):
    """This is the part of a view that is asked for. An offset names an entry, for secrecy."""

    part: int = 1
    at: int = -1
    find: str = ""


def to_check(review: Review, where: Where) -> dict[str, Any]:
    """Lists the doubtful names that are hidden, and then the likeliest of those that are not."""
    left = index_of(review.left)
    settled = {spelling_of(d.text) for d in review.decisions if d.action in ("reject", "label")}
    doubtful = _unsettled(_names(review.hidden, review.decided, True), settled)
    # A name that is hidden in some of its places is asked about once.
    settled.update(spelling_of(name.entry.text) for name in doubtful)
    likeliest = _unsettled(_names(left, review.left, False), settled)
    likeliest.sort(key=lambda name: -name.probability)
    page = listing([*doubtful, *likeliest[:MOST_LEFT]], where.part, ROWS_A_PAGE)
    rows = [_in_context(review, review.hidden if row.is_hidden else left, row) for row in page.rows]
    return {"page": page, "rows": rows, "doubtful_count": len(doubtful)}


def hidden(review: Review, where: Where) -> dict[str, Any]:
    names = _names(review.hidden, review.decided, True)
    page = listing(review.hidden.search(where.find), where.part, ROWS_A_PAGE)
    rows = [_in_context(review, review.hidden, names[entry.number]) for entry in page.rows]
    return {"page": page, "rows": rows}


def one_name(review: Review, where: Where) -> dict[str, Any]:
    index = review.hidden
    if not (entry := index.entry_at(where.at)):
        return hidden(review, where) | {"view": "hidden"}
    name = _in_context(review, index, _names(index, review.decided, True)[entry.number])
    starts, ends = index.places(entry)
    page = listing(
        list(zip(starts.tolist(), ends.tolist(), strict=True)), where.part, CONTEXTS_A_PAGE
    )
    others = [each for each in index.search(label=entry.label or "") if each is not entry]
    return {
        "name": name._replace(contexts=tuple(_context(review, *place) for place in page.rows)),
        "page": page,
        "others": others[:MOST_TO_MERGE_WITH] if entry.label == PERSON else [],
    }


def text(review: Review, where: Where) -> dict[str, Any]:
    prose, spans = review.secrets.prose.text, review.decided.spans
    page = page_of(page_edges(prose), where.part)
    first, last = (bisect_left(spans, (edge,)) for edge in (page.start, page.end))
    # A span that runs over the edge of a page is shown whole, on the page where it starts.
    start = max(page.start, spans[first - 1].end if first else 0)
    end = max(page.end, spans[last - 1].end if last else 0)
    return {"page": page, "text": prose, "spans": spans[first:last], "start": start, "end": end}


def result(review: Review, where: Where) -> dict[str, Any]:
    files = review.files
    is_text = len(files) == 1 and files[0].name.endswith(".txt")
    redacted = decode(files[0].data)[0] if is_text else None
    return {"files": files, "redacted": redacted, "longest_shown": LONGEST_SHOWN}


def grouped_decisions(review: Review) -> list[list[Decision]]:
    """Groups the decisions, the latest first. The spellings that one press kept are one group."""
    groups: dict[Decision, list[Decision]] = {}
    for decision in review.decisions:
        # A rejection's value is the heading that its spelling was listed under.
        key = decision._replace(text="") if decision.action == "reject" else decision
        groups.setdefault(key, []).append(decision)
    return list(groups.values())[::-1]


VIEWS: Mapping[str, Callable[[Review, Where], dict[str, Any]]] = {
    "check": to_check,
    "hidden": hidden,
    "name": one_name,
    "text": text,
    "result": result,
}


def _names(index: Index, decided: Decided, is_hidden: bool) -> list[NameToReview]:
    """Returns each entry with the probability of its likeliest mention."""
    likeliest = [0.0] * len(index.entries)
    for number, span in zip(index.numbers.tolist(), decided.spans, strict=True):
        likeliest[number] = max(likeliest[number], _probability(span))
    return [NameToReview(*pair, is_hidden) for pair in zip(index.entries, likeliest, strict=True)]


def _unsettled(names: list[NameToReview], settled: set[str]) -> list[NameToReview]:
    """Returns the doubtful names whose spellings are not settled, the least likely first."""
    doubtful = (name for name in names if name.probability < DOUBTFUL_BELOW)
    unsettled = (name for name in doubtful if spelling_of(name.entry.text) not in settled)
    return sorted(unsettled, key=lambda name: (name.probability, name.entry.first))


def _probability(span: Span) -> float:
    return 1.0 if span.probability is None else span.probability


def _in_context(review: Review, index: Index, name: NameToReview) -> NameToReview:
    starts, ends = index.places(name.entry)
    chosen = sorted({0, len(starts) // 2})[:CONTEXTS_A_ROW]
    contexts = tuple(_context(review, int(starts[each]), int(ends[each])) for each in chosen)
    stand_in = review.stand_in_at(int(starts[0])) if name.is_hidden else ""
    return name._replace(contexts=contexts, stand_in=stand_in)


def _context(review: Review, start: int, end: int) -> Context:
    whole = review.secrets.whole.text
    before, after = whole[max(start - _AROUND, 0) : start], whole[end : end + _AROUND]
    return Context(before.replace("\n\n", " ¶ "), whole[start:end], after.replace("\n\n", " ¶ "))
