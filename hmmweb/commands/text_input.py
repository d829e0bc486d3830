"""The commands that read raw text get it from here, as blocks of lines."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import click

from hmmcore.documents import ReadingChoices, is_plain_text
from hmmcore.documents.wrapping import unwrap_blocks
from hmmcore.errors import InputError
from hmmcore.text.encodings import TextDecoder
from hmmweb.commands.document_input import open_document
from hmmweb.commands.notices import name_of, note_encoding
from hmmweb.commands.options import FILE_OR_DASH, Command, encoding_option, together

_BLOCK_BYTES = 1 << 18
_SECONDS_BETWEEN_REPORTS = 0.25


def text_options(default_model: str, formats: Sequence[str]) -> Callable[[Command], Command]:
    """Adds `model`, `output_format`, and the arguments of `read_blocks`."""
    choice = click.Choice(formats)
    return together(
        click.argument("files", nargs=-1, type=FILE_OR_DASH),
        click.option(
            "--model",
            default=default_model,
            show_default=True,
            help="A built-in name or a model file.",
        ),
        click.option(
            "--format", "output_format", type=choice, default=formats[0], show_default=True
        ),
        encoding_option,
        click.option(
            "--keep-lines", is_flag=True, help="Do not join the lines of a hard-wrapped paragraph."
        ),
    )


def read_blocks(
    files: Sequence[str], encoding: str | None, keep_lines: bool
) -> Iterator[list[str]]:
    """Yields lines without their ends, as many as have arrived. A dash is standard input.

    Plain text streams, and any other document is read whole. A hard-wrapped paragraph is one line,
    unless `keep_lines` is set.
    """
    paths, choices = files or ["-"], ReadingChoices(encoding, False if keep_lines else None)
    with _progress(0 if "-" in paths else sum(map(os.path.getsize, paths))) as advance:
        for path in paths:
            with click.open_file(path, "rb") as stream:
                name, chunks = name_of(path), _chunks(stream, advance)
                if is_plain_text(name, first := next(chunks)):
                    blocks = _lines(chain([first], chunks), name, encoding)
                    yield from blocks if keep_lines else unwrap_blocks(blocks)
                else:
                    yield open_document(name, first + b"".join(chunks), choices).text.split("\n")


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
