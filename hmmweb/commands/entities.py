import os
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

import click

from hmmweb.commands.discover import discover_option, read_ahead
from hmmweb.commands.guesses import likely_analysis, min_probability_option, printed_spans
from hmmweb.commands.text_input import (
    load_dictionary,
    load_model,
    read_blocks,
    text_options,
    write,
    write_records,
)

_COLOURS = {"PER": "magenta", "LOC": "green", "ORG": "cyan", "MISC": "blue", "MONEY": "red"}
_COLOURS |= dict.fromkeys(["DATE", "TIME"], "yellow")
_OTHER_COLOURS = [f"bright_{colour}" for colour in dict.fromkeys(_COLOURS.values())]


@click.command()
@text_options("auto", ["text", "jsonl", "conll", "csv"])
@click.option("--color/--no-color", default=None, help="[default: on a terminal]")
@discover_option
@min_probability_option
def entities(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    encoding: str | None,
    color: bool | None,
    discovers: bool,
    least: float,
) -> None:
    """Find names, dates and amounts.

    The model `auto` is zh-news or en-news, by the script of each sentence.
    """
    from hmmcore import exports

    finder, dictionary = load_model(model, "entities"), load_dictionary(dictionaries)
    dictionary, blocks = read_ahead(finder, dictionary, read_blocks(files, encoding), discovers)
    if color is None:
        color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if output_format == "csv":
        write(exports.csv_table(("line", *exports.CSV_COLUMNS), []).decode())

    def printed(line: str) -> str:
        record = exports.record_of(line, finder, printed_spans(finder, line, dictionary, least))
        if output_format == "conll":
            return exports.conll(record)
        return exports.marked_text(record, _coloured if color else exports.bracketed) + "\n"

    first = 1
    for lines in blocks:
        analyses = (likely_analysis(finder, line, dictionary, least) for line in lines)
        if output_format == "jsonl":
            write_records(analysis.to_lazy_dict() for analysis in analyses)
        elif output_format == "csv":
            numbered = enumerate(analyses, first)
            write(
                exports.csv_rows(
                    (number, *span) for number, each in numbered for span in each.spans
                )
            )
        else:
            write("".join(map(printed, lines)))
        first += len(lines)


def _coloured(text: str, label: str) -> str:
    from hmmcore.exports import bracketed

    other = _OTHER_COLOURS[zlib.crc32(label.encode()) % len(_OTHER_COLOURS)]
    return click.style(bracketed(text, label), fg=_COLOURS.get(label, other), bold=True)
