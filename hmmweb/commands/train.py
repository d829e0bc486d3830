import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from hmmcore.tasks import Kind
from hmmweb.commands.corpus_input import (
    check_files,
    load_single_model,
    reading_options,
    warn_of_problems,
)
from hmmweb.commands.notices import progress_bar, tell
from hmmweb.commands.options import TakesManyRenamings, map_option
from hmmweb.commands.score_table import score_lines

_NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
_BASE_USES = {
    "added": "The corpus was added to the base's counts.",
    "relabelled": "The base marks text otherwise, so what it knows was relabelled your way.",
    "alone": "The base was left out: when held out, the corpus alone did as well or better.",
}
_LEFT_OUT = {
    "test_in_corpus": "sentences of the test file that are also in the corpus",
    "test_in_base": "sentences of the test file that the base has seen",
    "repeated": "repeats of other sentences",
    "in_base": "sentences that the base has seen",
}


@click.command(cls=TakesManyRenamings)
@click.argument("corpus", nargs=-1)
@click.option("-o", "--output", required=True, type=_NEW_FILE, help="The model file to write.")
@click.option(
    "--kind", type=click.Choice(["context", "textbook"]), default="context", show_default=True
)
@click.option("--base", metavar="MODEL", help="Start from this model, and add the corpus to it.")
@map_option
@click.option(
    "--dict",
    "term_files",
    metavar="TERMS",
    multiple=True,
    help="A list of labelled terms. CORPUS is then raw text. May be repeated.",
)
@click.option("--name", help="What results call the model.  [default: the output's name]")
@click.option("--score", is_flag=True, help="Also score a held-out slice of the corpus.")
@click.option("--test", metavar="FILE", help="Score this file instead.")
@click.option("--curve", is_flag=True, help="Also find out whether more data would help.")
@click.option("--report", type=_NEW_FILE, help="Write the scores and the errors here, as JSON.")
@reading_options
def train(
    corpus: tuple[str, ...],
    output: Path,
    kind: Kind,
    base: str | None,
    renamings: tuple[str, ...],
    term_files: tuple[str, ...],
    name: str | None,
    score: bool,
    test: str | None,
    curve: bool,
    report: Path | None,
    **reading: Any,
) -> None:
    """Train a model on all of CORPUS, which decides the task, or on raw text and terms."""
    from hmmcore.training.base_labels import with_labels
    from hmmcore.training.ingredients import combine, read_renamings
    from hmmcore.training.report import learning_curve, train_and_report
    from hmmweb.commands.term_input import read_lesson

    _require_room_for([output, report], inputs=[*corpus, *term_files, test])
    start, name = load_single_model(base) if base else None, name or output.stem
    is_scored = bool(score or test or curve or report)
    if term_files:
        if curve or (is_scored and not test):
            raise click.UsageError("Raw text has no labels to score. Name a labelled --test FILE.")
        start = start and with_labels(start, read_renamings(renamings))
        lesson = read_lesson(corpus, term_files, reading["encoding"], start.labels if start else ())
        gold = check_files([test], **reading | {"task": "entities"}).corpus if test else None
        model, findings = lesson.train_and_report(lesson.ingredients(start, gold), kind, name)
        lines = list(_terms_lines(findings))
    else:
        reading["task"] = reading["task"] or (start.task if start else None)
        checks = [check_files(corpus, **reading)]
        data = checks[0].corpus
        if test:
            checks.append(check_files([test], **reading | {"task": data.task, "format": None}))
        given = combine(data, checks[-1].corpus if test else None, start, read_renamings(renamings))
        tell(*_label_lines(given.base_labels, given.test_labels))
        with progress_bar("Training") as advance:
            model, findings = train_and_report(given, kind, name, advance, scores=is_scored)
        warn_of_problems(*checks)
        lines = list(_corpus_lines(findings, is_scored))
    model.save(output)
    click.echo(f"Saved {output}: a {kind} model for {model.task}, from " + "\n".join(lines))
    if curve:
        with progress_bar("Learning curve") as advance:
            findings["curve"] = learning_curve(given, kind, advance)
    if report:
        report.write_text(json.dumps(findings, ensure_ascii=False), encoding="utf-8")
    if is_scored:
        click.echo("\n".join(_report_lines(findings)))


