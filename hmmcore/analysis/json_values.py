"""Writes one value of a record as JSON."""

from typing import Any

import orjson

from hmmcore.errors import InputError

# JSON leaves these bare, and some readers of lines break at them.
_LINE_SEPARATORS = [(c.encode(), b"\\u%04x" % ord(c)) for c in "\x85\u2028\u2029"]


def json_of(value: Any) -> bytes:
    try:
        data = orjson.dumps(value, default=list, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError as error:
        raise InputError("It cannot be written as JSON: %(cause)s.", cause=str(error)) from None
    for separator, escaped in _LINE_SEPARATORS:
        if separator[0] in data:  # One byte is far quicker to look for.
            data = data.replace(separator, escaped)
    return data
