"""Texts with character offsets become tokens with spans here, and their slips are mended."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.pieces import characters_of, parted_at
from hmmcore.corpus.records import Mention, Record, RecordReader, read_records
from hmmcore.corpus.spelling import respelling, usual_spellings
from hmmcore.corpus.table import Extent, Extract, Offer, StringColumn, TokenTable
from hmmcore.corpus.versions import chosen
from hmmcore.errors import Message
from hmmcore.text.english import token_offsets
from hmmcore.text.sentences import language_of, split_sentences

_LONGEST_SENTENCE = 300
_LONGEST_SPAN = 5_000
_SEARCH_WIDTH = 16
_LEFT_OUT = Message("The span was left out.")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_INSIDE_WORD = re.compile("[A-Za-zÀ-ɏ\u0300-\u036f]{2}|[0-9]{2}")


def offer_entities(reader: RecordReader, document: CorpusText, utf16: bool = False) -> Offer:
    """Parses a JSON format that marks only entities, given how to read one of its objects."""
    return {"entities": partial(as_entities, document, settled_records(document, reader, utf16))}


def settled_records(document: CorpusText, reader: RecordReader, utf16: bool) -> list[Record]:
    """Reads records whose mentions count code points, lie in the text, and are sorted and apart.

    `utf16` says how the tool usually counts, for a file that does not show it.
    """
    records = _in_code_points(document, read_records(document, reader), utf16)
    records = [record._replace(mentions=_mended(document, record)) for record in records]
    for record in records:
        document.versions.setdefault(record.example, []).append((document, record))
    return records


def as_entities(document: CorpusText, records: Sequence[Record]) -> Extract:
    """Chinese is read by characters, English by words. Only long texts are cut into sentences."""
    records = list(chosen(document, records))
    spans: list[tuple[int, int, str]] = []
    sentences: list[Extent] = []
    usual = usual_spellings(
        Counter(mention.label or "" for record in records for mention in record.mentions)
    )

    def tokens() -> Iterator[str]:
        offset = documents = 0
        for record in records:
            offsets, breaks = _tokenized(record)
            starts = [start for start, _ in offsets]
            found = list(_over_tokens(document, record, offsets))
            for start, end, label in found:
                if usual[label] != label:
                    document.note(record.line, *respelling(label, usual[label]), record.row())
                spans.append((offset + start, offset + end, usual[label]))
            inside = {token for start, end, _ in found for token in range(start + 1, end)}
            edges = sorted({0, len(starts), *(bisect_left(starts, at) for at in breaks)} - inside)
            documents += len(edges) > 2
            sentences.extend((b - a, record.line, documents) for a, b in pairwise(edges))
            offset += len(offsets)
            yield from [record.text[start:end] for start, end in offsets]

    return TokenTable.of_sentences(StringColumn.of(tokens()), sentences).as_entities(spans)


def _tokenized(record: Record) -> tuple[list[tuple[int, int]], list[int]]:
    """Returns the tokens' offsets, and where the sentences start."""
    text = record.text
    is_long = len(text) > _LONGEST_SENTENCE or "\n" in text
    breaks = [start for start, _ in split_sentences(text)] if is_long else []
    if language_of(text) == "zh":
        return characters_of(text), breaks
    # A mention may end at the hyphen of "London-based", which would be one token.
    edges = {edge for mention in record.mentions for edge in mention[:2]}
    tokens = token_offsets(text, split_sentences(text)).tolist()
    return parted_at(tokens, (edge for edge in edges if not _is_inside_word(text, edge))), breaks


def _over_tokens(
    document: CorpusText, record: Record, offsets: list[tuple[int, int]]
) -> Iterator[tuple[int, int, str]]:
    reach = 0
    for mention in record.mentions:
        first = bisect_right(offsets, mention.start, key=lambda token: token[1])
        last = bisect_left(offsets, mention.end, key=lambda token: token[0])
        if mention.label is None:
            _note(document, record, mention, Message("has no label"), _LEFT_OUT)
        elif not reach <= first < last:
            _note(document, record, mention, Message("overlaps another"), _LEFT_OUT)
        else:
            if (offsets[first][0], offsets[last - 1][1]) != mention[:2]:
                action = Message("The span was widened to whole words.")
                _note(document, record, mention, Message("has an end inside a word"), action)
            reach = last
            yield first, last, mention.label


def _mended(document: CorpusText, record: Record) -> list[Mention]:
    placed = (_placed(document, record, mention) for mention in record.mentions)
    kept: list[Mention] = []
    # Of two that overlap, the earlier stays, then the longer.
    for mention in sorted(filter(None, placed), key=lambda found: (found.start, -found.end)):
        if kept and mention.start < kept[-1].end:
            _note(document, record, mention, Message("overlaps another"), _LEFT_OUT)
        else:
            kept.append(mention)
    return kept


