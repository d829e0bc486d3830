"""The columns that are added to a table, from the texts in one of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from hmmcore.documents.columns import Added
from hmmcore.errors import InputError, Message
from hmmcore.frequencies.keywords import rank_keywords
from hmmcore.frequencies.words import tagged_words, word_finder
from hmmcore.tables.progress import ROWS_AT_A_TIME, Progress, untold
from hmmcore.tables.table import Table, loosely
from hmmweb.tables.method import Method

ADDITIONS = {
    "words": Message("Words"),
    "pos": Message("Parts of speech"),
    "keywords": Message("Keywords"),
    "entities": Message("Entities"),
}


def added_columns(
    table: Table,
    column: str,
    additions: Collection[str],
    method: Method,
    progress: Progress = untold,
) -> Added:
    """Named after `column`, as `review_words` is, and never as one of the table's own."""
    if not additions or not set(additions) <= ADDITIONS.keys():
        raise InputError("Choose what to add: words, pos, keywords or entities.")
    texts = table.texts(column)
    tasks = {"entities" if name == "entities" else "words" for name in additions}
    method, progress = method.prepared(texts, tasks, progress)
    finders = [_FINDERS[name] for name in ADDITIONS if name in additions]
    columns: dict[str, list[str]] = {}
    for start in range(0, len(texts) or 1, ROWS_AT_A_TIME):
        progress(start / (len(texts) or 1))
        for find in finders:
            for name, cells in find(texts[start : start + ROWS_AT_A_TIME], method).items():
                if name not in columns:  # A label of the dictionary's may first turn up anywhere.
                    columns[name] = [""] * len(texts)
                columns[name][start : start + len(cells)] = cells
    stem, taken = table.columns[table.index(column)], set(map(loosely, table.columns))
    return {_unused(f"{stem}_{name}", taken): cells for name, cells in columns.items()}


def _words(texts: Sequence[str], method: Method) -> Added:
    cut, dictionary = method.model("words").cut, method.dictionary_for("words")
    return {"words": [_spaced(cut(text, dictionary)) for text in texts]}


def _pos(texts: Sequence[str], method: Method) -> Added:
    model, dictionary = method.tagger, method.dictionary_for("words")
    return {"pos": [_spaced(map("/".join, tagged_words(t, model, dictionary))) for t in texts]}


def _keywords(texts: Sequence[str], method: Method) -> Added:
    model, keep = method.model("words"), method.keep
    find = word_finder(method.tagger if keep.pos else model, method.dictionary_for("words"), keep)
    ranked = (rank_keywords(find(text), model, method.keywords, keep) for text in texts)
    return {"keywords": [" ".join([found.word for found in own]) for own in ranked]}


def _entities(texts: Sequence[str], method: Method) -> Added:
    model, dictionary = method.model("entities"), method.dictionary_for("entities")
    columns = defaultdict(lambda: [""] * len(texts), {k: [""] * len(texts) for k in model.labels})
    for row, text in enumerate(texts):
        found = ((span.label or "", span.text) for span in model.spans(text, dictionary))
        for label, name in dict.fromkeys(found):
            columns[label][row] += f"; {name}" if columns[label][row] else name
    return columns


_FINDERS = {"words": _words, "pos": _pos, "keywords": _keywords, "entities": _entities}


def _spaced(words: Iterable[str]) -> str:
    return " ".join(filter(str.strip, words))


def _unused(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while loosely(candidate) in taken:
        candidate = f"{name}_{(number := number + 1)}"
    taken.add(loosely(candidate))
    return candidate
