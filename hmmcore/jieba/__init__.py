"""jieba's calls on Trellis's models: `import hmmcore.jieba as jieba`."""

from hmmcore.jieba.aliases import install
from hmmcore.jieba.aliases import submodule as __getattr__
from hmmcore.jieba.byte_strings import strdecode
from hmmcore.jieba.default import *  # noqa: F403
from hmmcore.jieba.tokenizer import Tokenizer

__version__ = "0.42.1"
"""The version of jieba whose calls these follow."""
