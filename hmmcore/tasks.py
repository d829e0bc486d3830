"""What a model or a corpus is for."""

from typing import Literal

Task = Literal["words", "entities", "tags"]
TASKS: tuple[Task, ...] = ("words", "entities", "tags")
Kind = Literal["context", "textbook"]
Language = Literal["zh", "en"]
