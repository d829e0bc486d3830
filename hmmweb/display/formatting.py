"""These template filters turn a record's numbers, labels and spans into what is shown."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from flask import Flask
from werkzeug.local import LocalProxy

from hmmcore.analysis import DOUBTFUL_BELOW
from hmmcore.model.editions import EDITION
from hmmcore.text.sentences import HAN
from hmmweb.display.colours import hue, reserve_hues
from hmmweb.display.labels import in_words, label_name, state_name
from hmmweb.http.i18n import LANGUAGES
from hmmweb.settings import current_settings

Fields = Mapping[str, Any]


def init_app(app: Flask) -> None:
    for function in percent, number, hue, language_tag, stretches, within:
        app.add_template_filter(function)
    app.jinja_env.filters.update(label_name=label_name, state_name=state_name, in_words=in_words)
    app.add_template_test(doubtful)
    app.jinja_env.globals.update(doubtful_below=DOUBTFUL_BELOW, reserve_hues=reserve_hues)
    app.jinja_env.globals.update(edition=EDITION)
    app.add_template_global(LocalProxy(current_settings), "settings")


def percent(probability: float, digits: int = 1) -> str:
    return f"{probability:.{digits}%}"


def number(count: int) -> str:
    return f"{count:,}"


def language_tag(text: str) -> str:
    """One Chinese character is enough: untagged, it may be drawn in a Japanese font."""
    return LANGUAGES["zh" if HAN.search(text) else "en"]


def doubtful(probability: float | None) -> bool:
    return probability is not None and probability < DOUBTFUL_BELOW


def stretches(
    text: str, spans: Sequence[Any], start: int = 0, end: int | None = None
) -> Iterator[tuple[str, Fields | None]]:
    """Yields each span with the text before it, then the rest of `text[start:end]` with None."""
    for span in spans:
        fields = span if isinstance(span, Mapping) else span._asdict()
        yield text[start : fields["start"]], fields
        start = fields["end"]
    yield text[start:end], None


def within(items: Sequence[Fields], start: int, end: int) -> Sequence[Fields]:
    """Returns those of a record's spans or tokens that start in a range."""
    first, last = (bisect_left(items, edge, key=itemgetter("start")) for edge in (start, end))
    return items[first:last]
