"""An `Archive` is the zip file that a Word document, a workbook or an e-book really is."""

import io
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree

from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.refusals import encrypted, too_large, unknown_format

Element: TypeAlias = etree._Element
_HAS_PASSWORD, _NAME_IS_UTF8 = 1, 0x800
_PARSING_COST = 4
"""Parsed XML takes many times its size, so it may fill only a quarter of the unpacked bytes."""


class Link(NamedTuple):
    """A link leads from one part of an Office file to another. Its role is a word like "styles"."""

    role: str
    path: str


class Archive:
    """The parts are found by their paths, in any letter case and with either kind of slash."""

    def __init__(self, file: OpenFile) -> None:
        self.file, self._zip = file, ZipFile(io.BytesIO(file.data))
        self._parsed_bytes, self._most_parsed = 0, file.limits.unpacked_bytes // _PARSING_COST
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        if any(member.flag_bits & _HAS_PASSWORD for member in members):
            raise encrypted(file.name)
        # zipfile inflates no more than a member declares, except from bzip2 and LZMA.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise unknown_format(file.name)
        if sum(member.file_size for member in members) > file.limits.unpacked_bytes:
            raise too_large(file.name, file.limits.unpacked_bytes)
        self._members = {_path_of(member).lower(): member for member in members}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._members

    def __iter__(self) -> Iterator[str]:
        return map(_path_of, self._members.values())

    def read(self, path: str) -> bytes:
        member = self._members[path.lower()]
        with self._zip.open(member) as stream:
            return stream.read(member.file_size)

    def markup(self, path: str) -> bytes:
        """Return a part that is about to be parsed, unless too much has been parsed already."""
        self._parsed_bytes += self._members[path.lower()].file_size
        if self._parsed_bytes > self._most_parsed:
            raise too_large(self.file.name, self._most_parsed)
        return self.read(path)

    def inner(self, data: bytes) -> "Archive":
        """Return an archive that is a part of this one. It gets a share of the limit."""
        share = replace(self.file.limits, unpacked_bytes=self._most_parsed - self._parsed_bytes)
        archive = Archive(OpenFile(self.file.name, data, share))
        self._parsed_bytes += sum(member.file_size for member in archive._members.values())
        return archive

    def tree(self, path: str) -> Element:
        # Excel leaves `<br>` unclosed in the drawings that hold its comments and buttons.
        return parse(self.markup(path), forgives=path.endswith(".vml"))

    def links(self, path: str) -> dict[str, Link]:
        """Return by their ids the links from a part to other parts. The path "" is the file's."""
        if links_path(path) not in self:
            return {}
        links = {
            link.get("Id"): Link(role_of(link), self.beside(path, link.get("Target", "")))
            for link in self.tree(links_path(path))
            if link.get("TargetMode") != "External"
        }
        return {key: link for key, link in links.items() if link.path in self}

    def linked(self, path: str, role: str) -> list[str]:
        return [link.path for link in self.links(path).values() if link.role == role]

    @cached_property
    def main_part(self) -> str:
        """The main part of an Office file is its body or its list of sheets. Others have ""."""
        return next(iter(self.linked("", "officeDocument")), "")

    def beside(self, path: str, target: str) -> str:
        """Return the path that a target stands for in the part at `path`."""
        joined = posixpath.join(posixpath.dirname(path), target.replace("\\", "/"))
        found = posixpath.normpath(joined).lstrip("/")
        found = found if found in self else unquote(found)
        return _path_of(self._members[found.lower()]) if found in self else found


def parse(markup: bytes, forgives: bool = False) -> Element:
    parser = etree.XMLParser(
        recover=forgives, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(markup, parser)


def serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def local(name: str) -> str:
    """Return a tag without its namespace, which differs between the two forms of Office XML."""
    return str(name).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute in whichever namespace, or "" if it or the element is missing."""
    items = () if element is None else element.items()
    return next((value for key, value in items if local(key) == name), "")


def role_of(link: Element) -> str:
    return link.get("Type", "").rpartition("/")[2]


def links_path(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def write_archive(file: IO[bytes], parts: Iterable[tuple[str, bytes]]) -> None:
    with ZipFile(file, "w") as archive:
        for path, content in parts:
            # The lowest level packs a large sheet in a third of the time, and nearly as tightly.
            level = 1 if len(content) > 1 << 20 else 6
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED, level)


def _path_of(member: ZipInfo) -> str:
    path = member.filename.replace("\\", "/").lstrip("/")
    if not path.isascii() and not member.flag_bits & _NAME_IS_UTF8:
        # Many programs write UTF-8 without saying so, and zipfile then reads it as code page 437.
        for encoding in "utf-8", "gb18030":
            with suppress(UnicodeError):
                return path.encode("cp437").decode(encoding)
    return path
