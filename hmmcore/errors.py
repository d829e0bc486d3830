"""What the library says to users, kept as template and values so that a page can translate it."""

from typing import Any


class Message:
    """An English sentence with `%(name)s` slots. A value may itself be a message."""

    def __init__(self, template: str, **values: Any) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template % self.values

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class InputError(Message, ValueError):
    """A text, file, model or argument that cannot be used, and why."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.template,), self.__dict__


class LimitError(InputError):
    """An input past a stated limit."""


def require_at_most(amount: int, limit: int, template: str) -> None:
    """Raise a `LimitError` if the amount is past the limit, which fills the slot `%(limit)s`."""
    if amount > limit:
        raise LimitError(template, limit=f"{limit:,}")


def require_short(length: int, limit: int) -> None:
    require_at_most(length, limit, "The text is too long: the limit is %(limit)s characters.")
