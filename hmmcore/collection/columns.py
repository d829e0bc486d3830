"""The columns that are added to a table, from the texts in one of its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hmmcore.collection.mentions import listed_name
from hmmcore.collection.method import Method
from hmmcore.errors import InputError, Message
from hmmcore.frequencies.words import tagged_spans
from hmmcore.progress import Progress, reporting, untold
from hmmcore.tables.table import Table, loosely

ADDITIONS = {
    "words": Message("Words"),
    "pos": Message("Parts of speech"),
    "keywords": Message("Keywords"),
    "entities": Message("Entities"),
}


def tasks_for(additions: Sequence[str], has_tagger: bool) -> dict[str, str]:
    """Gives each addition the task whose method makes it, in the order of the columns.

    Unless the user has a model of tags, the parts of speech are those of the words as cut.
    """
    if not additions or not set(additions) <= ADDITIONS.keys():
        raise InputError("Choose what to add: words, pos, keywords or entities.")
    tasks = {"pos": "tags" if has_tagger else "words", "entities": "entities"}
    return {name: tasks.get(name, "words") for name in ADDITIONS if name in additions}


def added_columns(
    table: Table,
    column: str,
    methods: Mapping[str, Method],
    keywords: int = 5,
    progress: Progress = untold,
) -> dict[str, list[str]]:
    """Makes the cells of each addition in `methods`, with its method.

    A new column is named after `column`, as `review_words` is, and never as one of the table's own.
    """
    texts = table.texts(column)
    columns = defaultdict[str, list[str]](lambda: [""] * len(texts))
    for name, method in methods.items():  # A label of the dictionary's joins when it turns up.
        for heading in method.model.labels if name == "entities" else [name]:
            columns[heading] = [""] * len(texts)
    for row, text in enumerate(reporting(texts, len(texts), progress)):
        for name, method in methods.items():
            if name == "entities":
                for label, found in _entities(text, method):
                    columns[label][row] += f"; {found}" if columns[label][row] else found
            else:
                columns[name][row] = " ".join(_words(text, method, name, keywords))
    stem, taken = table.columns[table.index(column)], set(map(loosely, table.columns))
    return {_unused(f"{stem}_{name}", taken): cells for name, cells in columns.items()}


def _words(text: str, method: Method, addition: str, keywords: int) -> Iterable[str]:
    if addition == "words":
        return filter(str.strip, method.model.cut(text, method.dictionary))
    if addition == "pos":
        return [f"{s.text}/{s.label}" for s in tagged_spans(text, method.model, method.dictionary)]
    return [found.word for found in method.keywords(text, keywords)]


def _entities(text: str, method: Method) -> Iterable[tuple[str, str]]:
    """Returns each label and name once. A merged name is given as its heading."""
    found, headings = {}, method.headings
    for start, _, name, label, *_ in method.spans(text):
        name = headings.get(listed_name(text, start, name, label), name) if headings else name
        found[label or "", name] = True
    return found


def _unused(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while loosely(candidate) in taken:
        candidate = f"{name}_{(number := number + 1)}"
    taken.add(loosely(candidate))
    return candidate
