"""This module lays out the probability picture: a column for each token, a row for each state.

Each column is a small SVG that draws its own piece of the best path, so the columns wrap
like text at any width.
"""

from collections.abc import Mapping, Sequence
from math import sqrt
from operator import itemgetter
from typing import Any, NamedTuple

from markupsafe import Markup

from hmmcore.pipeline.pins import Pin
from hmmweb.display.colours import hue

ROW = 18
"""A row is this many pixels high. The stylesheet rules its lines at the same distance."""
NARROWEST, WIDEST = 28, 140
LETTER, IDEOGRAPH = 8, 17
RADIUS = 6.5
SMALLEST_DOT = 0.02
SMALLEST_FIGURE = 0.0005
MOST_DOTS, MOST_FIGURES = 3, 5
"""A token has at most this many. However unsure a model is, they bound the size of a page."""


class TokenColumn(NamedTuple):
    text: str
    drawing: Markup
    figures: str
    decided_by: str | None
    """This is “pin” or “dictionary”, unless the model decided the token alone."""


class Picture(NamedTuple):
    rows: dict[str, int]
    """Each state is drawn at this height. States that no token is near are left out."""
    height: int
    columns: list[TokenColumn]


def draw(record: Mapping[str, Any], pins: Sequence[Pin]) -> Picture:
    given = [span for span in record["spans"] if span["source"] != "model"]
    sources = {at: span["source"] for span in given for at in range(span["start"], span["end"])}
    sources |= {at: "pin" for start, end, _ in pins for at in range(start, end)}
    states = list(record["tokens"][0]["probabilities"])
    # A dictionary may give a label that the model lacks. The model then reads its tokens as O.
    foreign = {
        at: {"state": span["label"], "probabilities": {span["label"]: 1.0}}
        for span in given
        if span["label"] and span["label"] not in states
        for at in range(span["start"], span["end"])
    }
    states += dict.fromkeys(reading["state"] for reading in foreign.values())
    tokens = [token | foreign.get(token["start"], {}) for token in record["tokens"]]
    dotted = [_dotted_states(token) for token in tokens]
    if record["task"] != "words":
        states = list(filter(set().union(*dotted).__contains__, states))
    rows = {state: index * ROW + ROW // 2 for index, state in enumerate(states)}
    entity_types = states if record["task"] == "entities" else []
    colours = {state: f" class={hue(state)}" for state in entity_types if state != "O"}
    height, path = len(rows) * ROW, [rows[token["state"]] for token in tokens]
    texts = [record["text"][token["start"] : token["end"]] for token in tokens]
    widths = list(map(_width, texts))
    columns = []
    for index, token in enumerate(tokens):
        probabilities = token["probabilities"]
        # Thousands of these go with a page, so they are terse, and hold nothing but numbers.
        dots = "".join(
            f"<circle cy={rows[state]} r={RADIUS * sqrt(probabilities[state]):.1f} />"
            for state in dotted[index]
        )
        drawing = (
            f"<svg width={widths[index]} height={height}{colours.get(token['state'], '')}>"
            f'<path d="{_piece_of_path(path, widths, index)}"/>{dots}</svg>'
        )
        figures = _figures(probabilities)
        columns.append(
            TokenColumn(texts[index], Markup(drawing), figures, sources.get(token["start"]))
        )
    return Picture(rows, height, columns)


def _dotted_states(token: Mapping[str, Any]) -> list[str]:
    """Returns the states that get a dot. The stylesheet takes the first for the best path's."""
    best, probabilities = token["state"], token["probabilities"]
    rivals = [state for state, p in probabilities.items() if p >= SMALLEST_DOT and state != best]
    return [best, *sorted(rivals, key=probabilities.get, reverse=True)][:MOST_DOTS]


def _width(text: str) -> int:
    ink = sum(LETTER if character < "\u2e80" else IDEOGRAPH for character in text)
    return min(max(ink + 11, NARROWEST), WIDEST) // 2 * 2


def _piece_of_path(path: Sequence[int], widths: Sequence[int], index: int) -> str:
    """Returns the straight lines to the dots before and after, within this column."""
    here, width = path[index], widths[index]
    left, right = (
        round(here + (path[other] - here) * width / (width + widths[other]))
        for other in (max(index - 1, 0), min(index + 1, len(path) - 1))
    )
    if left == here == right:
        return f"M0 {here}H{width}"
    return f"M0 {left} {width // 2} {here} {width} {right}"


def _figures(probabilities: Mapping[str, float]) -> str:
    """Lists a few states in their order, or the likeliest of many."""
    shown = list(probabilities.items())
    if len(shown) > MOST_FIGURES:
        likely = [pair for pair in shown if pair[1] >= SMALLEST_FIGURE]
        shown = sorted(likely, key=itemgetter(1), reverse=True)[:MOST_FIGURES]
    return ", ".join([f"{state} {probability:.2%}" for state, probability in shown])
