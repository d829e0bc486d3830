"""jieba's calls on Trellis's models: `import hmmcore.jieba as jieba`."""

import logging
from importlib import import_module
from typing import Any

from hmmcore.jieba.tokenizer import Tokenizer, strdecode

__all__ = [
    "Tokenizer",
    "add_word",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "setLogLevel",
    "set_dictionary",
    "strdecode",
    "suggest_freq",
    "tokenize",
    "user_word_tag_tab",
]
__version__ = "0.42.1"
"""Of the jieba that it follows."""

default_logger = logging.getLogger(__name__)
setLogLevel = default_logger.setLevel

dt = Tokenizer()
cut, lcut, tokenize = dt.cut, dt.lcut, dt.tokenize
cut_for_search, lcut_for_search = dt.cut_for_search, dt.lcut_for_search
add_word, del_word, suggest_freq = dt.add_word, dt.del_word, dt.suggest_freq
initialize, set_dictionary, load_userdict = dt.initialize, dt.set_dictionary, dt.load_userdict
user_word_tag_tab = dt.user_word_tag_tab


def get_FREQ(k: str, d: int | None = None) -> int | None:
    return dt.FREQ.get(k, d)


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing: passing the words between processes would take longer than finding them."""


def disable_parallel() -> None:
    """Does nothing."""


def enable_paddle() -> None:
    """Does nothing. As in jieba without Paddle, `use_paddle` is ignored."""


def __getattr__(name: str) -> Any:
    if name in ("posseg", "analyse"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
