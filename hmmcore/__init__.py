"""Hidden Markov models for Chinese words and named entities."""

import ast
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hmmcore.analysis import Analysis, Reading, Span
    from hmmcore.collection.decisions import Decision
    from hmmcore.collection.index import Index
    from hmmcore.collection.method import Method
    from hmmcore.collection.texts import Collection
    from hmmcore.corpus import Corpus, read_corpus
    from hmmcore.dictionary import Dictionary
    from hmmcore.errors import InputError
    from hmmcore.evaluation import evaluate
    from hmmcore.explanation import explain
    from hmmcore.frequencies.counting import count_words
    from hmmcore.frequencies.filters import WordFilter
    from hmmcore.frequencies.keywords import keywords
    from hmmcore.hmm import HMM
    from hmmcore.model import Model
    from hmmcore.model.loading import BUILT_IN, load
    from hmmcore.redaction.redacting import redact
    from hmmcore.training import train

# Each public name's module, read from the imports above, which only type checkers run.
_HOMES = {
    name.name: statement.module
    for statement in ast.walk(ast.parse(Path(__file__).read_bytes()))
    if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("hmmcore.")
    for name in statement.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Imports a public name on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hmmcore' has no attribute {name!r}")
    globals()[name] = getattr(import_module(str(_HOMES[name])), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
