"""The commands that read raw text get it from here, as blocks of lines."""

import io
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, tee
from typing import Any

import click

from hmmcore.documents import ReadingChoices, is_plain_text
from hmmcore.documents.wrapping import unwrap_blocks
from hmmcore.errors import InputError
from hmmcore.text.encodings import TextDecoder
from hmmweb.commands.corpus_input import Command, encoding_option, note_encoding, together
from hmmweb.commands.document_input import open_document
from hmmweb.commands.method_input import discover_option, min_probability_option, with_method

_DROPPED = re.compile(r"[\s\0\xad-]")
_BLOCK_BYTES = 1 << 18
_SECONDS_BETWEEN_REPORTS = 0.25


def text_options(default_model: str, formats: Sequence[str]) -> Callable[[Command], Command]:
    """Adds `files`, `model`, `encoding` and `output_format`."""
    existing_file = click.Path(exists=True, dir_okay=False, allow_dash=True)
    return together(
        click.argument("files", nargs=-1, type=existing_file),
        click.option(
            "--model",
            default=default_model,
            show_default=True,
            help="A built-in name or a model file.",
        ),
        click.option(
            "--format",
            "output_format",
            type=click.Choice(formats),
            default=formats[0],
            show_default=True,
        ),
        encoding_option,
        click.option(
            "--keep-lines",
            is_flag=True,
            expose_value=False,
            callback=lambda context, _option, keeps: context.meta.update(keep_lines=keeps),
            help="Do not join the lines of a hard-wrapped paragraph.",
        ),
    )


def line_options(default_model: str, formats: Sequence[str]) -> Callable[[Command], Command]:
    """Adds the options of a command that gives a result for each line."""
    options = text_options(default_model, formats)
    return together(options, discover_option, min_probability_option, with_method)


class JoinedLine(str):
    source: str
    """These lines of the file were joined into this one."""


def read_blocks(
    paths: Sequence[str], encoding: str | None, with_sources: bool = False
) -> Iterator[list[str]]:
    """Yields lines without their ends, as many as have arrived. A dash is standard input.

    A hard-wrapped paragraph is one line, unless the command was given `--keep-lines`. With
    `with_sources`, such a line is a `JoinedLine`.
    """
    paths = paths or ["-"]
    size = 0 if "-" in paths else sum(map(os.path.getsize, paths))
    with _progress(size) as advance:
        for path in paths:
            with click.open_file(path, "rb") as stream:
                name = "standard input" if path == "-" else path
                yield from _read(_chunks(stream, advance), name, encoding, with_sources)


def _read(
    chunks: Iterator[bytes], name: str, encoding: str | None, with_sources: bool
) -> Iterator[list[str]]:
    """Plain text streams, and any other document is read whole."""
    first = next(chunks)
    chunks = chain([first], chunks)
    keeps_lines = click.get_current_context().meta.get("keep_lines")
    if is_plain_text(name, first):
        blocks = _lines(chunks, name, encoding)
        unwrap = _unwrap_with_sources if with_sources else unwrap_blocks
        yield from blocks if keeps_lines else unwrap(blocks)
        return
    choices = ReadingChoices(encoding, False if keeps_lines else None)
    yield open_document(name, b"".join(chunks), choices).text.split("\n")


def _unwrap_with_sources(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """Joining drops only white space and hyphens, so the other characters tell what was joined."""
    blocks, again = tee(blocks)
    originals = chain.from_iterable(again)

    def with_source(line: str) -> str:
        source = [next(originals)]
        if source == [line]:
            return line
        missing = len(_DROPPED.sub("", line)) - len(_DROPPED.sub("", source[0]))
        while missing > 0:
            source.append(next(originals))
            missing -= len(_DROPPED.sub("", source[-1]))
        joined = JoinedLine(line)
        joined.source = "\n".join(source)
        return joined

    return (list(map(with_source, lines)) for lines in unwrap_blocks(blocks))


def _chunks(stream: Any, advance: Callable[[int], None]) -> Iterator[bytes]:
    """Yields chunks of bytes. Each stops at a line's end or the stream's, and the last is empty."""
    unfinished = bytearray()
    while chunk := stream.read1(_BLOCK_BYTES):
        if end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1:
            yield bytes(unfinished) + chunk[:end]
            unfinished.clear()
        unfinished += chunk[end:]
        advance(len(chunk))
    if unfinished:
        yield bytes(unfinished)
    yield b""


def _lines(chunks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[list[str]]:
    decoder, rest = TextDecoder(encoding), ""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for chunk in chunks:
        undecided = decoder.encoding is None
        try:
            text = decoder.read(chunk, final=not chunk)
        except InputError as error:
            raise click.ClickException(f"{name}: {error} (The option is --encoding.)") from None
        if undecided and decoder.encoding:
            note_encoding(name, decoder.encoding)
        *lines, rest = (rest + newlines.decode(text, final=not chunk)).split("\n")
        if rest and not chunk:
            lines.append(rest)
        if lines:
            # Files joined by `cat` bring a byte-order mark each.
            yield [line.removeprefix("\ufeff") for line in lines]


@contextmanager
def _progress(size: int) -> Iterator[Callable[[int], None]]:
    """Shows the progress on a terminal, unless the text itself is passing over it."""
    shown = sys.stderr.isatty() and not sys.stdout.isatty() and (size or not sys.stdin.isatty())
    done, reported, line = 0, time.monotonic(), ""

    def advance(count: int) -> None:
        nonlocal done, reported, line
        done += count
        if shown and (not line or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS):
            share = f" of {size / 1e6:,.1f} MB ({done / size:.0%})" if size else " MB"
            reported, line = time.monotonic(), f"Read {done / 1e6:,.1f}{share}"
            click.echo(f"\r{line}", err=True, nl=False)

    try:
        yield advance
    finally:
        if line:
            click.echo(f"\r{' ' * len(line)}\r", err=True, nl=False)
