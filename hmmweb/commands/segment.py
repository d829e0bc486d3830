from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.method_input import MethodOf, load_model
from hmmweb.commands.text_input import line_options, read_blocks

if TYPE_CHECKING:
    from hmmcore import Method


@click.command()
@click.option("--sep", "separator", default=" ", help="Between words.  [default: a space]")
@click.option("--search", is_flag=True, help="Give the words inside a long word too.")
@whole_names_option
@line_options("zh-words", ["text", "jsonl"])
def segment(
    files: Sequence[str],
    model: str,
    method_of: MethodOf,
    output_format: str,
    encoding: str | None,
    separator: str,
    search: bool,
) -> None:
    """Cut Chinese text into words, a line out for each line in."""
    from hmmcore.search import search_spans
    from hmmweb.commands.text_output import printed_spans, write_lines

    def terms(method: "Method", line: str) -> list[str]:
        if not method.min_probability:
            return method.model.cut_for_search(line, method.dictionary)
        spans = printed_spans(method, line)
        spans = search_spans(spans, method.model, method.dictionary) if search else spans
        return [f"{span.text}/{span.label}" if span.label else span.text for span in spans]

    def as_text(method: "Method", lines: list[str]) -> str:
        if search or method.min_probability:
            return "\n".join(separator.join(terms(method, line)) for line in lines)
        return method.model.segment("\n".join(lines), separator, method.dictionary)

    method = method_of(load_model(model, "words"))
    write_lines(method, read_blocks(files, encoding), output_format, as_text, search)
