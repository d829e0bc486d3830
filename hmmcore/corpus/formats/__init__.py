"""The corpus formats. To add one, write a module here and give it a row in `FORMATS`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hmmcore.corpus.document import Document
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
from hmmcore.corpus.table import Offer
from hmmcore.errors import Message


class Format(NamedTuple):
    title: Message
    recognise: Callable[[Document], bool]
    parse: Callable[[Document], Offer]
    is_json: bool = False


# Tried in this order, from the most particular to the most general.
FORMATS = {
    "cluener": Format(Message("CLUENER JSON"), cluener.recognise, cluener.parse, is_json=True),
    "label-studio": Format(
        Message("Label Studio JSON"), label_studio.recognise, label_studio.parse, is_json=True
    ),
    "spans": Format(
        Message("JSON with spans, as Trellis exports"), spans.recognise, spans.parse, is_json=True
    ),
    "doccano": Format(Message("doccano JSON"), doccano.recognise, doccano.parse, is_json=True),
    "conllu": Format(Message("CoNLL-U"), conllu.recognise, conllu.parse),
    "word/pos": Format(
        Message("word/pos, as in People's Daily"),
        partial(word_tags.recognise, separator="/"),
        partial(word_tags.parse, separator="/"),
    ),
    "word_pos": Format(
        Message("word_POS"),
        partial(word_tags.recognise, separator="_"),
        partial(word_tags.parse, separator="_"),
    ),
    "columns": Format(Message("Columns, a token on each row"), columns.recognise, columns.parse),
    "spaced": Format(Message("Words separated by spaces"), spaced.recognise, spaced.parse),
}