def _placed(document: CorpusText, record: Record, mention: Mention) -> Mention | None:
    text, note = record.text, partial(_note, document, record, mention)
    start, end, label, quote = mention
    if quote and not _matches_quote(text, mention):
        near = max(0, min(start, len(text)) - _SEARCH_WIDTH)
        window = text[near : near + len(quote) + 2 * _SEARCH_WIDTH]
        fault = Message("is not on its text, “%(text)s”", text=_printable(quote))
        if window.count(quote) != 1:
            note(fault, _LEFT_OUT)
            return None
        note(fault, Message("The span was moved to its text."))
        start = near + window.index(quote)
        end = start + len(quote)
    if start < 0 or end > len(text):
        note(Message("runs past the end of the text"), _LEFT_OUT)
    elif end - start > _LONGEST_SPAN:
        note(Message("is too long"), _LEFT_OUT)
    elif start >= end or (covered := text[start:end]).isspace():
        note(Message("is empty"), _LEFT_OUT)
    else:
        if covered != covered.strip():
            note(Message("has a space at its edge"), Message("The span was trimmed."))
        return Mention(end - len(covered.lstrip()), start + len(covered.rstrip()), label)
    return None


def _in_code_points(document: CorpusText, records: list[Record], utf16: bool) -> list[Record]:
    """A browser counts an emoji as two. One way holds for a whole file: the one that fits it."""
    converted = [_from_utf16(record) for record in records]
    differing = [pair for pair in zip(records, converted, strict=True) if pair[0] != pair[1]]
    if not differing:
        return records
    names = Counter(
        record.text[mention.start : mention.end]
        for record, other in zip(records, converted, strict=True)
        if record == other
        for mention in record.mentions
        if 0 <= mention.start < mention.end <= mention.start + _LONGEST_SPAN
    )
    lead = sum(_fit(other, names) - _fit(record, names) for record, other in differing)
    if lead == 0:
        action = Message("It was counted as two.") if utf16 else Message("It was counted as one.")
        message = Message("The offsets do not show whether an emoji counts as one or as two.")
        for record, _ in differing:
            document.note(record.line, message, action, record.row())
    return converted if lead > 0 or (lead == 0 and utf16) else records


def _from_utf16(record: Record) -> Record:
    pairs = [match.start() + index for index, match in enumerate(_ASTRAL.finditer(record.text))]
    if not pairs:
        return record
    halves = {start + 1 for start in pairs}

    def convert(offset: int) -> int:
        return -1 if offset in halves else offset - bisect_left(pairs, offset)

    mentions = [m._replace(start=convert(m.start), end=convert(m.end)) for m in record.mentions]
    return record._replace(mentions=mentions)


def _fit(record: Record, names: Counter[str]) -> int:
    """Scores how much the record's mentions look like names at these offsets."""
    text, score = record.text, 0
    for mention in record.mentions:
        if not 0 <= mention.start < mention.end <= min(len(text), mention.start + _LONGEST_SPAN):
            score -= 4
            continue
        covered = text[mention.start : mention.end]
        score += 8 * (bool(mention.quote) and _matches_quote(text, mention)) + 2 * (
            covered in names
        )
        score -= sum(_is_inside_word(text, edge) for edge in mention[:2])
        score -= sum(not letter.isalnum() for letter in (covered[0], covered[-1]))
    return score


def _matches_quote(text: str, mention: Mention) -> bool:
    """Label Studio quotes a line break as a backslash and an n, and trims the quote."""
    start = max(mention.start, 0)
    covered = text[start : min(max(mention.end, 0), start + _LONGEST_SPAN)]
    quote = mention.quote or ""
    return covered == quote or covered.split() == quote.replace("\\n", "\n").split()


def _is_inside_word(text: str, offset: int) -> bool:
    return offset > 0 and bool(_INSIDE_WORD.match(text, offset - 1))


def _printable(text: str) -> str:
    return " ".join(text[:40].split()).encode(errors="replace").decode()


def _note(
    document: CorpusText, record: Record, mention: Mention, fault: Message, action: Message
) -> None:
    message = Message(
        "The span %(label)s from %(start)s to %(end)s %(fault)s.",
        label=_printable(mention.label or ""),
        start=mention.start,
        end=mention.end,
        fault=fault,
    )
    near = max(0, min(mention.start, len(record.text)) - 60)
    document.note(record.line, message, action, record.row(near))
