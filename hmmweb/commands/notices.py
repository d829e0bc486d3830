"""A command tells its guesses, warnings and progress here, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

import hmmcore
from hmmcore.progress import Progress
from hmmcore.text.encodings import ENCODINGS


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def tell(*notices: object) -> None:
    """Prints each notice on standard error, where it stays out of the output."""
    for notice in notices:
        click.echo(notice, err=True)


def note_encoding(file: str, encoding: str) -> None:
    """Any guess but UTF-8 can be wrong, and the output alone may not show it."""
    if encoding != "utf-8":
        tell(f"Read {file} as {ENCODINGS.get(encoding, encoding)}.")


def note_terms(model: object) -> None:
    from hmmcore.model.loading import brings_research_terms

    if isinstance(model, hmmcore.Model) and brings_research_terms(model):
        tell(f"Warning: {model.name} started from a research model, and carries its terms.")


@contextmanager
def progress_bar(label: str, is_long: bool = True) -> Iterator[Progress]:
    """Show a bar on a terminal, and yield the function that moves it."""
    hidden = not (is_long and sys.stderr.isatty())
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda share: bar.update(int(100 * share) - bar.pos)
        bar.update(100 - bar.pos)
