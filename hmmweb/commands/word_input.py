"""The commands that count words share these options: a table's column, and the filter."""

from collections.abc import Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hmmcore.documents import Document, ReadingChoices, is_table
from hmmcore.progress import Progress, untold
from hmmweb.commands.document_input import open_document, open_list
from hmmweb.commands.method_input import discover_option, with_method
from hmmweb.commands.notices import name_of
from hmmweb.commands.options import FILE, Command, together, whole_names_option
from hmmweb.commands.text_input import read_blocks


def _list_stop_words(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from hmmcore.frequencies.stop_words import STOP_WORDS

        click.echo("\n".join(STOP_WORDS))
        context.exit()


table_options = together(
    click.option("--column", help="A table's column of texts, by its name or its letter."),
    click.option("--sheet", help="[default: the first that has the column]"),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        help="The row with the columns' names, or 0 for none.  [default: recognised]",
    ),
)
_filter_options = together(
    click.option(
        "--stop-words", type=FILE, multiple=True, help="A list in place of the built-in one."
    ),
    click.option("--more-stop-words", type=FILE, multiple=True, help="A list to add to it."),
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
    @wraps(command)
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
        from hmmcore.documents.lists import only_words
        from hmmcore.frequencies.filters import WordFilter
        from hmmcore.frequencies.stop_words import STOP_WORDS, listed_words

        built_in = () if stop_words or keep_stop_words else STOP_WORDS
        own = "\n".join(
            only_words(open_list(path).text) for path in (*stop_words, *more_stop_words)
        )
        keep = WordFilter(
            stop_words=[*built_in, *listed_words(own)],
            pos=listed(pos),
            min_length=min_length,
            max_length=max_length,
            punctuation=keep_punctuation,
        )
        command(keep=keep, **others)

    return with_filter


counting_options = together(
    table_options, whole_names_option, discover_option, filter_options, with_method
)


def listed(names: str) -> list[str]:
    return names.replace(",", " ").replace("，", " ").split()


def open_table(path: str, progress: Progress = untold, **choices: Any) -> Document:
    with click.open_file(path, "rb") as file:
        data = file.read()
    return open_document(name_of(path), data, ReadingChoices(as_table=True, **choices), progress)


def read_texts(files: Sequence[str], keep_lines: bool, **choices: Any) -> Iterator[str]:
    """Yields the cells of a table's column, and any other file in blocks of lines."""
    for path in files or ["-"]:
        if choices["column"] or is_table(path):
            yield from open_table(path, **choices).texts
        else:
            yield from map("\n".join, read_blocks([path], choices["encoding"], keep_lines))
