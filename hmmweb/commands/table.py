import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hmmcore.files import write_file
from hmmweb.commands.corpus_input import encoding_option, whole_names_option
from hmmweb.commands.discover import discover_option
from hmmweb.commands.document_input import tell
from hmmweb.commands.text_input import dictionary_option, load_dictionary
from hmmweb.commands.word_input import filter_options, listed, open_table, table_options

if TYPE_CHECKING:
    from hmmcore import WordFilter


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="An .xlsx, .csv or .tsv file, or a dash for CSV on standard output.",
)
@table_options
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
@dictionary_option
@discover_option
@encoding_option
@whole_names_option
@click.option(
    "-n", "--top", default=5, type=click.IntRange(1), help="Keywords a row.  [default: 5]"
)
@filter_options
def table(
    file: str,
    output: Path,
    additions: Sequence[str],
    models: Sequence[str],
    dictionaries: Sequence[Path],
    discovers: bool,
    whole_names: bool,
    top: int,
    keep: "WordFilter",
    **reading: Any,
) -> None:
    """Add words, parts of speech, entities or keywords to a CSV, TSV, xlsx, xls or ods table.

    Stop words and the other filters apply to the keywords.
    """
    import hmmcore
    from hmmcore.documents.columns import lost_in_writing, require_format, write_table
    from hmmweb.tables.additions import added_columns
    from hmmweb.tables.method import Method

    extension = "csv" if str(output) == "-" else output.suffix.lower().lstrip(".")
    require_format(extension)
    by_task = {model.task: model for model in map(hmmcore.load, models)}
    method = Method(by_task, load_dictionary(dictionaries), discovers, whole_names, keep, top)
    with _progress("Reading") as progress:
        document = open_table(file, progress, **reading)
    source, column = document.table, document.choices.column
    assert source and column
    lost = lost_in_writing(document, extension)
    if lost and output.exists() and file != "-" and output.samefile(file):
        raise click.UsageError(f"Name another file for the output. {lost[0]}")
    tell(lost)
    with _progress("Analysing") as progress:
        added = added_columns(source, column, listed(",".join(additions)), method, progress)
    with _progress("Writing") as progress:
        write_table(document, added, extension, content := io.BytesIO(), progress)
    if str(output) == "-":
        sys.stdout.buffer.write(content.getbuffer())
    else:
        write_file(output, content, mode=0o666)


@contextmanager
def _progress(label: str) -> Iterator[Callable[[float], None]]:
    """Shown on a terminal."""
    with click.progressbar(
        length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield lambda share: bar.update(int(100 * share) - bar.pos)
        bar.update(100 - bar.pos)
