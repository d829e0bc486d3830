from typing import Any

import click

from hmmweb.commands.method_input import MethodOf, line_options, load_model
from hmmweb.commands.options import whole_names_option
from hmmweb.commands.text_input import read_blocks, text_options


@click.command()
@click.option("--sep", "separator", default=" ", help="Between words.  [default: a space]")
@click.option("--search", is_flag=True, help="Give the words inside a long word too.")
@whole_names_option
@text_options("zh-words", ["text", "jsonl"])
@line_options
def segment(
    model: str,
    method_of: MethodOf,
    output_format: str,
    separator: str,
    search: bool,
    **reading: Any,
) -> None:
    """Cut Chinese text into words, a line out for each line in."""
    from hmmcore import Method
    from hmmcore.search import search_spans
    from hmmweb.commands.text_output import printed_spans, write_lines

    def terms(method: Method, line: str) -> list[str]:
        if not method.min_probability:
            return method.model.cut_for_search(line, method.dictionary)
        spans = printed_spans(method, line)
        spans = search_spans(spans, method.model, method.dictionary) if search else spans
        return [f"{span.text}/{span.label}" if span.label else span.text for span in spans]

    def as_text(method: Method, lines: list[str]) -> str:
        if search or method.min_probability:
            return "\n".join(separator.join(terms(method, line)) for line in lines)
        return method.model.segment("\n".join(lines), separator, method.dictionary)

    method = method_of(load_model(model, "words"))
    write_lines(method, read_blocks(**reading), output_format, as_text, search)
