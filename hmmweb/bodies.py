"""JSON from a client, refused unless it is well-formed text of bounded depth."""

import json
from typing import Any

from flask import request

from hmmcore.errors import InputError, LimitError
from hmmweb.settings import current_settings


def json_body() -> dict[str, Any]:
    """The request's JSON object, whatever its Content-Type: `curl -d` sends the wrong one."""
    body = parse_json(request.get_data())
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    return body


def parse_json(source: str | bytes) -> Any:
    limit = current_settings().max_json_depth
    too_deep = LimitError("The JSON is nested too deeply: the limit is %(limit)s.", limit=limit)
    try:
        value = json.loads(source)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError("That is not valid JSON (%(reason)s).", reason=str(error)) from None
    level = [value]
    for _depth in range(limit + 1):
        level = [child for parent in level for child in _children(parent)]
        if not level:
            return value
    raise too_deep


def _children(value: Any) -> list[Any]:
    match value:
        case dict():
            return [*value, *value.values()]
        case list():
            return value
        case str():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise InputError("The JSON has a lone surrogate, which is not text.") from None
    return []
