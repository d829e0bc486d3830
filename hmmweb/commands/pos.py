from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.discover import discover_option, read_ahead
from hmmweb.commands.guesses import likely_analysis, min_probability_option, printed_spans
from hmmweb.commands.text_input import (
    load_dictionary,
    load_model,
    read_blocks,
    text_options,
    write,
    write_record,
)


@click.command()
@text_options("zh-pos", ["text", "jsonl", "conll"])
@whole_names_option
@discover_option
@min_probability_option
def pos(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    encoding: str | None,
    whole_names: bool,
    discovers: bool,
    least: float,
) -> None:
    """Cut text into words and give each its part of speech, as `word/tag`."""
    from hmmcore import exports

    tagger = load_model(model, "tags").with_names(whole_names)
    dictionary = load_dictionary(dictionaries)
    dictionary, blocks = read_ahead(tagger, dictionary, read_blocks(files, encoding), discovers)
    for line in chain.from_iterable(blocks):
        if output_format == "jsonl":
            write_record(likely_analysis(tagger, line, dictionary, least))
            continue
        record = exports.record_of(line, tagger, printed_spans(tagger, line, dictionary, least))
        if output_format == "conll":
            write(exports.conll(record))
        else:
            write(exports.segmented_text(record) + "\n")
