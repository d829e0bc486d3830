from typing import Any

import click

from hmmweb.commands.method_input import MethodOf, with_method
from hmmweb.commands.options import whole_names_option
from hmmweb.commands.text_input import text_options
from hmmweb.commands.word_input import read_texts, table_options

_WORDS_AND_NAMES = "zh-words and auto"


@click.command()
@text_options(_WORDS_AND_NAMES, ["text", "jsonl", "csv"])
@table_options
@whole_names_option
@with_method
def discover(model: str, method_of: MethodOf, output_format: str, **reading: Any) -> None:
    """Learn the input's own words and names, and print them as a file for --dict.

    Each line has the text, its label, its count, the confidence, and its weight as evidence.
    """
    from hmmcore.dictionary.findings import HEADING, Finding
    from hmmweb.commands.text_output import write, write_list

    methods = list(map(method_of, ["auto", "zh-words"] if model == _WORDS_AND_NAMES else [model]))
    texts = list(read_texts(**reading))
    findings = [found for method in methods for found in method.find(texts)]
    if output_format == "text":
        write("".join(f"{line}\n" for line in (HEADING, *map(Finding.line, findings))))
    else:
        write_list(Finding._fields, findings, output_format)
