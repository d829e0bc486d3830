import json
from typing import Any

import click

from hmmweb.commands.corpus_input import (
    check_files,
    given,
    load_single_model,
    note_encodings,
    read_files,
    reading_options,
    warn_of_problems,
)
from hmmweb.commands.notices import tell
from hmmweb.commands.options import TakesManyRenamings, map_option, whole_names_option
from hmmweb.commands.score_table import score_lines


@click.command(cls=TakesManyRenamings)
@click.argument("gold", default="-")
@click.option("--model", help="A built-in name or a model file.")
@click.option("--predicted", metavar="FILE", help="Predictions for the same tokens.")
@click.option("--labels", metavar="A,B", help="Score only these labels, named as after --map.")
@map_option
@click.option("--strict", is_flag=True, help="A span that breaks its tag scheme is none.")
@whole_names_option
@reading_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(
    gold: str,
    model: str | None,
    predicted: str | None,
    labels: str | None,
    renamings: tuple[str, ...],
    strict: bool,
    whole_names: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Score a model, or a file of predictions, against GOLD."""
    from hmmcore.evaluation.predictions import read_predictions, score_predictions
    from hmmcore.training.ingredients import read_renamings

    chosen = [label.strip() for label in labels.split(",")] if labels else None
    mapping = read_renamings(renamings)
    if model and not predicted:
        tagger = load_single_model(model).with_names(whole_names)
        truth = check_files([gold], **reading | {"task": reading["task"] or tagger.task})
        scores = score_predictions(truth, tagger, chosen, mapping, strict)
        warn_of_problems(truth)
    elif predicted and not model:
        truth = check_files([gold], **reading)
        shared = given({name: reading[name] for name in ("scheme", "max_bytes", "max_types")})
        guess = read_predictions(
            next(read_files([predicted], reading["max_bytes"])), truth, **shared
        )
        note_encodings(guess)
        scores = score_predictions(truth, guess, chosen, mapping, strict)
        warn_of_problems(truth, guess)
    else:
        raise click.UsageError("Give either --model or --predicted.")

    if scores.gold and scores.predicted and len(scores.labels) > 1 and not scores.correct:
        tell("Warning: no span is right. If the labels differ in name, use --map.")
    if scores.correct and (unmarked := [k for k, v in scores.labels.items() if not v.gold]):
        tell(
            f"Warning: GOLD marks no {', '.join(unmarked)}, so each counts as an error. "
            "Choose what to score with --labels."
        )
    summary = scores.to_dict()
    click.echo(
        json.dumps(summary, ensure_ascii=False) if as_json else "\n".join(score_lines(summary))
    )
