"""These functions word the errors for a file that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from hmmcore.errors import InputError, LimitError, Message


def unknown_format(name: str) -> InputError:
    return InputError(
        "%(file)s is none of these: plain text, docx, epub, html, PDF, CSV, xlsx, xls or ods.",
        file=name,
    )


def encrypted(name: str) -> InputError:
    return InputError(
        "%(file)s is encrypted. Save a copy without a password or copy protection.", file=name
    )


def too_large(name: str, limit: int) -> LimitError:
    return LimitError(
        "Unpacked, %(file)s is larger than the limit of %(limit)s MB. Split it into parts.",
        file=name,
        limit=limit >> 20,
    )


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before the message of an error that is raised inside."""
    try:
        yield
    except InputError as error:
        if "file" in error.values:
            raise
        named = Message("%(file)s: %(cause)s", file=name, cause=error)
        raise type(error)(named.template, **named.values) from None


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Call the file damaged if a library raises anything inside, as each has its own errors."""
    try:
        yield
    except (InputError, ImportError, MemoryError):
        raise
    except BaseException as error:
        # The panic of a library that is written in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            "%(file)s is damaged or incomplete. Save or download it again.", file=name
        ) from error
