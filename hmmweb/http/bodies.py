"""JSON from a client is refused unless it is well-formed text of bounded depth."""

import json
from collections.abc import Mapping, Sized
from typing import Any

from flask import request

from hmmcore.errors import InputError, LimitError, require_at_most
from hmmcore.text.encodings import SURROGATE
from hmmcore.text.nesting import json_levels
from hmmweb.settings import current_settings


def json_body() -> dict[str, Any]:
    """Return the request's JSON object, whatever its Content-Type: `curl -d` sends a wrong one."""
    body = parse_json(request.get_data())
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    return body


def field(body: Mapping[str, Any], name: str, kind: type, default: Any) -> Any:
    """Reads an optional field of a JSON body."""
    value = body.get(name)
    if value is None:
        return default
    if type(value) is not kind:
        json_type = {str: "string", int: "integer", bool: "boolean", list: "array"}[kind]
        raise InputError("“%(name)s” must be of type %(type)s.", name=name, type=json_type)
    return value


def strings(body: Mapping[str, Any], name: str) -> tuple[str, ...]:
    """Reads an optional field that is a list of strings."""
    listed = body.get(name) or []
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        raise InputError("“%(name)s” must be a list of strings.", name=name)
    return tuple(listed)


def require_small_batch(texts: Sized) -> None:
    limit = current_settings().max_batch_texts
    require_at_most(len(texts), limit, "The batch is too large: the limit is %(limit)s texts.")


def parse_json(source: str | bytes) -> Any:
    limit = current_settings().max_json_depth
    too_deep = LimitError("The JSON is nested too deeply: the limit is %(limit)s.", limit=limit)
    try:
        value = json.loads(source)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError("That is not valid JSON (%(reason)s).", reason=str(error)) from None
    for depth, level in enumerate(json_levels(value)):
        if depth > limit:
            raise too_deep
        if any(SURROGATE.search(item) for item in level if isinstance(item, str)):
            raise InputError("The JSON has a lone surrogate, which is not text.")
    return value
