"""Each subcommand of `trellis` is the function of its name in the module of its name."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from hmmcore.errors import InputError
from hmmweb.quick_start import start_quickly

COMMANDS = (
    "serve",
    "prepare",
    "segment",
    "entities",
    "pos",
    "discover",
    "keywords",
    "frequencies",
    "table",
    "redact",
    "restore",
    "tag",
    "check",
    "train",
    "evaluate",
)


class OneLineError(click.ClickException):
    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(" ".join(line.strip() for line in message.splitlines()))
        self.exit_code = exit_code  # type: ignore[misc]


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants. Python flushes once more on exit, so give it somewhere to.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise OneLineError(error.format_message(), error.exit_code) from None
    except InputError as error:
        raise OneLineError(str(error)) from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise OneLineError(f"{place}{error.strerror or error}") from None


class Commands(click.Group):
    """This group imports only the subcommand that is asked for, so that each starts fast."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_in_one_line():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_in_one_line():
            return super().invoke(ctx)


def _show_version(context: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        from hmmcore.model.editions import EDITION

        click.echo(f"{context.info_name}, version {version('trellis-hmm')}\nedition: {EDITION}")
        context.exit()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the edition, and exit.",
)
def main() -> None:
    """Chinese words and named entities from hidden Markov models."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # The locale's encoding may have no Chinese.


def run() -> None:
    """Run `main` as a process of its own."""
    start_quickly()
    main()
