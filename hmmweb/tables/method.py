"""How a table's texts are read: with which models, dictionary and filter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import hmmcore
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.tables.progress import Progress, portion
from hmmweb.workspace.query import AUTOMATIC_MODELS

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model

_DISCOVERY_SHARE = 0.7


@dataclass(frozen=True)
class Method:
    models: Mapping[Any, "Model"] = field(default_factory=dict)
    """By task. Where there is none, the built-in one serves."""
    dictionary: "Dictionary | None" = None
    discovers: bool = False
    whole_names: bool = True
    keep: WordFilter = DEFAULT_FILTER
    keywords: int = 5
    """For each row."""
    discovered: Mapping[str, "Dictionary"] = field(default_factory=dict)

    def model(self, task: str) -> "Model":
        model = self.models.get(task) or hmmcore.load(AUTOMATIC_MODELS[task])
        return model if task == "entities" else model.with_names(self.whole_names)

    @property
    def tagger(self) -> "Model":
        """For `tagged_words`: the user's own word model, unless they have one of tags."""
        has_only_words = "words" in self.models and "tags" not in self.models
        return self.model("words" if has_only_words else "tags")

    def dictionary_for(self, task: str) -> "Dictionary | None":
        return self.discovered.get(task, self.dictionary)

    def prepared(
        self, texts: Sequence[str], tasks: Collection[str], progress: Progress
    ) -> tuple["Method", Progress]:
        """After any first pass over all the texts, with the progress that is left to report."""
        if not self.discovers:
            return self, progress
        step = _DISCOVERY_SHARE / len(tasks)
        discovered = {
            task: self.model(task).discover(
                texts, self.dictionary, portion(progress, done * step, (done + 1) * step)
            )
            for done, task in enumerate(tasks)
        }
        return replace(self, discovered=discovered), portion(progress, _DISCOVERY_SHARE, 1)
