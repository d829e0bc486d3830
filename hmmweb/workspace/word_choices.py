"""`WordChoices` says which words to count, as read from a JSON body or a page's form."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import g
from werkzeug.datastructures import FileStorage, MultiDict

from hmmcore.documents.lists import only_words
from hmmcore.errors import require_at_most
from hmmcore.frequencies.filters import DEFAULT_FILTER, WORD_KINDS, WordFilter
from hmmcore.frequencies.stop_words import STOP_WORDS, listed_words
from hmmweb.http.bodies import field, strings
from hmmweb.store.reading import read_word_list

MAX_STOP_CHARACTERS = 1_000_000
LONGEST_WORD = 99


@dataclass(frozen=True)
class WordChoices:
    own_stop_words: str = ""
    replaces_stop_words: bool = False
    pos: tuple[str, ...] = ()
    min_length: int | None = None
    max_length: int | None = None

    built_in_stop_words = STOP_WORDS
    kinds = WORD_KINDS

    @classmethod
    def in_form(cls, form: MultiDict[str, str], files: Mapping[str, FileStorage]) -> "WordChoices":
        """A file of stop words joins those that were typed. The page shows its notices."""
        own = form.get("stop_words", "").replace("\r\n", "\n")
        if file := files.get("stop_words_file"):
            text, _, g.stop_word_notices = read_word_list(file)
            own = f"{own.rstrip()}\n{only_words(text)}".strip()
        return cls(
            own,
            form.get("stop_list") == "own",
            tuple(form.getlist("pos")),
            *(_length(form.get(name, type=int)) for name in ("min_length", "max_length")),
        )

    @classmethod
    def in_json(cls, body: Mapping[str, Any]) -> "WordChoices":
        """`stop_words` replaces the built-in list, and `more_stop_words` adds to either."""
        return cls(
            "\n".join(strings(body, "stop_words") + strings(body, "more_stop_words")),
            body.get("stop_words") is not None,
            strings(body, "pos"),
            *(_length(field(body, name, int, None)) for name in ("min_length", "max_length")),
        )

    @property
    def is_default(self) -> bool:
        return self == WordChoices()

    @cached_property
    def filter(self) -> WordFilter:
        if self.is_default:
            return DEFAULT_FILTER
        require_at_most(
            len(self.own_stop_words),
            MAX_STOP_CHARACTERS,
            "The list of stop words is too long: the limit is %(limit)s characters.",
        )
        built_in = () if self.replaces_stop_words else STOP_WORDS
        return WordFilter(
            stop_words=[*built_in, *listed_words(self.own_stop_words)],
            pos=self.pos,
            min_length=self.min_length,
            max_length=self.max_length,
        )


def _length(given: int | None) -> int | None:
    return min(given, LONGEST_WORD) if given and given > 0 else None
