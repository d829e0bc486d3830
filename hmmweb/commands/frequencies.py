from collections import Counter
from collections.abc import Sequence
from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.discover import discover_option
from hmmweb.commands.text_input import load_dictionary, load_model, text_options
from hmmweb.commands.word_input import filter_options, open_table, read_texts, table_options
from hmmweb.commands.word_lists import write_list

if TYPE_CHECKING:
    from hmmcore import WordFilter

_WORDS_A_GROUP = 20


@click.command()
@text_options("zh-words", ["text", "jsonl", "csv"])
@click.option(
    "-n", "--top", type=click.IntRange(1), help=f"[default: all, or {_WORDS_A_GROUP} a group]"
)
@table_options
@click.option(
    "--group-by",
    metavar="COLUMN",
    help="List the words that most set apart the rows with each of its values.",
)
@filter_options
@click.option("--keep-punctuation", is_flag=True, help="Count punctuation and emoji too.")
@whole_names_option
@discover_option
def frequencies(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    top: int | None,
    group_by: str | None,
    keep: "WordFilter",
    whole_names: bool,
    discovers: bool,
    **reading: Any,
) -> None:
    """Count the words of texts, or of a table's column: a word and its count on each row.

    With --group-by: the group, the word, its score, its count there, and its count elsewhere.
    """
    from hmmcore.frequencies.counting import WordCount, count_words
    from hmmcore.frequencies.groups import DistinctiveWord, distinctive_words
    from hmmcore.frequencies.words import word_finder

    words = load_model(model, "words").with_names(whole_names)
    dictionary = load_dictionary(dictionaries)
    groups = _texts_by_group(files, group_by, reading) if group_by else {}
    texts = chain.from_iterable(groups.values()) if groups else read_texts(files, **reading)
    if discovers:
        texts, ahead = tee(texts)
        dictionary = words.discover(ahead, dictionary)
    if not groups:
        counts = count_words(texts, dictionary, model=words, keep=keep)
        write_list(WordCount._fields, counts[:top], output_format)
        return
    find = word_finder(words, dictionary, keep)
    of_group = {name: Counter(chain.from_iterable(map(find, own))) for name, own in groups.items()}
    found = distinctive_words(of_group, top or _WORDS_A_GROUP, keep)
    rows = [(group, *word) for group, own in found.items() for word in own]
    write_list(("group", *DistinctiveWord._fields), rows, output_format)


def _texts_by_group(
    files: Sequence[str], group_by: str, reading: dict[str, Any]
) -> dict[str, list[str]]:
    from hmmcore.frequencies.groups import rows_by_group

    names: list[str] = []
    texts: list[str] = []
    for path in files or ["-"]:
        document = open_table(path, **reading)
        assert document.table
        names += document.table.texts(group_by)
        texts += document.texts
    return {name: [texts[row] for row in rows] for name, rows in rows_by_group(names).items()}
