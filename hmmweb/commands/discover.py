from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.text_input import load_dictionary, text_options, write
from hmmweb.commands.word_input import read_texts, table_options
from hmmweb.commands.word_lists import write_list

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model

_WORDS_AND_NAMES = "zh-words and auto"

discover_option = click.option(
    "--discover",
    "discovers",
    is_flag=True,
    help="Read all the input first, to learn its own words or names.",
)


@click.command()
@text_options(_WORDS_AND_NAMES, ["text", "jsonl", "csv"])
@table_options
@whole_names_option
def discover(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    whole_names: bool,
    **reading: Any,
) -> None:
    """Learn the input's own words and names, and print them as a file for --dict.

    Each line has the text, its label, its count, the confidence, and its weight as evidence.
    """
    import hmmcore
    from hmmcore.dictionary.findings import HEADING, Finding

    names = ["auto", "zh-words"] if model == _WORDS_AND_NAMES else [model]
    models = [hmmcore.load(name).with_names(whole_names) for name in names]
    dictionary, texts = load_dictionary(dictionaries), list(read_texts(files, **reading))
    findings = [found for each in models for found in each.discover(texts, dictionary).findings]
    if output_format == "text":
        write("".join(f"{line}\n" for line in (HEADING, *map(Finding.line, findings))))
    else:
        write_list(Finding._fields, findings, output_format)


def read_ahead(
    model: "Model", dictionary: "Dictionary | None", blocks: Iterable[list[str]], discovers: bool
) -> tuple["Dictionary | None", Iterable[list[str]]]:
    """The dictionary to read with, and the blocks of lines, still unread without --discover."""
    if not discovers:
        return dictionary, blocks
    blocks = list(blocks)
    return model.discover(map("\n".join, blocks), dictionary), blocks
