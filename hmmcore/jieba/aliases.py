"""This package's modules under jieba's own names, for libraries that cannot be edited."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def install() -> None:
    """Makes `import jieba`, and the imports of its submodules, give this package's from now on.

    Call it before importing a library that imports jieba: a module keeps what it has imported.
    """
    analyse = submodule("analyse")
    ours = {
        "jieba": sys.modules[str(__package__)],
        "jieba.posseg": submodule("posseg"),
        **{f"jieba.analyse{part}": analyse for part in ("", ".tfidf", ".textrank")},
    }
    if find_spec("whoosh"):
        analyzer = import_module(f"{__package__}.whoosh_analyzer")
        ours["jieba.analyse.analyzer"] = vars(analyse)["analyzer"] = analyzer
    for name in [name for name in sys.modules if name.startswith("jieba.")]:
        del sys.modules[name]
    sys.modules.update(ours)


def submodule(name: str) -> ModuleType:
    """Imports `posseg` or `analyse` when it is first named, so that cutting alone starts sooner."""
    if name not in ("posseg", "analyse"):
        raise AttributeError(f"module {__package__!r} has no attribute {name!r}")
    return import_module(f"{__package__}.{name}")
