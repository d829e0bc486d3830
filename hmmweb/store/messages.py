"""Messages are stored as JSON with their values, and translated only when they are shown."""

import json
from typing import Any

from hmmcore.errors import InputError, LimitError, Message

KINDS = {kind.__name__: kind for kind in (Message, InputError, LimitError)}


def dumps(data: Any) -> str:
    """Return the JSON of data that may have messages anywhere in it."""
    return json.dumps(data, default=_pack, allow_nan=False)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_unpack)


def _pack(message: Message) -> dict[str, Any]:
    values = {
        name: value if isinstance(value, Message | int | float) else str(value)
        for name, value in message.values.items()
    }
    return {"$message": [type(message).__name__, message.template, values]}


def _unpack(fields: dict[str, Any]) -> Any:
    match fields:
        case {"$message": [str(kind), str(template), dict(values)]} if kind in KINDS:
            return KINDS[kind](template, **values)
    return fields
