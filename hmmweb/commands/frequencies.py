from collections.abc import Sequence
from typing import Any

import click

from hmmweb.commands.method_input import MethodOf, load_model
from hmmweb.commands.text_input import text_options
from hmmweb.commands.word_input import counting_options, open_table, read_texts

_WORDS_A_GROUP = 20


@click.command()
@click.option(
    "-n", "--top", type=click.IntRange(1), help=f"[default: all, or {_WORDS_A_GROUP} a group]"
)
@click.option(
    "--group-by",
    metavar="COLUMN",
    help="List the words that most set apart the rows with each of its values.",
)
@click.option("--keep-punctuation", is_flag=True, help="Count punctuation and emoji too.")
@text_options("zh-words", ["text", "jsonl", "csv"])
@counting_options
def frequencies(
    files: Sequence[str],
    keep_lines: bool,
    model: str,
    method_of: MethodOf,
    output_format: str,
    top: int | None,
    group_by: str | None,
    **reading: Any,
) -> None:
    """Count the words of texts, or of a table's column: a word and its count on each row.

    With --group-by: the group, the word, its score, its count there, and its count elsewhere.
    """
    from hmmcore import Collection
    from hmmcore.collection.groups import DistinctiveWord, distinctive_words, rows_by_group
    from hmmcore.frequencies.counting import WordCount
    from hmmweb.commands.text_output import write_list

    method = method_of(load_model(model, "words"))
    if not group_by:
        counts = method.count_words(read_texts(files, keep_lines, **reading))
        return write_list(WordCount._fields, counts[:top], output_format)
    documents = [open_table(path, **reading) for path in files or ["-"]]
    groups = rows_by_group(name for d in documents if d.table for name in d.table.groups(group_by))
    index = Collection(text for each in documents for text in each.texts).index(method)
    found = distinctive_words(index, groups, top or _WORDS_A_GROUP)
    rows = [(group, *word) for group, own in found.items() for word in own]
    return write_list(("group", *DistinctiveWord._fields), rows, output_format)
