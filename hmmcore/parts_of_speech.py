"""Parts of speech: the names of the tags of `zh-pos`, and the tags that a dictionary sets."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hmmcore.analysis import Span
from hmmcore.errors import Message

if TYPE_CHECKING:
    from hmmcore.dictionary import Dictionary
    from hmmcore.model import Model

TAG_NAMES = {
    "a": Message("adjective"),
    "ad": Message("adjective as adverb"),
    "an": Message("adjective as noun"),
    "Ag": Message("adjective morpheme"),
    "b": Message("distinguishing word"),
    "Bg": Message("distinguishing morpheme"),
    "c": Message("conjunction"),
    "d": Message("adverb"),
    "Dg": Message("adverb morpheme"),
    "e": Message("interjection"),
    "f": Message("direction word"),
    "h": Message("prefix"),
    "i": Message("idiom"),
    "j": Message("abbreviation"),
    "k": Message("suffix"),
    "l": Message("set phrase"),
    "m": Message("numeral"),
    "Mg": Message("numeral morpheme"),
    "n": Message("noun"),
    "Ng": Message("noun morpheme"),
    "nr": Message("personal name"),
    "ns": Message("place name"),
    "nt": Message("organisation name"),
    "nx": Message("word in a foreign script"),
    "nz": Message("other proper noun"),
    "o": Message("onomatopoeia"),
    "p": Message("preposition"),
    "q": Message("measure word"),
    "r": Message("pronoun"),
    "Rg": Message("pronoun morpheme"),
    "s": Message("place word"),
    "t": Message("time word"),
    "Tg": Message("time morpheme"),
    "u": Message("auxiliary"),
    "v": Message("verb"),
    "vd": Message("verb as adverb"),
    "vn": Message("verb as noun"),
    "Vg": Message("verb morpheme"),
    "w": Message("punctuation"),
    "x": Message("character that is no morpheme"),
    "y": Message("modal particle"),
    "Yg": Message("modal morpheme"),
    "z": Message("descriptive word"),
}


def tagged_by(
    dictionary: "Dictionary", model: "Model", text: str, words: Iterable[tuple[int, int]]
) -> list[Span]:
    """A forced entry always sets its tag; one with a frequency, only for an unseen word."""
    spans = []
    for start, end in words:
        word = text[start:end]
        if (tag := dictionary.tag_of(word, forced_only=model.knows(word))) in model.labels:
            spans.append(Span(start, end, word, tag, None, "dictionary"))
    return spans
