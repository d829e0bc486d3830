"""A command makes its `Method` from these options: dictionaries, discovery and filters."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

import hmmcore
from hmmweb.commands.document_input import open_list
from hmmweb.commands.notices import note_terms
from hmmweb.commands.options import FILE, Command, together

MethodOf = Callable[..., "hmmcore.Method"]
"""Makes a model's method with the options that the command was given."""

_SETTINGS = "discover", "whole_names", "min_probability", "keep"

dictionary_option = click.option(
    "--dict", "dictionaries", multiple=True, type=FILE, help="A dictionary file. May be repeated."
)
discover_option = click.option(
    "--discover", is_flag=True, help="Read all the input first, to learn its own words or names."
)
min_probability_option = click.option(
    "--min-probability",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="From 0 to 1. A less likely entity is left out, and a word is printed as `word/?`.",
)


def with_method(command: Command) -> Command:
    """Adds `--dict`. The command gets `method_of` for it and for its other options of a method."""

    @dictionary_option
    @wraps(command)
    def run(dictionaries: Sequence[Path], **options: Any) -> None:
        from hmmweb.commands.first_run import ease_first_run

        ease_first_run()
        settings = {name: options.pop(name) for name in _SETTINGS if name in options}
        dictionary = load_dictionary(dictionaries)
        command(method_of=partial(hmmcore.Method, dictionary=dictionary, **settings), **options)

    return run


def load_model(name: str, task: str) -> "hmmcore.Model":
    model = hmmcore.load(name)
    if model.task != task:
        raise click.UsageError(f"{name} finds {model.task}; this command needs a model of {task}.")
    note_terms(model)
    return model


line_options = together(discover_option, min_probability_option, with_method)
"""These are the options of a command that gives a result for each line."""


def load_dictionary(paths: Sequence[Path]) -> "hmmcore.Dictionary | None":
    lists = [open_list(path).text.split("\n") for path in paths]
    return hmmcore.Dictionary((), other_lists=lists) if lists else None
