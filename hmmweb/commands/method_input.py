"""The options from which a command makes its `Method`: dictionaries, discovery and filters."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hmmcore import Dictionary, Method, Model

Command = Callable[..., None]
MethodOf = Callable[..., "Method"]
"""Makes a model's method with the options that the command was given."""

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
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


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda done, add: add(done), options[::-1], command)


def with_method(command: Command) -> Command:
    """Adds `--dict`. The command gets `method_of` for it and for its other options of a method."""

    @dictionary_option
    @functools.wraps(command)
    def run(dictionaries: Sequence[Path], **options: Any) -> None:
        from hmmcore import Method
        from hmmweb.commands.first_run import ease_first_run

        ease_first_run()
        settings = {name: options.pop(name) for name in _SETTINGS if name in options}
        method_of = functools.partial(Method, dictionary=load_dictionary(dictionaries), **settings)
        command(method_of=method_of, **options)

    return run


def load_model(name: str, task: str) -> "Model":
    import hmmcore

    model = hmmcore.load(name)
    if model.task != task:
        raise click.UsageError(f"{name} finds {model.task}; this command needs a model of {task}.")
    return model


def load_dictionary(paths: Sequence[Path]) -> "Dictionary | None":
    if not paths:
        return None
    from hmmcore.dictionary import Dictionary
    from hmmweb.commands.document_input import open_list

    return Dictionary((), other_lists=[open_list(path).text.split("\n") for path in paths])
