"""A column of tags is read here as entities, as word boundaries or as plain tags."""

from collections import Counter
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hmmcore.corpus.document import CorpusText, is_unspaced
from hmmcore.corpus.schemes import UNNAMED_TYPE, Chunks, split_tag
from hmmcore.corpus.spelling import respelling, usual_spellings
from hmmcore.corpus.table import Extract, Offer, StringColumn, TokenTable
from hmmcore.errors import Message

OUTSIDE = ("O", "")


def offer_tasks(document: CorpusText, table: TokenTable, tags: StringColumn) -> Offer:
    """Offers the tasks that tokens with a tag each can serve. A missing tag is the empty string."""
    if "0" in tags.values and any(len(tag) > 1 and split_tag(tag) for tag in tags.values):
        tags = tags.recode("O" if tag == "0" else tag for tag in tags.values)
    counts = Counter(tags.counts())
    del counts[""]
    offer: Offer = {}
    if _marks_words(counts) and document.scheme != "plain":
        return {"words": partial(_words, document, table, tags)}
    if _marks_spans(counts) and document.scheme != "plain":
        offer["entities"] = partial(_entities, document, table, tags, document.scheme)
    else:
        if 3 * counts["O"] > counts.total():
            offer["entities"] = partial(_entities, document, table, tags, "plain")
        offer["tags"] = partial(_tags, document, table, tags)
    sample = table.tokens.head()
    # A few long tokens are Latin words or numbers in a file of single characters.
    has_words = "tags" in offer or 10 * sum(len(token) > 1 for token in sample) > len(sample)
    if has_words and is_unspaced(sample):
        offer["words"] = table.as_words
    return offer


def words_first(offer: Offer) -> Offer:
    return dict(sorted(offer.items(), key=lambda item: item[0] != "words"))


def _marks_spans(counts: Counter[str]) -> bool:
    """Says whether the tags are of the kind `B-PER` and `O`, a few slips aside."""
    marked = sum(count for tag, count in counts.items() if split_tag(tag))
    outside = counts["O"] + counts["o"]
    # Parts of speech such as m, u and e look like bare prefixes, and types such as PER have none.
    typed = sum(count for tag, count in counts.items() if len(tag) > 1 and split_tag(tag))
    others = counts.total() - marked
    if others == 0:
        return marked > 0
    return marked >= others and (typed > 0 or marked - outside > 10 * others)


def _marks_words(counts: Counter[str]) -> bool:
    letters = Counter[str]()
    for tag, count in counts.items():
        letters[tag.upper()] += count
    positions = sum(letters[letter] for letter in "BMESI")
    return letters["B"] + letters["S"] > 0 and not letters["O"] and positions > 0.7 * counts.total()


def _tags(document: CorpusText, table: TokenTable, tags: StringColumn) -> Extract:
    for line in table.lines[~tags.spread(tags.values)]:
        document.note(line, Message("A token has no label."))
    return table.as_tags(tags)


def _words(document: CorpusText, table: TokenTable, tags: StringColumn) -> Extract:
    parts = [
        (tag.upper(), UNNAMED_TYPE) if tag.upper() in set("BMESI") else None for tag in tags.values
    ]
    _note_unreadable(document, table, tags, parts, Message("It was read as a word of its own."))
    chunks = Chunks.find([part or ("S", UNNAMED_TYPE) for part in parts], tags.ids, table.bounds())
    _note_faults(document, table, tags, chunks, document.scheme or chunks.scheme())
    starts_word = np.zeros(len(tags.ids), np.bool_)
    starts_word[chunks.spans[:, 0]] = True
    return table.as_words(starts_word)


def _entities(
    document: CorpusText, table: TokenTable, tags: StringColumn, scheme: str | None
) -> Extract:
    parts = [split_tag(tag) for tag in tags.values]
    if scheme == "plain":
        parts = [OUTSIDE if tag == "O" else ("I", tag) if tag else None for tag in tags.values]
    _note_unreadable(document, table, tags, parts, Message("It was read as O."))
    spelled = _one_spelling(document, table, tags, [part or OUTSIDE for part in parts])
    chunks = Chunks.find(spelled, tags.ids, table.bounds())
    scheme = scheme or chunks.scheme()
    malformed = _note_faults(document, table, tags, chunks, scheme)
    extract = table.extract("entities", chunks.spans, chunks.labels, scheme)
    return extract._replace(malformed=malformed)


def _one_spelling(
    document: CorpusText, table: TokenTable, tags: StringColumn, parts: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    uses = Counter[str]()
    for (_, label), count in zip(parts, tags.counts().values(), strict=True):
        uses[label] += count
    usual = usual_spellings(uses)
    for row in np.flatnonzero(tags.spread(usual[label] != label for _, label in parts)):
        label = parts[tags.ids[row]][1]
        document.note(table.lines[row], *respelling(label, usual[label]))
    return [(prefix, usual[label]) for prefix, label in parts]


def _note_unreadable(
    document: CorpusText,
    table: TokenTable,
    tags: StringColumn,
    parts: list[tuple[str, str] | None],
    action: Message,
) -> None:
    for row in np.flatnonzero(~tags.spread(parts)):
        message = Message("A token has no label.")
        if tags[row]:
            message = Message("“%(label)s” is not a label of this scheme.", label=tags[row][:40])
        document.note(table.lines[row], message, action)


def _note_faults(
    document: CorpusText, table: TokenTable, tags: StringColumn, chunks: Chunks, scheme: str
) -> NDArray[np.bool_]:
    no_start, no_end = chunks.faults(scheme)
    for row in chunks.spans[no_start, 0]:
        message = Message("%(label)s continues a span that has no start.", label=tags[row])
        document.note(table.lines[row], message, Message("The span was started here."))
    for row in chunks.spans[no_end & ~no_start, 1] - 1:
        message = Message("%(label)s is in a span that has no end.", label=tags[row])
        document.note(table.lines[row], message, Message("The span was ended here."))
    return no_start | no_end
