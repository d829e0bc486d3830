"""The commands that read a corpus share these options, readers and warnings."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

import hmmcore
from hmmcore.tasks import TASKS
from hmmweb.commands.notices import name_of, note_encoding, note_terms, tell
from hmmweb.commands.options import encoding_option, together

if TYPE_CHECKING:
    from hmmcore.corpus import CorpusCheck

_SHOWN_PROBLEMS = 5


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
    note_terms(model)
    return model


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def check_files(paths: Sequence[str], **options: Any) -> "CorpusCheck":
    from hmmcore.corpus import check_corpus

    check = check_corpus(read_files(paths, options["max_bytes"]), **given(options))
    if not options["encoding"]:
        note_encodings(check)
    return check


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
