"""The corpus formats. To add one, write a module here and give it a row in `FORMATS`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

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
from hmmcore.corpus.table import Offer
from hmmcore.errors import Message


class CorpusFormat(NamedTuple):
    title: Message
    recognise: Callable[[CorpusText], bool]
    parse: Callable[[CorpusText], Offer]
    is_json: bool = False


# Tried in this order, from the most particular to the most general.
FORMATS = {
    "cluener": CorpusFormat(
        Message("CLUENER JSON"), cluener.recognise, cluener.parse, is_json=True
    ),
    "label-studio": CorpusFormat(
        Message("Label Studio JSON"), label_studio.recognise, label_studio.parse, is_json=True
    ),
    "spans": CorpusFormat(
        Message("JSON with spans, as Trellis exports"), spans.recognise, spans.parse, is_json=True
    ),
    "doccano": CorpusFormat(
        Message("doccano JSON"), doccano.recognise, doccano.parse, is_json=True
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