def _require_room_for(outputs: list[Path | None], inputs: list[str | None]) -> None:
    """Refuse before the work is done, not after."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise click.UsageError(f"There is no folder {path.parent}.")
        if path.resolve() in taken:
            raise click.UsageError(f"{path} is named twice, and would be overwritten.")
        taken.add(path.resolve())


def _corpus_lines(report: dict[str, Any], is_scored: bool) -> Iterator[str]:
    """Yields what a model was trained from, and how its base was used."""
    yield "{sentences:,} sentences.".format(**report["training"])
    if report["base"]:
        yield _BASE_USES[report["base_use"]]
    if report.get("cuts_surnames"):
        yield "The corpus cuts surnames off, so the model does too."
    if not is_scored:
        yield "To see how good it is, add --score or --test FILE."


def _terms_lines(report: dict[str, Any]) -> Iterator[str]:
    """Yields what a model was trained from, and a sample of what it marks."""
    terms, sample = report["terms"], report["sample"]
    yield "{sentences:,} raw sentences in which {found:,} of {given:,} terms occur.".format(**terms)
    yield "It marks {marked:.1%} of the text, and the terms cover {matched:.1%}.".format(**sample)
    for label, strings in sample["new"].items():
        yield f"Also marked as {label}: {', '.join(strings)}"


def _label_lines(
    base_labels: Mapping[str, str | None], test_labels: Mapping[str, str | None]
) -> Iterator[str]:
    for old, new in test_labels.items():
        if new:
            yield f"The test file's label {old} was read as {new}."
        else:
            yield f"The model lacks the test file's label {old}, and will miss every such span."
    if renamed := [f"{old}={new or 'O'}" for old, new in base_labels.items() if new != old]:
        yield f"The base's labels were matched as {' '.join(renamed)} (O is left out)."
        yield "To match one otherwise, or keep it, add --map OLD=NEW."


def _report_lines(report: dict[str, Any]) -> Iterator[str]:
    for reason, count in report["left_out"].items():
        if count:
            yield f"Not scored: {count:,} {_LEFT_OUT[reason]}."
    if report["source"] is None:
        if any(report["left_out"].values()):
            yield "It cannot be scored: too few sentences are new to it. Name new ones with --test."
        else:
            yield "There is too little to evaluate. Add sentences, or name a file with --test."
        return
    where = "the test file" if report["source"] == "test" else "a held-out slice"
    yield f"\nScores on {where}, of {report['scored']['sentences']:,} sentences:"
    yield from score_lines(report["scores"])
    for rival, scores in report["beside"].items():
        which = "corpus alone" if rival == "alone" else f"{rival} model"
        yield f"F1 of the {which}: {scores['f1']:.2%}"
    if report["unscored_labels"]:
        yield f"Not scored, since the corpus marks none: {', '.join(report['unscored_labels'])}."
    for group, figures in () if "terms" in report else report["familiarity"].items():
        yield f"Recall on {group} spans: {figures['recall']:.2%} of {figures['gold']:,}"
    if report["seen_as_words"]:
        yield "It reads through zh-words, which has seen these sentences: expect less on others."
    if report["rough"]:
        yield "There is too little to evaluate well: these figures are rough."
    elif report["scarce_labels"]:
        yield f"There is too little to evaluate {', '.join(report['scarce_labels'])}."
    if curve := report.get("curve"):
        for point in curve["points"]:
            yield f"F1 from {point['sentences']:,} sentences: {point['f1']:.2%}"
        if curve["gain"] is not None:
            verdict = "would help" if curve["more_data_helps"] else "would help little"
            yield f"More data {verdict}: the last doubling changed F1 by {curve['gain']:+.2%}."
