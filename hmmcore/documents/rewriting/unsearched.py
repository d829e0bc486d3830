"""This module deals with what cannot be searched: it is removed, or named in a notice."""

import re
from dataclasses import dataclass

from hmmcore.documents.open_file import OpenFile
from hmmcore.errors import Message

_PNG_NOTES = {b"tEXt", b"iTXt", b"zTXt", b"eXIf"}
_JPEG_NOTES = {0xE1, 0xED, 0xFE}
"""These segments hold Exif and XMP, Photoshop's captions, and comments."""


@dataclass
class Unsearched:
    file: OpenFile
    pictures: int = 0

    def remove(self, things: Message) -> None:
        self.file.add_notice("The %(things)s were removed from %(file)s.", things=things)

    def keep_picture(self, data: bytes) -> bytes:
        """Return a picture without the notes in a PNG or JPEG, which may name people and places."""
        self.pictures += 1
        if data.startswith(b"\x89PNG"):
            pieces, at = [data[:8]], 8
            while at < len(data):
                end = at + 12 + int.from_bytes(data[at : at + 4])
                pieces += [] if data[at + 4 : at + 8] in _PNG_NOTES else [data[at:end]]
                at = end
            return b"".join(pieces)
        if data.startswith(b"\xff\xd8"):
            pieces, at = [data[:2]], 2
            while re.match(b"\xff[\xc0-\xcf\xdb-\xfe]", data[at : at + 2]):
                end = at + 2 + int.from_bytes(data[at + 2 : at + 4])
                pieces += [] if data[at + 1] in _JPEG_NOTES else [data[at:end]]
                at = end
            return b"".join([*pieces, data[at:]])
        return data

    def tell_of_pictures(self) -> None:
        if self.pictures:
            self.file.add_notice(
                "The pictures in %(file)s (%(count)s in all) cannot be searched, and still show "
                "what they showed. Look at each before you share the file.",
                count=self.pictures,
            )
