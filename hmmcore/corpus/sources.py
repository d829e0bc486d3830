"""This reads files as users hand them over, and unpacks zip, gzip and tar archives."""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from hmmcore.errors import InputError, LimitError

MAX_BYTES = 256 * 2**20
MAX_FILES = 2_000
_MAX_NESTING = 3
_DAMAGE = (
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,  # zipfile's word for a password or an unknown compression
    ValueError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


class SourceFile(NamedTuple):
    name: str
    data: bytes
    packed: bool = False
    """Whether it came out of an archive of several files, where a README may lie beside it."""


def read_source(path: str | os.PathLike[str], max_bytes: int = MAX_BYTES) -> tuple[str, bytes]:
    """Reads a file's name and bytes. It stops one past `max_bytes`, for `unpack` to refuse."""
    try:
        with Path(path).open("rb") as file:
            return str(path), file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(
            "%(file)s cannot be read: %(reason)s.", file=str(path), reason=error.strerror
        ) from None


def unpack(files: Iterable[tuple[str, bytes]], max_bytes: int = MAX_BYTES) -> list[SourceFile]:
    """Returns the plain files. Nothing is written to disk, or inflated past the limits."""
    sources: list[SourceFile] = []
    room, visited = max_bytes, 0

    def visit(source: SourceFile, depth: int) -> None:
        nonlocal room, visited
        visited += 1
        if len(source.data) > room:
            raise LimitError(
                "The corpus, unpacked, is larger than the limit of %(limit)s MB.",
                limit=f"{max_bytes / 2**20:g}",
            )
        if visited > MAX_FILES:
            raise too_many_files()
        members = _members(source)
        if members is None:
            room -= len(source.data)
            sources.append(source)
            return
        if depth == _MAX_NESTING:
            raise InputError("%(file)s is packed too many times over.", file=source.name)
        try:
            for name, stream in members:
                packed = source.packed or name != source.name
                visit(SourceFile(name, stream.read(room + 1), packed), depth + 1)
        except InputError:
            raise
        except _DAMAGE:
            raise InputError(
                "The archive %(file)s is damaged or has a password.", file=source.name
            ) from None

    for name, data in files:
        visit(SourceFile(name, data), 0)
    return sources


def too_many_files() -> LimitError:
    return LimitError("The corpus has more than %(limit)s files.", limit=MAX_FILES)


def _members(source: SourceFile) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]] | None:
    if source.data.startswith(b"\x1f\x8b"):
        return iter([(source.name, gzip.GzipFile(fileobj=io.BytesIO(source.data)))])
    if source.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_members(source)
    if source.data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in source.data[:257]:
        return _tar_members(source)
    return None


def _zip_members(source: SourceFile) -> Iterator[tuple[str, IO[bytes]]]:
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
        raise InputError(
            "%(file)s is an office document. Save it as plain text or CSV.", file=source.name
        )
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile inflates bzip2 and LZMA without a bound, whatever size is asked for.
            raise InputError(
                "%(file)s is not compressed in the usual way. Zip it again with “deflate”.",
                file=source.name,
            )
        if member.file_size and not _is_hidden(member.filename):
            yield f"{source.name}/{member.filename}", archive.open(member)


def _tar_members(source: SourceFile) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(source.data), mode="r:") as archive:
        for member in archive:
            wanted = member.isfile() and not _is_hidden(member.name)
            if wanted and (stream := archive.extractfile(member)):
                yield f"{source.name}/{member.name}", stream


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
