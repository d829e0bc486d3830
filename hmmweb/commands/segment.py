from collections.abc import Sequence
from pathlib import Path
from typing import Any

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
@text_options("zh-words", ["text", "jsonl"])
@click.option("--sep", "separator", default=" ", help="Between words.  [default: a space]")
@whole_names_option
@click.option("--search", is_flag=True, help="Give the words inside a long word too.")
@discover_option
@min_probability_option
def segment(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    encoding: str | None,
    separator: str,
    whole_names: bool,
    search: bool,
    discovers: bool,
    least: float,
) -> None:
    """Cut Chinese text into words, a line out for each line in."""
    words = load_model(model, "words").with_names(whole_names)
    dictionary, blocks = read_ahead(
        words, load_dictionary(dictionaries), read_blocks(files, encoding), discovers
    )

    def terms(line: str) -> list[str]:
        if not least:
            return words.cut_for_search(line, dictionary)
        from hmmcore.search import search_spans

        spans = printed_spans(words, line, dictionary, least)
        spans = search_spans(spans, words, dictionary) if search else spans
        return [f"{span.text}/{span.label}" if span.label else span.text for span in spans]

    def text_lines(lines: list[str]) -> str:
        if not search and not least:
            return words.segment("\n".join(lines), separator, dictionary) + "\n"
        return "".join(separator.join(terms(line)) + "\n" for line in lines)

    def record(line: str) -> dict[str, Any]:
        analysis = likely_analysis(words, line, dictionary, least)
        if not search:
            return analysis.to_lazy_dict()
        from hmmcore.analysis import span_rows
        from hmmcore.search import search_spans

        inner = search_spans(analysis.spans, words, dictionary)
        return analysis.to_lazy_dict() | {"search": span_rows(inner)}

    for lines in blocks:
        if output_format == "text":
            write(text_lines(lines))
        else:
            write_records(map(record, lines))
