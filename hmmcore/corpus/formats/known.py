"""`FORMATS` lists the corpus formats. To add one, write a module beside this and give it a row."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.formats import (
    cluener,
    columns,
    conllu,
    doccano,
    label_studio,
    spaced,
    spans,
    word_tags,
)
from hmmcore.corpus.mentions import offer_entities
from hmmcore.corpus.table import Offer
from hmmcore.errors import Message


class CorpusFormat(NamedTuple):
    title: Message
    recognise: Callable[[Any], bool]
    """A JSON format is shown one object of the file at a time, and any other its `CorpusText`."""
    parse: Callable[[CorpusText], Offer]
    is_json: bool = False


_json_format = partial(CorpusFormat, is_json=True)


# Tried in this order, from the most particular to the most general.
FORMATS = {
    "cluener": _json_format(
        Message("CLUENER JSON"), cluener.fits, partial(offer_entities, cluener.read)
    ),
    "label-studio": _json_format(
        Message("Label Studio JSON"), label_studio.fits, partial(offer_entities, label_studio.read)
    ),
    "spans": _json_format(Message("JSON with spans, as Trellis exports"), spans.fits, spans.parse),
    "doccano": _json_format(
        Message("doccano JSON"), doccano.fits, partial(offer_entities, doccano.read, utf16=True)
    ),
    "conllu": CorpusFormat(Message("CoNLL-U"), conllu.recognise, conllu.parse),
    "word/pos": CorpusFormat(
        Message("word/pos, as in People's Daily"),
        partial(word_tags.recognise, separator="/"),
        partial(word_tags.parse, separator="/"),
    ),
    "word_pos": CorpusFormat(
        Message("word_POS"),
        partial(word_tags.recognise, separator="_"),
        partial(word_tags.parse, separator="_"),
    ),
    "columns": CorpusFormat(
        Message("Columns, a token on each row"), columns.recognise, columns.parse
    ),
    "spaced": CorpusFormat(Message("Words separated by spaces"), spaced.recognise, spaced.parse),
}
