"""The sentences that a client has corrected and kept: one set for each model they were read by."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from hmmcore.errors import LimitError
from hmmweb.database import database, require_room, transaction
from hmmweb.http.security import owner, rate_limit
from hmmweb.settings import current_settings


class Correction(NamedTuple):
    id: int
    record: dict[str, Any]
    """The sentence as it should be read, which outlives the model."""


def keep(model_id: str, record: dict[str, Any]) -> int:
    """Store a sentence, in place of any earlier reading of it, and return the set's size."""
    rate_limit("correct")
    payload = json.dumps(record)
    require_room(len(payload))
    with transaction() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO corrections (owner, model, text, payload) VALUES (?, ?, ?, ?)",
            [owner(), model_id, record["text"], payload],
        )
        count = "SELECT count(*) FROM corrections WHERE owner = ? AND model = ?"
        (size,) = connection.execute(count, [owner(), model_id]).fetchone()
        if size > (limit := current_settings().max_corrections):
            raise LimitError(
                "The limit is %(limit)s corrections for one model. Train a model from these, and "
                "go on correcting that one.",
                limit=f"{limit:,}",
            )
    return size


def owned() -> dict[str, list[Correction]]:
    """By the model's name or id, newest first."""
    sets = defaultdict(list)
    query = "SELECT id, model, payload FROM corrections WHERE owner = ? ORDER BY id DESC"
    for row in database().execute(query, [owner()]):
        sets[row["model"]].append(Correction(row["id"], json.loads(row["payload"])))
    return dict(sets)


def delete(correction_id: int) -> None:
    query = "DELETE FROM corrections WHERE owner = ? AND id = ?"
    database().execute(query, [owner(), correction_id])
