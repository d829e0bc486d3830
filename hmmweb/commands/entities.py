import os
import sys
import zlib
from collections.abc import Sequence

import click

from hmmweb.commands.method_input import MethodOf, load_model
from hmmweb.commands.text_input import line_options, read_blocks

_COLOURS = {"PER": "magenta", "LOC": "green", "ORG": "cyan", "MISC": "blue", "MONEY": "red"}
_COLOURS |= dict.fromkeys(["DATE", "TIME"], "yellow")
_OTHER_COLOURS = [f"bright_{colour}" for colour in dict.fromkeys(_COLOURS.values())]


@click.command()
@click.option("--color/--no-color", default=None, help="[default: on a terminal]")
@line_options("auto", ["text", "jsonl", "conll", "csv"])
def entities(
    files: Sequence[str],
    model: str,
    method_of: MethodOf,
    output_format: str,
    encoding: str | None,
    color: bool | None,
) -> None:
    """Find names, dates and amounts.

    The model `auto` is zh-news or en-news, by the script of each sentence.
    """
    from hmmcore.exports import bracketed, marked_text
    from hmmweb.commands.text_output import each_record, write_lines

    def coloured(text: str, label: str) -> str:
        other = _OTHER_COLOURS[zlib.crc32(label.encode()) % len(_OTHER_COLOURS)]
        return click.style(bracketed(text, label), fg=_COLOURS.get(label, other), bold=True)

    if color is None:
        color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    as_text = each_record(lambda record: marked_text(record, coloured if color else bracketed))
    method = method_of(load_model(model, "entities"))
    blocks = read_blocks(files, encoding, with_sources=output_format == "csv")
    write_lines(method, blocks, output_format, as_text)
