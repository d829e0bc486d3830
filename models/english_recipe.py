"""The recipe of `en-news` counts each English corpus of the edition, and made-up sentences."""

from collections.abc import Iterator, Mapping

from hmmcore.corpus import Corpus, relabel
from hmmcore.model import Model
from hmmcore.model.loading import assemble
from hmmcore.training import train

from . import lexicons, lists
from .entity_corpora import CHINESE, read_english, read_entities, read_taught_english
from .labelling import (
    with_dull_runs_once,
    with_names_swapped,
    with_patterns,
    with_raw_spelling,
    without_titles,
)
from .made_up_english import as_in_the_news, made_up_sentences, with_initials
from .patterns import label_english
from .sources import Corpora

WEIGHTS = {
    "news": 3,
    "reuters": 2,
    "web": 2,
    "wikipedia": 1,
    "more wikipedia": 1,
    "taught": 1,
    "things": 1,
    "tweets": 1,
    "made up": 3,
}
# With no news corpus, the taught text stands in for one, and made-up text must not outweigh it.
WEIGHTS_WITHOUT_NEWS = WEIGHTS | {"taught": 2, "made up": 1}
_FEW_SIGHTINGS = 4


def en_news(corpora: Corpora) -> Model:
    """Made-up sentences go in as the base, so that the temperature is fitted on real text."""
    parts = read_english(corpora) | {"taught": read_taught_english(corpora)}
    if "news" in parts:
        parts["news"] = with_raw_spelling(parts["news"])
    weights = WEIGHTS if "news" in parts else WEIGHTS_WITHOUT_NEWS
    real = [key for key in weights if key in parts]
    made_up = [with_patterns(part, label_english) for part in _made_up(parts, corpora)]
    model = train(
        [with_patterns(without_titles(parts[key]), label_english) for key in real],
        base=train(made_up, "textbook", weights=[weights["made up"]] * len(made_up)),
        weights=[weights[key] for key in real],
        name_lists=lists.english_words(corpora / "names"),
    )
    counts = with_dull_runs_once(model.scorers.read_counts(), _FEW_SIGHTINGS)
    return assemble(model.description, lambda: counts)


def _made_up(parts: Mapping[str, Corpus], corpora: Corpora) -> Iterator[Corpus]:
    real, folder = parts.get("news") or parts["taught"], corpora / "names"
    yield Corpus.from_sentences("entities", made_up_sentences(real, folder))
    yield with_names_swapped(real, lists.english_names(folder))
    yield with_names_swapped(real, {"PER": with_initials(real, folder)})
    if "news" not in parts:
        yield Corpus.from_sentences("entities", as_in_the_news(real, folder))
    chinese = next(file for file in CHINESE.values() if corpora.allows(file))
    yield with_names_swapped(real, lists.names_in(read_entities(corpora / chinese), 1200))
    chinese_words = [[word] for word in sorted(lexicons.common_words())[::100]]
    yield relabel(with_names_swapped(real, {"MISC": chinese_words}), {"MISC": None})
