"""`trellis restore` puts back what `trellis redact` hid."""

from collections.abc import Sequence
from pathlib import Path

import click

from hmmweb.commands.notices import tell
from hmmweb.commands.options import FILE
from hmmweb.commands.rewritten_files import places_for, read_files, rewriting_options, write_files


@click.command()
@rewriting_options
@click.option("--key", "key_file", required=True, type=FILE, help="The key that `redact` wrote.")
def restore(files: Sequence[str], key_file: Path, output: str | None, encoding: str | None) -> None:
    """Put the hidden things back in FILES, or in standard input.

    A file may be a redacted one, or any other that holds its stand-ins, such as a chat model's
    answer.
    """
    from hmmcore.redaction.keys import Key

    key = Key.from_json(key_file.read_bytes())
    whole = read_files(files, output, encoding)
    edits = key.edits(whole.texts)
    results = whole.rewritten(edits)
    write_files(results, places_for(results, output, [*files, key_file]), 0o600)
    if unknown := key.unknown_in("\n".join(whole.texts)):
        tell(f"The key does not have {', '.join(unknown[:10])}.")
    elif not any(edits):
        tell("No stand-in of this key was found.")
