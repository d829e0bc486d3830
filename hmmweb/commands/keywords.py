from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.text_input import (
    load_dictionary,
    load_model,
    read_blocks,
    text_options,
    write,
)


@click.command()
@text_options("zh-words", ["text", "jsonl", "csv"])
@click.option("-n", "--top", default=20, type=click.IntRange(1), show_default=True)
@whole_names_option
def keywords(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    encoding: str | None,
    top: int,
    whole_names: bool,
) -> None:
    """List the keywords of all the input by TF-IDF: word, weight and count."""
    from hmmcore import exports
    from hmmcore.frequencies.keywords import Keyword, rank_keywords

    words, dictionary = load_model(model, "words"), load_dictionary(dictionaries)
    blocks = read_blocks(files, encoding)
    cuts = (words.cut("\n".join(lines), dictionary, whole_names) for lines in blocks)
    ranked = rank_keywords(chain.from_iterable(cuts), words, top)
    if output_format == "csv":
        write(exports.csv_table(Keyword._fields, ranked).decode())
    elif output_format == "jsonl":
        write("".join(exports.json_line(keyword._asdict()) for keyword in ranked))
    else:
        write("".join(f"{word}\t{weight:.4f}\t{count}\n" for word, weight, count in ranked))
