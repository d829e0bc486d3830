"""The one place where bytes become text."""

import codecs
import re

from charset_normalizer import CharsetMatch, from_bytes

from hmmcore.errors import InputError

# Without this short list, a small GBK file is taken for another script.
ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5hkscs", "cp1252")
SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character, which JSON and Python's strings can hold but no file can."""
_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7"}


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text without its byte-order mark, and the name of its encoding."""
    if encoding:
        return _decode_as(data, encoding)
    candidates = [name.replace("-", "_") for name in ENCODINGS]
    # Tags and spaced characters look like noise to the library's default threshold and ranking.
    matches = from_bytes(data, cp_isolation=candidates, threshold=100, preemptive_behaviour=False)
    best = min(
        matches,
        key=lambda m: (m.encoding != "utf_8", m.chaos, candidates.index(m.encoding)),
        default=None,
    )
    # Where nothing fits, reading as UTF-8 names the line at fault.
    return _decode_as(data, best.encoding if best and _is_credible(best) else "utf-8")


def _is_credible(match: CharsetMatch) -> bool:
    """A damaged UTF-8 file may well be valid GBK, and nearly anything is valid Windows-1252."""
    if match.encoding.startswith("utf"):
        return True
    data = match.raw
    plain = len(data.decode("ascii", "ignore"))
    share_in_utf8 = (len(data.decode("utf-8", "ignore").encode()) - plain) / max(
        len(data) - plain, 1
    )
    if match.encoding == "cp1252":
        return match.chaos < 0.1 and share_in_utf8 == 0
    return share_in_utf8 < 0.8


def _decode_as(data: bytes, encoding: str) -> tuple[str, str]:
    try:
        name = codecs.lookup(encoding).name
        if name in _NOT_FOR_FILES:
            raise LookupError(name)
        return data.decode(name).removeprefix("\ufeff"), name
    except UnicodeDecodeError as error:
        raise InputError(
            "Line %(line)s is not valid %(encoding)s: the file is damaged, is not text, or has "
            "another encoding. Name its encoding, or save it as UTF-8.",
            line=data[: error.start].decode(name, "replace").count("\n") + 1,
            encoding=name.upper(),
        ) from None
    except (LookupError, ValueError):
        raise InputError("There is no encoding called “%(name)s”.", name=encoding) from None
