"""How texts are read: with which model, dictionary and options."""

import copy
from collections.abc import Iterable, Sequence
from functools import lru_cache

from hmmcore.analysis import Analysis, Span
from hmmcore.analysis.likely import is_likely
from hmmcore.collection.decisions import Decision, Decisions, decided_lists
from hmmcore.collection.index import Index
from hmmcore.collection.mentions import Mentions, listed_name
from hmmcore.collection.outline import Outline
from hmmcore.dictionary import Dictionary
from hmmcore.dictionary.findings import Finding
from hmmcore.frequencies.counting import WordCount, count_words
from hmmcore.frequencies.filters import DEFAULT_FILTER, WordFilter
from hmmcore.frequencies.keywords import Keyword, rank_keywords
from hmmcore.frequencies.words import counted_words
from hmmcore.model import Model
from hmmcore.model.loading import load
from hmmcore.pipeline.pins import Pin
from hmmcore.progress import Progress, untold

USUAL_MODELS = {"words": "zh-words", "entities": "auto", "tags": "zh-pos"}
"""The built-in model that each task gets unless another is chosen."""


class Method:
    """A model with everything else that decides its result. Using a method never changes it.

    `keep` chooses the words that are counted. If it names parts of speech, `tagger` is the model
    that gives them, in place of `zh-pos`. Spans under `min_probability` are left out.
    """

    def __init__(
        self,
        model: Model | str = "zh-words",
        dictionary: Dictionary | None = None,
        *,
        discover: bool = False,
        whole_names: bool = True,
        decisions: Iterable[Decision] = (),
        keep: WordFilter = DEFAULT_FILTER,
        tagger: Model | None = None,
        min_probability: float = 0,
    ) -> None:
        self.model = (load(model) if isinstance(model, str) else model).with_names(whole_names)
        self.discover, self.keep, self.min_probability = discover, keep, min_probability
        self.counter = tagger.with_names(whole_names) if tagger and keep.pos else self.model
        """The model that finds the words to count."""
        self.decisions = tuple(each for each in decisions if each.task == self.model.task)
        self._given = dictionary
        self.dictionary = _decided(dictionary, self.decisions) if self.decisions else dictionary
        """The given entries, with the decisions and whatever has been learned."""

    @property
    def headings(self) -> dict[str, str]:
        """Maps each name that was merged into another to the name that it is listed under."""
        return {} if self.dictionary is None else self.dictionary.headings

    def learn(self, texts: str | Iterable[str], progress: Progress = untold) -> "Method":
        """Returns a method that knows the texts' own words or names, if `discover` is on."""
        return self.with_findings(self.find(texts, progress)) if self.discover else self

    def find(self, texts: str | Iterable[str], progress: Progress = untold) -> list[Finding]:
        """Runs discovery. Decisions play no part in it, so that making one repeats no work."""
        return self.model.discover(texts, self._given, progress).findings

    def with_findings(self, findings: Sequence[Finding]) -> "Method":
        """Returns a method that has learned these. The dictionary's own findings outrank them."""
        learned = copy.copy(self)
        learned.discover = False
        if findings:
            dictionary = Dictionary([]) if self.dictionary is None else self.dictionary
            given = {finding.text for finding in dictionary.findings}
            new = (finding for finding in findings if finding.text not in given)
            learned.dictionary = dictionary.with_findings([*dictionary.findings, *new])
        return learned

    def spans(self, text: str, pins: Iterable[Pin] = ()) -> list[Span]:
        """Returns the spans of `analyze`, faster and without probabilities if it can."""
        if self.min_probability or self.discover:
            return self.analyze(text, pins).spans
        return self._kept(text, self.model.spans(text, self.dictionary, pins))

    def analyze(self, text: str, pins: Iterable[Pin] = ()) -> Analysis:
        analysis = self.model.analyze(text, self.learn(text).dictionary, pins)
        analysis.spans = self._kept(text, analysis.spans)
        return analysis

    def count_words(self, texts: str | Iterable[str]) -> list[WordCount]:
        """Counts the words of texts as they arrive, unless they must first be learned from."""
        texts = list(texts) if self.discover and not isinstance(texts, str) else texts
        return count_words(texts, self.learn(texts).dictionary, model=self.counter, keep=self.keep)

    def keywords(
        self, texts: str | Iterable[str], n: int = 20, pins: Sequence[Pin] = ()
    ) -> list[Keyword]:
        """Ranks the keywords of the texts, read as one document."""
        texts = list(texts) if self.discover and not isinstance(texts, str) else texts
        dictionary = self.learn(texts).dictionary
        words = counted_words(texts, self.counter, dictionary, self.keep, pins)
        return rank_keywords(words, self.model, n, self.keep)

    def index(self, mentions: Mentions, outline: Outline) -> Index:
        """Lists mentions under this method's merges and, for words, its filter."""
        keep = None if self.model.task == "entities" else self.keep
        return Index.of(mentions, outline, self.headings, keep, self.model.task != "words")

    def _kept(self, text: str, spans: list[Span]) -> list[Span]:
        """Leaves out guesses, and people who were rejected under a name with a title.

        The entry `Mr. Collins 0` cannot stop the model, whose span is `Collins` alone.
        """
        if self.min_probability:
            spans = [span for span in spans if is_likely(span, self.min_probability)]
        if (dictionary := self.dictionary) is None or not dictionary.removed:
            return spans
        return [
            span
            for span in spans
            if span.label != "PER"
            or span.source == "pin"
            or not dictionary.removes(listed_name(text, span.start, span.text, span.label))
        ]


@lru_cache(4)
def _decided(dictionary: Dictionary | None, decisions: Decisions) -> Dictionary:
    """Compiles a dictionary again with decisions. A page asks for the same one many times."""
    lists = decided_lists(decisions, [] if dictionary is None else dictionary.sources)
    decided = Dictionary((), other_lists=lists)
    return decided.with_findings(dictionary.findings) if dictionary is not None else decided
