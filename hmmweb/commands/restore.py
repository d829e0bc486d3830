"""`trellis restore` puts back what `trellis redact` hid."""

from collections.abc import Sequence
from pathlib import Path

import click

from hmmweb.commands.corpus_input import FILE, encoding_option, tell
from hmmweb.commands.rewritten_files import (
    files_argument,
    output_option,
    places_for,
    read_files,
    write_files,
)


@click.command()
@files_argument
@click.option("--key", "key_file", required=True, type=FILE, help="The key that `redact` wrote.")
@output_option
@encoding_option
def restore(files: Sequence[str], key_file: Path, output: str | None, encoding: str | None) -> None:
    """Put the hidden things back in FILES, or in standard input.

    A file may be a redacted one, or any other that holds its stand-ins, such as a chat model's
    answer.
    """
    from hmmcore.redaction.files import rewritten, stretches_in
    from hmmcore.redaction.keys import Key

    key = Key.from_json(key_file.read_bytes())
    documents = read_files(files, output, encoding)
    every = stretches_in(documents)
    texts = [stretch.text for stretch in every]
    edits = key.edits(texts)
    results = rewritten(documents, every, edits)
    write_files(results, places_for(results, output, [*files, key_file]), 0o600)
    if unknown := key.unknown_in("\n".join(texts)):
        tell(f"The key does not have {', '.join(unknown[:10])}.")
    elif not any(edits):
        tell("No stand-in of this key was found.")
