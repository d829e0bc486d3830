"""Every reader is handed an `OpenFile`, and leaves on it the notices of what it did not read."""

from dataclasses import dataclass, field
from typing import Any

from hmmcore.documents.choices import ReadingLimits
from hmmcore.errors import LimitError, Message
from hmmcore.text.encodings import decode


@dataclass(frozen=True)
class OpenFile:
    name: str
    data: bytes
    limits: ReadingLimits
    notices: dict[str, Message] = field(default_factory=dict)
    """Each notice stands under its English text, so that none is given twice."""

    def add_notice(self, template: str, **values: Any) -> None:
        """Add a notice, with this file's name in the slot `%(file)s`."""
        notice = Message(template, **values | {"file": self.name})
        self.notices[str(notice)] = notice

    def add_unread(self, things: Message) -> None:
        self.add_notice("The %(things)s in %(file)s were not read.", things=things)

    def require_short(self, characters: int) -> None:
        if characters > self.limits.characters:
            raise LimitError(
                "With %(file)s the text is longer than the limit of %(limit)s characters.",
                file=self.name,
                limit=f"{self.limits.characters:,}",
            )

    def decoded(self, encoding: str | None) -> tuple[str, str]:
        """Return the file as text, unless that is too long, and the name of its encoding."""
        text, encoding = decode(self.data, encoding)
        self.require_short(len(text))
        return text, encoding
