"""The commands that read a corpus share these options, readers and warnings."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hmmcore
from hmmcore.tasks import TASKS
from hmmcore.text.encodings import ENCODINGS

if TYPE_CHECKING:
    from hmmcore.corpus import CorpusCheck

Command = Callable[..., None]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_DASH = click.Path(exists=True, dir_okay=False, allow_dash=True)
_SHOWN_PROBLEMS = 5


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Makes one decorator that adds all these options to a command, in this order."""
    return lambda command: functools.reduce(lambda done, add: add(done), options[::-1], command)


whole_names_option = click.option(
    "--whole-names/--split-names",
    default=True,
    help="Keep a surname with its given name, or cut it off as Peking University does.",
)
encoding_option = click.option("--encoding", help="Such as gbk or big5.  [default: recognised]")
reading_options = together(
    click.option("--task", type=click.Choice(TASKS), help="For a file that can serve several."),
    click.option(
        "--format",
        help="spaced, word/pos, word_pos, columns, conllu, doccano, label-studio, cluener or "
        "spans.  [default: recognised]",
    ),
    encoding_option,
    click.option("--scheme", help="BIO, IOB1, BMES, BIOES, BILOU or plain.  [default: recognised]"),
    click.option(
        "--max-bytes",
        type=click.IntRange(1, 2**34),
        envvar="TRELLIS_MAX_CORPUS_BYTES",
        help="The limit on the corpus, unpacked.  [default: 256 MB]",
    ),
    click.option(
        "--max-types",
        type=click.IntRange(1),
        envvar="TRELLIS_MAX_ENTITY_TYPES",
        help="The limit on types of label.  [default: 100]",
    ),
)


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def read_files(paths: Sequence[str], max_bytes: int | None = None) -> Iterator[tuple[str, bytes]]:
    """Yields each file's name and bytes. No path, or a dash, means standard input."""
    from hmmcore.corpus.sources import MAX_BYTES, read_source

    limit = max_bytes or MAX_BYTES
    for path in paths or ["-"]:
        if path == "-":
            yield name_of(path), sys.stdin.buffer.read(limit + 1)
        else:
            yield read_source(path, limit)


def load_single_model(name: str) -> "hmmcore.Model":
    if not isinstance(model := hmmcore.load(name), hmmcore.Model):
        raise click.UsageError(f"Name one model in place of “{name}”, such as zh-news or en-news.")
    return model


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def check_files(paths: Sequence[str], **options: Any) -> "CorpusCheck":
    from hmmcore.corpus import check_corpus

    check = check_corpus(read_files(paths, options["max_bytes"]), **given(options))
    if not options["encoding"]:
        note_encodings(check)
    return check


def tell(*notices: object) -> None:
    """Prints each notice on standard error, where it stays out of the output."""
    for notice in notices:
        click.echo(notice, err=True)


def note_encoding(file: str, encoding: str) -> None:
    """Any guess but UTF-8 can be wrong, and the output alone may not show it."""
    if encoding != "utf-8":
        tell(f"Read {file} as {ENCODINGS.get(encoding, encoding)}.")


def note_encodings(check: "CorpusCheck") -> None:
    """Prints one line for each encoding, since an archive may hold a thousand files."""
    for encoding in dict.fromkeys(file.encoding for file in check.files):
        first, *others = (file.name for file in check.files if file.encoding == encoding)
        note_encoding(f"{first} and {len(others):,} more" if others else first, encoding)


def warn_of_problems(*checks: "CorpusCheck") -> None:
    for check in checks:
        for problem in check.problems[:_SHOWN_PROBLEMS]:
            tell(f"Warning: {problem}")
        if (more := check.problem_count - _SHOWN_PROBLEMS) > 0:
            tell(f"Warning: {more:,} more problems; `trellis check` lists them.")
