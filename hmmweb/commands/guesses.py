"""`--min-probability`: a record leaves a guess out, and text that must keep it marks it."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from hmmcore import Dictionary, Model
    from hmmcore.analysis import Analysis, Span

UNSURE = "?"

min_probability_option = click.option(
    "--min-probability",
    "least",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="From 0 to 1. A less likely entity is left out, and a word is printed as `word/?`.",
)


def likely_analysis(
    model: "Model", line: str, dictionary: "Dictionary | None", least: float
) -> "Analysis":
    analysis = model.analyze(line, dictionary)
    if least:
        from hmmcore.analysis.likely import likely_spans

        analysis.spans = likely_spans(analysis.spans, least)
    return analysis


def printed_spans(
    model: "Model", line: str, dictionary: "Dictionary | None", least: float
) -> "list[Span]":
    if not least:
        return model.spans(line, dictionary)
    if model.task == "entities":
        return likely_analysis(model, line, dictionary, least).spans
    from hmmcore.analysis.likely import is_likely

    spans = model.analyze(line, dictionary).spans
    return [span if is_likely(span, least) else span._replace(label=UNSURE) for span in spans]
