"""What the readers say of a file that they cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager

from hmmcore.errors import InputError, LimitError


def unknown_format(name: str) -> InputError:
    return InputError("%(file)s is not plain text, docx, epub, html or PDF.", file=name)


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
def refusing_damage(name: str) -> Iterator[None]:
    """The libraries raise nearly any exception on a damaged file."""
    try:
        yield
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            "%(file)s is damaged or incomplete. Save or download it again.", file=name
        ) from error
