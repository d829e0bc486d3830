"""The last step of redaction: a stand-in for each hidden span, and the key to them."""

from collections.abc import Sequence

import numpy as np

from hmmcore.analysis import Span
from hmmcore.collection.decisions import Decisions
from hmmcore.collection.index import Index
from hmmcore.collection.likely_merges import likely_merges
from hmmcore.collection.mentions import Mentions
from hmmcore.collection.outline import Outline
from hmmcore.dictionary.merges import last_heading
from hmmcore.redaction.deciding import Decided
from hmmcore.redaction.finders.people import is_doubtful
from hmmcore.redaction.keys import Edit, Key, numbers_after, place_of
from hmmcore.redaction.labels import PERSON, word_for, words_like
from hmmcore.redaction.searching import SearchableText
from hmmcore.text.characters import fold
from hmmcore.text.sentences import HAN, language_of

BLACK = "████"
"""A blacked-out stretch is always this long, since a name's length is a clue to it."""

_NO_OUTLINE = Outline([0, 0], [0], [], has_chapters=False)
_SHOWS_THE_LANGUAGE = 5_000
_INSIDE_A_NAME = ("", " ", ".", "_", "·", "-", "'", "’")


def merged(text: str, decided: Decided, decisions: Decisions) -> Decided:
    """Adds the index's sure merges and the user's own to the headings of the hidden spans."""
    headings, merges = decided.headings, {}
    named = [span for span in decided.spans if span.label == PERSON and not is_doubtful(span)]
    if len({headings[span.text] for span in named}) > 1:
        for entry, into, is_sure in likely_merges(index_of(Decided(named, headings)).entries, text):
            if is_sure and "某" not in entry.text + into.text:
                shorter, longer = sorted([entry.text, into.text], key=len)
                # Three characters are a whole Chinese name, so a longer one has a word too many.
                is_whole = len(shorter) > 2 and HAN.match(shorter)
                merges.update({longer: shorter} if is_whole else {shorter: longer})
    apart = {(d.text, d.value) for d in decisions if d.action == "apart"}
    own = {d.text: d.value for d in decisions if d.action == "merge"}
    if not (merges or apart or own):
        return decided

    def heading_of(text: str) -> str:
        name, guessed = " ".join(text.split()), last_heading(headings[text], merges)
        if name in own or (name, guessed) in apart or (name, last_heading(guessed, own)) in apart:
            return last_heading(name, own)
        return last_heading(guessed, own)

    return Decided(decided.spans, {text: heading_of(text) for text in headings})


def index_of(decided: Decided) -> Index:
    """Lists the hidden spans under their headings. A title is no part of a name here."""
    forms: dict[tuple[str, str | None], int] = {}
    rows = [
        (forms.setdefault((s.text, s.label), len(forms)), s.start, s.end) for s in decided.spans
    ]
    columns = np.array(rows, np.int32).reshape(-1, 3).T
    return Index.of(Mentions(list(forms), *columns), _NO_OUTLINE, decided.headings)


def with_names_joined(text: str, decided: Decided) -> tuple[list[Span], list[str]]:
    """Returns the spans to replace, and the heading of each.

    A doubtful word that touches a person is taken for more of that name, so the two get one
    stand-in. So do two halves of one person's name, as in `Smith John`.
    """
    spans: list[Span] = []
    headings: list[str] = []
    for span in decided.spans:
        heading = decided.headings[span.text]
        if not spans or not _goes_on(text, spans[-1], span, heading == headings[-1]):
            spans.append(span)
            headings.append(heading)
            continue
        last = spans[-1]
        whole, surer = text[last.start : span.end], max(last, span, key=lambda s: s[4] or 0)
        spans[-1] = Span(last.start, span.end, whole, *surer[3:])
        if is_doubtful(surer) or surer is span:
            headings[-1] = whole if is_doubtful(surer) else heading
    return spans, headings


def _goes_on(text: str, last: Span, span: Span, is_one_person: bool) -> bool:
    if not span.label == last.label == PERSON or span.start - last.end > 1:
        return False
    is_one = is_doubtful(last) or is_doubtful(span) or (is_one_person and last.text != span.text)
    return is_one and text[last.end : span.start] in _INSIDE_A_NAME


def stand_ins(
    searched: SearchableText, spans: Sequence[Span], headings: Sequence[str], earlier: Key
) -> dict[str, str]:
    """Returns a stand-in for each heading, numbered by its first mention.

    A number is skipped if the earlier key has it, or if the text seems to have that stand-in.
    """
    if not spans:
        return {}
    language = language_of(searched.text[:_SHOWS_THE_LANGUAGE]) if searched.has_chinese else "en"
    words = {label: word_for(label or "", language) for label in {span.label for span in spans}}
    folded = searched.folded + fold(" ".join(["", *earlier])) if earlier else searched.folded
    taken = {
        (word, number)
        for word in words.values()
        for like in words_like(word)
        for number in numbers_after(like, folded)
    }
    counts = dict.fromkeys(words.values(), 0)
    chosen = {name: stand_in for stand_in, name in earlier.items()}
    for span, heading in zip(spans, headings, strict=True):
        if heading not in chosen:
            word = words[span.label]
            counts[word] += 1
            while (word, counts[word]) in taken:
                counts[word] += 1
            space = " " * (word[-1].isascii() and (language == "en" or word[-1].isdigit()))
            chosen[heading] = f"[{word}{space}{counts[word]}]"
    return chosen


def key_to(
    chosen: dict[str, str],
    texts: Sequence[str],
    edits: Sequence[list[Edit]],
    redacted: Sequence[str],
    earlier: Key,
) -> Key:
    """Returns the key to the `redacted` texts, which `edits` made of `texts`."""
    key = Key(earlier | {stand_in: heading for heading, stand_in in chosen.items()})
    varied = {
        stand_in
        for text, own in zip(texts, edits, strict=True)
        for start, end, stand_in in own
        if text[start:end] != key[stand_in]
    }
    spellings: dict[tuple[str, str], list[str]] = {}
    for text, own, output in zip(texts, edits, redacted, strict=True) if varied else ():
        places: dict[tuple[str, str], list[str]] = {}
        shift = 0
        for start, end, stand_in in own:
            if stand_in in varied:
                name = place_of(stand_in, output, start + shift, start + shift + len(stand_in))
                places.setdefault((stand_in, name), []).append(text[start:end])
            shift += len(stand_in) - (end - start)
        for place, found in places.items():
            known = spellings.setdefault(place, found)
            # Where two texts read alike once they are redacted, both get the full name back.
            both = [a if a == b else key[place[0]] for a, b in zip(known, found, strict=False)]
            spellings[place] = both + max(known, found, key=len)[len(both) :]
    key.spellings = earlier.spellings | {
        place[1]: found for place, found in spellings.items() if set(found) - {key[place[0]]}
    }
    return key
