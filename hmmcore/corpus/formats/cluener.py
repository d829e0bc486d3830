"""CLUENER: `{"text": "北京…", "label": {"address": {"北京": [[0, 1]]}}}`, ends inclusive."""

from functools import partial
from typing import Any

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.mentions import as_entities, settle
from hmmcore.corpus.records import Annotation, Mention, first_objects, read_records
from hmmcore.corpus.table import Offer


def recognise(document: CorpusText) -> bool:
    return any(isinstance(record.get("label"), dict) for record in first_objects(document))


def parse(document: CorpusText) -> Offer:
    records = settle(document, read_records(document, _read))
    return {"entities": partial(as_entities, document, records)}


def _read(record: dict[str, Any]) -> list[Annotation]:
    mentions = [
        Mention(first, int(last) + 1, label, quote)
        for label, places in record["label"].items()
        for quote, ranges in places.items()
        for first, last in ranges
    ]
    return [Annotation(record["text"], mentions)]
