"""Draws an analysis for notebooks, as a fragment of HTML that needs no stylesheet."""

from html import escape

from hmmcore.analysis.spans import DOUBTFUL_BELOW, Span
from hmmcore.text.sentences import language_of

MAX_CHARACTERS = 10_000
_GOLDEN_ANGLE = 137


def render(text: str, spans: list[Span]) -> str:
    """Marks the spans in the text, in translucent tints that suit light and dark themes alike."""
    position = 0
    pieces: list[str] = []
    labels = sorted({span.label or "" for span in spans})
    for span in spans:
        if span.end > MAX_CHARACTERS:
            break
        hue = 210 + _GOLDEN_ANGLE * labels.index(span.label or "")
        pieces += escape(text[position : span.start]), _mark(span, hue)
        position = span.end
    pieces.append(escape(text[position:MAX_CHARACTERS]))
    if len(text) > MAX_CHARACTERS:
        pieces.append(f" <em>… {len(text) - MAX_CHARACTERS:,} more characters</em>")
    # Without these classes, a notebook typesets the text between two dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" lang="{language_of(text[:MAX_CHARACTERS])}" '
        f'style="white-space: pre-wrap; line-height: 2.2">{"".join(pieces)}</div>'
    )


def _mark(span: Span, hue: int) -> str:
    style = f"background: hsl({hue} 70% 55% / 0.22); margin: 0 0.12em; padding: 0.15em 0.25em"
    if span.probability is not None and span.probability < DOUBTFUL_BELOW:
        style += "; border-bottom: 2px dashed"
    title = span.source if span.probability is None else f"{span.probability:.1%}, {span.source}"
    label = f' <b style="font-size: 0.7em">{escape(span.label)}</b>' if span.label else ""
    return (
        f'<span title="{title}" style="border-radius: 0.3em; {style}">'
        f"{escape(span.text)}{label}</span>"
    )
