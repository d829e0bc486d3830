"""An edition is the set of files that the built-in models' names stand for.

The `research` edition learned from every source, and the `open` one only from those that allow
commercial use. A process has one edition, which the variable TRELLIS_EDITION chooses at its start.
"""

import os
from pathlib import Path

from hmmcore.errors import InputError
from hmmcore.files import data_folder

FOLDER = data_folder("hmmcore", "models")
FOLDERS = {"research": FOLDER, "open": FOLDER / "open"}
MODELS = {
    "research": ("zh-words", "zh-news", "en-news", "zh-resume", "zh-pos", "zh-classical"),
    "open": ("zh-words", "zh-news", "en-news", "zh-pos"),
}


def _is_installed(edition: str) -> bool:
    return any(FOLDERS[edition].glob("*.npz"))


def _chosen_edition() -> str:
    asked = os.environ.get("TRELLIS_EDITION", "").strip().lower()
    if asked and asked not in FOLDERS:
        raise InputError("TRELLIS_EDITION must be research or open, not “%(value)s”.", value=asked)
    if asked == "research" and not _is_installed(asked):
        raise InputError("This copy of Trellis has only the open edition. Unset TRELLIS_EDITION.")
    return asked or ("research" if _is_installed("research") else "open")


EDITION = _chosen_edition()


def is_refused(task: str | None, language: str | None, edition: str) -> bool:
    """Whether such a model reads through Chinese words that this edition may not open."""
    return language == "zh" and task != "words" and EDITION == "open" != edition


def folder_of(edition: str) -> Path:
    """Gives the folder of an edition's files. Under the open edition, no others may be read."""
    if EDITION == "open" != edition:
        raise InputError(
            "This model reads text through the Chinese words of the research edition, and this is "
            "the open edition. Use it with the research edition."
        )
    return FOLDERS[edition]
