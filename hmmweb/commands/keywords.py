from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hmmweb.commands.corpus_input import whole_names_option
from hmmweb.commands.discover import discover_option
from hmmweb.commands.text_input import load_dictionary, load_model, text_options
from hmmweb.commands.word_input import filter_options, read_texts, table_options
from hmmweb.commands.word_lists import write_list

if TYPE_CHECKING:
    from hmmcore import WordFilter


@click.command()
@text_options("zh-words", ["text", "jsonl", "csv"])
@click.option("-n", "--top", default=20, type=click.IntRange(1), show_default=True)
@table_options
@filter_options
@whole_names_option
@discover_option
def keywords(
    files: Sequence[str],
    model: str,
    dictionaries: Sequence[Path],
    output_format: str,
    top: int,
    keep: "WordFilter",
    whole_names: bool,
    discovers: bool,
    **reading: Any,
) -> None:
    """List the keywords of all the input by TF-IDF: word, weight and count."""
    from hmmcore.frequencies.keywords import Keyword, rank_keywords
    from hmmcore.frequencies.words import word_finder

    words, dictionary = load_model(model, "words"), load_dictionary(dictionaries)
    texts: Iterable[str] = read_texts(files, **reading)
    if discovers:
        texts = list(texts)
        dictionary = words.discover(texts, dictionary, whole_names=whole_names)
    find = word_finder(words.with_names(whole_names), dictionary, keep)
    counts = Counter(chain.from_iterable(map(find, texts)))
    write_list(Keyword._fields, rank_keywords(counts, words, top, keep), output_format)
