"""The calls and constants at the top of jieba, most of which act on one shared tokenizer."""

import logging

from hmmcore.jieba.tokenizer import Tokenizer

DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"
"""No such file exists, since the model holds the words. `get_dict_file` lists them."""

default_logger = logging.getLogger(__package__)
setLogLevel = default_logger.setLevel

dt = Tokenizer()
cut, lcut, tokenize = dt.cut, dt.lcut, dt.tokenize
cut_for_search, lcut_for_search = dt.cut_for_search, dt.lcut_for_search
add_word, del_word, suggest_freq = dt.add_word, dt.del_word, dt.suggest_freq
initialize, set_dictionary, load_userdict = dt.initialize, dt.set_dictionary, dt.load_userdict
get_dict_file, user_word_tag_tab = dt.get_dict_file, dt.user_word_tag_tab


def get_FREQ(k: str, d: int | None = None) -> int | None:
    return dt.FREQ.get(k, d)


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing: passing the words between processes would take longer than finding them."""


def disable_parallel() -> None:
    """Does nothing."""


def enable_paddle() -> None:
    """Does nothing. As in jieba without Paddle, `use_paddle` is ignored."""
