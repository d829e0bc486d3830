import os
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from typing import Any

import click

from hmmweb.commands.method_input import MethodOf, line_options, load_model
from hmmweb.commands.notices import tell
from hmmweb.commands.text_input import read_blocks, text_options

_COLOURS = {"PER": "magenta", "LOC": "green", "ORG": "cyan", "MISC": "blue", "MONEY": "red"}
_COLOURS |= dict.fromkeys(["DATE", "TIME"], "yellow")
_OTHER_COLOURS = [f"bright_{colour}" for colour in dict.fromkeys(_COLOURS.values())]
_SAMPLED_LINES = 30


@click.command()
@click.option("--color/--no-color", default=None, help="[default: on a terminal]")
@text_options("auto", ["text", "jsonl", "conll", "csv"])
@line_options
def entities(
    model: str, method_of: MethodOf, output_format: str, color: bool | None, **reading: Any
) -> None:
    """Find names, dates and amounts.

    The model `auto` chooses zh-news or en-news for each sentence, or in the research edition also
    zh-classical.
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
    blocks = read_blocks(**reading)
    if getattr(method.model, "classical", None):
        blocks = _with_style(method.model, blocks)
    write_lines(method, blocks, output_format, as_text)


def _with_style(model: Any, blocks: Iterator[list[str]]) -> Iterator[list[str]]:
    """Lets a Classical text settle its doubtful lines, and says once that `auto` met that style."""
    from hmmcore.text.sentences import Prose

    is_said, sample = False, deque[str](maxlen=_SAMPLED_LINES)
    for lines in blocks:
        # A sample is enough to notice a Classical text, and costs next to nothing.
        sample.extend(line[:200] for line in lines[:: len(lines) // _SAMPLED_LINES + 1])
        whole = Prose("\n".join(sample))
        if model.choose(whole) is model.classical:
            lines = [whole.beside(line) if type(line) is str else line for line in lines]
        yield lines
        if not is_said and (is_said := model.reads_classical(whole)):
            tell("Sentences in Classical Chinese were read with zh-classical.")
