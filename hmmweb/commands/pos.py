from collections.abc import Sequence

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.method_input import MethodOf, load_model
from hmmweb.commands.text_input import line_options, read_blocks


@click.command()
@whole_names_option
@line_options("zh-pos", ["text", "jsonl", "conll"])
def pos(
    files: Sequence[str], model: str, method_of: MethodOf, output_format: str, encoding: str | None
) -> None:
    """Cut text into words and give each its part of speech, as `word/tag`."""
    from hmmcore.exports import segmented_text
    from hmmweb.commands.text_output import each_record, write_lines

    method = method_of(load_model(model, "tags"))
    write_lines(method, read_blocks(files, encoding), output_format, each_record(segmented_text))
