from typing import Any

import click

from hmmcore.frequencies.tally import Keyword
from hmmweb.commands.method_input import MethodOf, load_model
from hmmweb.commands.text_input import text_options
from hmmweb.commands.word_input import counting_options, read_texts


@click.command()
@click.option("-n", "--top", default=20, type=click.IntRange(1), show_default=True)
@text_options("zh-words", ["text", "jsonl", "csv"])
@counting_options
def keywords(model: str, method_of: MethodOf, output_format: str, top: int, **reading: Any) -> None:
    """List the keywords of all the input by TF-IDF: word, weight and count."""
    from hmmweb.commands.text_output import write_list

    found = method_of(load_model(model, "words")).keywords(read_texts(**reading), top)
    write_list(Keyword._fields, found, output_format)
