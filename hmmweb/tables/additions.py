"""The columns that are added to a table, from the texts in one of its own."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import hmmcore
from hmmcore.errors import InputError, Message
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.keywords import rank_keywords
from hmmcore.frequencies.words import tagged_words, word_finder
from hmmcore.tables.table import Table, loosely
from hmmweb.results.query import AUTOMATIC_MODELS
from hmmweb.tables.writing import ROWS_AT_A_TIME, Added, Progress

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model

ADDITIONS = {
    "words": Message("Words"),
    "pos": Message("Parts of speech"),
    "keywords": Message("Keywords"),
    "entities": Message("Entities"),
}
KEYWORDS_A_ROW = 5


@dataclass(frozen=True)
class Method:
    """How the texts are read."""

    models: Mapping[str, "Model"] = field(default_factory=dict)
    """By task. Where there is none, the built-in one serves."""
    dictionary: "Dictionary | None" = None
    discover: bool = False
    whole_names: bool = True
    keep: WordFilter = DEFAULT_FILTER
    keywords: int = KEYWORDS_A_ROW

    def model(self, task: str) -> "Model":
        model = self.models.get(task) or hmmcore.load(AUTOMATIC_MODELS[task])
        return model if task == "entities" else model.with_names(self.whole_names)

    @property
    def tagger(self) -> "Model":
        """For `tagged_words`: the user's own word model, unless they have one of tags."""
        return self.model(
            "words" if self.models.keys() & {"words", "tags"} == {"words"} else "tags"
        )

    def dictionary_for(self, task: str, texts: Sequence[str]) -> "Dictionary | None":
        return self.dictionary


def added_columns(
    table: Table,
    column: str,
    additions: Collection[str],
    method: Method,
    progress: Progress = lambda _: None,
) -> Added:
    """Named after `column`, as `review_words` is, and never as one of the table's own."""
    if not additions or not set(additions) <= ADDITIONS.keys():
        raise InputError("Choose what to add: words, pos, keywords or entities.")
    texts = table.texts(column)
    finders = [_FINDERS[name](method, texts) for name in ADDITIONS if name in additions]
    columns: dict[str, list[str]] = {}
    for start in range(0, len(texts) or 1, ROWS_AT_A_TIME):
        progress(start)
        for find in finders:
            for name, cells in find(texts[start : start + ROWS_AT_A_TIME]).items():
                # A label that only the dictionary has may first turn up in any row.
                columns.setdefault(name, [""] * len(texts))[start : start + len(cells)] = cells
    stem, taken = table.columns[table.index(column)], set(map(loosely, table.columns))
    return {_unused(f"{stem}_{name}", taken): cells for name, cells in columns.items()}


Finder = Callable[[Sequence[str]], dict[str, list[str]]]


def _words(method: Method, texts: Sequence[str]) -> Finder:
    cut, dictionary = method.model("words").cut, method.dictionary_for("words", texts)
    return lambda some: {"words": [_spaced(cut(text, dictionary)) for text in some]}


def _pos(method: Method, texts: Sequence[str]) -> Finder:
    model, dictionary = method.tagger, method.dictionary_for("words", texts)
    return lambda some: {
        "pos": [_spaced(map("/".join, tagged_words(text, model, dictionary))) for text in some]
    }


def _keywords(method: Method, texts: Sequence[str]) -> Finder:
    model, keep = method.model("words"), method.keep
    dictionary = method.dictionary_for("words", texts)
    find = word_finder(method.tagger if keep.pos else model, dictionary, keep)

    def keywords(text: str) -> str:
        return _spaced(
            found.word for found in rank_keywords(find(text), model, method.keywords, keep)
        )

    return lambda some: {"keywords": list(map(keywords, some))}


def _entities(method: Method, texts: Sequence[str]) -> Finder:
    model, dictionary = method.model("entities"), method.dictionary_for("entities", texts)

    def find(some: Sequence[str]) -> dict[str, list[str]]:
        columns = {label: [""] * len(some) for label in model.labels}
        for row, text in enumerate(some):
            found = ((span.label or "", span.text) for span in model.spans(text, dictionary))
            for label, name in dict.fromkeys(found):
                cells = columns.get(label) or columns.setdefault(label, [""] * len(some))
                cells[row] += f"; {name}" if cells[row] else name
        return columns

    return find


_FINDERS = {"words": _words, "pos": _pos, "keywords": _keywords, "entities": _entities}


def _spaced(words: Iterable[str]) -> str:
    return " ".join(filter(str.strip, words))


def _unused(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while loosely(candidate) in taken:
        candidate = f"{name}_{(number := number + 1)}"
    taken.add(loosely(candidate))
    return candidate
