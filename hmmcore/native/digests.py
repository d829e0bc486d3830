"""Digests of the library's source, which tell whether something in a cache is out of date."""

import hashlib
from functools import cache
from pathlib import Path

STAGES = ("native", "text", "inference", "scoring", "analysis", "dictionary", "pipeline")
"""The lowest folders of the library, from the bottom. Each imports only those before it."""

_LIBRARY = Path(__file__).parents[1]


def code_under(stage: str) -> list[Path]:
    """Lists the files that a stage can depend on. Above STAGES, that is the whole library."""
    folders = STAGES[: STAGES.index(stage) + 1] if stage in STAGES else [""]
    return [file for folder in folders for file in _files_in(folder)]


@cache
def code_digest(stage: str) -> str:
    digests = (file_digest(str(file)) for file in code_under(stage))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:12]


@cache
def file_digest(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest()


@cache
def _files_in(folder: str) -> list[Path]:
    return sorted((_LIBRARY / folder).rglob("*.py"))
