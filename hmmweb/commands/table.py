import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import hmmcore
from hmmcore.files import write_file
from hmmweb.commands.method_input import MethodOf
from hmmweb.commands.notices import note_terms, progress_bar, tell
from hmmweb.commands.options import FILE_OR_DASH, encoding_option
from hmmweb.commands.word_input import counting_options, listed, open_table


@click.command()
@click.argument("file", type=FILE_OR_DASH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="An .xlsx, .csv or .tsv file, or a dash for CSV on standard output.",
)
@click.option(
    "--add",
    "additions",
    multiple=True,
    default=["words"],
    metavar="A,B",
    help="Any of words, pos, entities and keywords.  [default: words]",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    help="In place of the built-in model for its task. May be repeated.",
)
@encoding_option
@click.option(
    "-n", "--top", default=5, type=click.IntRange(1), help="Keywords a row.  [default: 5]"
)
@counting_options
def table(
    file: str,
    output: Path,
    additions: Sequence[str],
    models: Sequence[str],
    method_of: MethodOf,
    top: int,
    **reading: Any,
) -> None:
    """Add words, parts of speech, entities or keywords to a CSV, TSV, xlsx, xls or ods table.

    Stop words and the other filters apply to the keywords.
    """
    from hmmcore.collection.columns import added_columns, tasks_for
    from hmmcore.collection.method import USUAL_MODELS
    from hmmcore.documents.columns import lost_in_writing, require_format, write_table

    extension = "csv" if str(output) == "-" else output.suffix.lower().lstrip(".")
    require_format(extension)
    chosen = {model.task: model for model in map(hmmcore.load, models)}
    for model in chosen.values():
        note_terms(model)
    tasks = tasks_for(listed(",".join(additions)), "tags" in chosen)
    with progress_bar("Reading") as progress:
        document = open_table(file, progress, **reading)
    source, column = document.table, document.choices.column
    assert source and column
    lost = lost_in_writing(document, extension)
    if lost and output.exists() and file != "-" and output.samefile(file):
        raise click.UsageError(f"Name another file for the output. {lost[0]}")
    tell(*lost)
    methods = {}
    for task in dict.fromkeys(tasks.values()):
        method = method_of((USUAL_MODELS | chosen)[task], tagger=chosen.get("tags"))
        with progress_bar("Learning", method.discover) as progress:
            methods[task] = method.learn(document.texts, progress)
    with progress_bar("Analysing") as progress:
        by_addition = {name: methods[task] for name, task in tasks.items()}
        added = added_columns(source, column, by_addition, top, progress)
    with progress_bar("Writing") as progress:
        write_table(document, added, extension, content := io.BytesIO(), progress)
    if str(output) == "-":
        sys.stdout.buffer.write(content.getbuffer())
    else:
        write_file(output, content, mode=0o666)
