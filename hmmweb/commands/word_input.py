"""What the commands that count words share: a table's column as input, and the filter."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hmmweb.commands.corpus_input import note_encoding
from hmmweb.commands.text_input import Command, read_blocks

if TYPE_CHECKING:
    from hmmcore.tables import Table

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _list_stop_words(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from hmmcore.frequencies.stop_words import STOP_WORDS

        click.echo("\n".join(STOP_WORDS))
        context.exit()


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda done, add: add(done), options[::-1], command)


table_options = _together(
    click.option("--column", help="A table's column of texts, by its name or its letter."),
    click.option("--sheet", help="[default: the first that has the column]"),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        help="The row with the columns' names, or 0 for none.  [default: recognised]",
    ),
)
_filter_options = _together(
    click.option(
        "--stop-words", type=_FILE, multiple=True, help="A list in place of the built-in one."
    ),
    click.option("--more-stop-words", type=_FILE, multiple=True, help="A list to add to it."),
    click.option("--keep-stop-words", is_flag=True, help="Do without the built-in list."),
    click.option(
        "--list-stop-words",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_list_stop_words,
        help="Print the built-in list and exit.",
    ),
    click.option(
        "--pos",
        default="",
        metavar="A,B",
        help="Only these parts of speech: tags such as n and vn, or nouns, verbs, adjectives, "
        "adverbs, idioms, people, places and organisations.",
    ),
    click.option("--min-length", type=click.IntRange(1), help="In characters."),
    click.option("--max-length", type=click.IntRange(1)),
)


def filter_options(command: Command) -> Command:
    """Adds the options of a `WordFilter`, which the command gets as `keep`."""

    @_filter_options
    @functools.wraps(command)
    def with_filter(
        stop_words: Sequence[Path],
        more_stop_words: Sequence[Path],
        keep_stop_words: bool,
        pos: str,
        min_length: int | None,
        max_length: int | None,
        keep_punctuation: bool = False,
        **others: Any,
    ) -> None:
        from hmmcore.frequencies.filters import WordFilter
        from hmmcore.frequencies.stop_words import STOP_WORDS, read_stop_words

        built_in = () if stop_words or keep_stop_words else STOP_WORDS
        keep = WordFilter(
            stop_words=[*built_in, *read_stop_words(*stop_words, *more_stop_words)],
            pos=listed(pos),
            min_length=min_length,
            max_length=max_length,
            punctuation=keep_punctuation,
        )
        command(keep=keep, **others)

    return with_filter


def listed(names: str) -> list[str]:
    return names.replace(",", " ").replace("，", " ").split()


def open_table(path: str, column: str | None, **options: Any) -> tuple["Table", str]:
    """The table and its column of texts. Each guess is told on standard error."""
    from hmmcore.tables import read_table

    with click.open_file(path, "rb") as file:
        name = "standard input" if path == "-" else path
        table = read_table(file.read(), name, column=column, **options)
    if len(table.sheets) > 1 and not options["sheet"]:
        click.echo(f"Reading the sheet “{table.sheet}” of {name}. --sheet names another.", err=True)
    if table.encoding and not options["encoding"]:
        note_encoding(name, table.encoding)
    if column is None:
        column = table.text_column()
        click.echo(f"Reading the column “{column}” of {name}. --column names another.", err=True)
    return table, column


def read_texts(
    paths: Sequence[str], encoding: str | None, column: str | None, **options: Any
) -> Iterator[str]:
    """The cells of a table's column, and any other file in blocks of lines."""
    from hmmcore.tables import is_table

    for path in paths or ["-"]:
        if column or is_table(path):
            table, chosen = open_table(path, column, encoding=encoding, **options)
            yield from table.texts(chosen)
        else:
            yield from map("\n".join, read_blocks([path], encoding))
