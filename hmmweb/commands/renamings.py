"""`train` and `evaluate` share the option `--map OLD=NEW`."""

import click


class TakesManyRenamings(click.Command):
    """Lets `--map A=B C=D` stand for `--map A=B --map C=D`, which click does not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--map"] and "=" in argument and not argument.startswith("-"):
                spread.append("--map")
            spread.append(argument)
        return super().parse_args(ctx, spread)


map_option = click.option(
    "--map", "renamings", metavar="OLD=NEW…", multiple=True, help="Rename labels; O drops one."
)
