"""The entries of a user's dictionary, which are hidden whether or not they have a label."""

from collections.abc import Iterator

from hmmcore.analysis import Span
from hmmcore.dictionary import Dictionary, trie
from hmmcore.dictionary.labels import is_person
from hmmcore.native.arena import HEAP
from hmmcore.redaction.labels import PERSON, TERM
from hmmcore.redaction.searching import SearchableText
from hmmcore.text.characters import character_table


def find_entries(searched: SearchableText, dictionary: Dictionary) -> Iterator[Span]:
    text = searched.text
    for span in dictionary.forced_spans(text):
        label = PERSON if is_person(span.label or dictionary.tag_of(span.text)) else span.label
        yield span._replace(label=label or TERM, probability=1.0)
    # To a model an entry with a frequency is only evidence, but whoever listed it wants it hidden.
    slots = dictionary.matcher[0]
    lengths = trie.search(slots, character_table(), searched.codes, trie.WEIGHED, HEAP)[1]
    for start in lengths.nonzero()[0].tolist():
        end = start + int(lengths[start])
        if searched.edges[start] or searched.edges[end]:
            label = PERSON if is_person(dictionary.tag_of(text[start:end])) else TERM
            yield Span(start, end, text[start:end], label, 1.0, "dictionary")
