"""These options and types of argument belong to commands of several kinds."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import click

Command = Callable[..., None]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_DASH = click.Path(exists=True, dir_okay=False, allow_dash=True)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Makes one decorator that adds all these options to a command, in this order."""
    return lambda command: reduce(lambda done, add: add(done), options[::-1], command)


class TakesManyRenamings(click.Command):
    """Lets `--map A=B C=D` stand for `--map A=B --map C=D`, which click does not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--map"] and "=" in argument and not argument.startswith("-"):
                spread.append("--map")
            spread.append(argument)
        return super().parse_args(ctx, spread)


whole_names_option = click.option(
    "--whole-names/--split-names",
    default=True,
    help="Keep a surname with its given name, or cut it off as Peking University does.",
)
encoding_option = click.option("--encoding", help="Such as gbk or big5.  [default: recognised]")
map_option = click.option(
    "--map", "renamings", metavar="OLD=NEW…", multiple=True, help="Rename labels; O drops one."
)
