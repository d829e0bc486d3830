from typing import Any

import click

from hmmweb.commands.method_input import MethodOf, line_options, load_model
from hmmweb.commands.options import whole_names_option
from hmmweb.commands.text_input import read_blocks, text_options


@click.command()
@whole_names_option
@text_options("zh-pos", ["text", "jsonl", "conll"])
@line_options
def pos(model: str, method_of: MethodOf, output_format: str, **reading: Any) -> None:
    """Cut text into words and give each its part of speech, as `word/tag`."""
    from hmmcore.exports import segmented_text
    from hmmweb.commands.text_output import each_record, write_lines

    method = method_of(load_model(model, "tags"))
    write_lines(method, read_blocks(**reading), output_format, each_record(segmented_text))
