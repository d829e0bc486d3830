from collections.abc import Sequence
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
    write_records,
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

    def printed(line: str) -> str:
        record = exports.record_of(line, tagger, printed_spans(tagger, line, dictionary, least))
        return (
            exports.conll(record)
            if output_format == "conll"
            else exports.segmented_text(record) + "\n"
        )

    for lines in blocks:
        if output_format == "jsonl":
            write_records(
                likely_analysis(tagger, line, dictionary, least).to_lazy_dict() for line in lines
            )
        else:
            write("".join(map(printed, lines)))
