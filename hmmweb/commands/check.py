import json
from collections.abc import Iterator
from typing import Any

import click

from hmmweb.commands.corpus_input import check_files, reading_options


@click.command()
@click.argument("corpus", nargs=-1)
@reading_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(corpus: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Show how a corpus is understood, and its problems."""
    found = check_files(corpus, **reading)
    summary = found.to_dict()
    if as_json:
        click.echo(json.dumps(summary, ensure_ascii=False))
        return
    click.echo("\n".join(_summary_lines(summary)))
    click.echo(f"\nProblems: {found.problem_count:,}")
    for problem in found.problems:
        click.echo(f"  {problem}")
    if unlisted := found.problem_count - len(found.problems):
        click.echo(f"  and {unlisted:,} more")


def _summary_lines(summary: dict[str, Any]) -> Iterator[str]:
    for file in summary["files"]:
        yield f"{file['name']}: {file['format']}, {file['encoding']}"
    others = ", ".join(task for task in summary["tasks"] if task != summary["task"])
    yield f"Task: {summary['task']}" + (f" (or, with --task: {others})" if others else "")
    yield f"Scheme: {summary['scheme']}"
    yield "Sentences: {sentences:,}  Tokens: {tokens:,}  Spans: {spans:,}".format(**summary)
    if summary["labels"]:
        yield "Labels: " + ", ".join(f"{label} {n:,}" for label, n in summary["labels"].items())
    yield "\nThe first sentences:"
    for sentence in summary["preview"]:
        yield "  " + _marked(sentence, summary["task"]) + " …" * sentence["shortened"]


def _marked(sentence: dict[str, Any], task: str) -> str:
    tokens = list(sentence["tokens"])
    if task == "words":
        return " | ".join("".join(tokens[start:end]) for start, end, _ in sentence["spans"])
    for start, end, label in sentence["spans"]:
        if task == "tags":
            tokens[start] += f"/{label}"
        else:
            tokens[start] = "[" + tokens[start]
            tokens[end - 1] += f"]{label}"
    return " ".join(tokens)
