"""`trellis redact` writes files again without their people and identifiers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from hmmcore.documents import read_list
from hmmcore.errors import InputError
from hmmcore.files import write_file
from hmmweb.commands.method_input import dictionary_option, load_dictionary, load_model
from hmmweb.commands.notices import tell
from hmmweb.commands.options import FILE
from hmmweb.commands.rewritten_files import places_for, read_files, rewriting_options, write_files


@click.command()
@rewriting_options
@click.option(
    "--key",
    "key_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the key that `restore` needs. A key that is there is added to.",
)
@click.option(
    "--hide", multiple=True, metavar="LABELS", help="Hide these too, such as ORG,LOC,DATE."
)
@click.option("--show", multiple=True, metavar="LABELS", help="Leave these showing, such as IP.")
@click.option(
    "--keep",
    "keep_files",
    multiple=True,
    type=FILE,
    help="A file of names to leave showing, one a line.",
)
@dictionary_option
@click.option("--model", help="A model of your own, which reads beside the built-in ones.")
@click.option(
    "--care",
    type=click.Choice(["low", "normal", "high"]),
    default="normal",
    show_default=True,
    help="More care misses fewer names, and hides more ordinary words.",
)
@click.option(
    "--black-out", is_flag=True, help="Write ████ in place of stand-ins. There is no key."
)
def redact(
    files: Sequence[str],
    output: str | None,
    key_file: Path | None,
    hide: Sequence[str],
    show: Sequence[str],
    keep_files: Sequence[Path],
    dictionaries: Sequence[Path],
    model: str | None,
    care: str,
    black_out: bool,
    encoding: str | None,
) -> None:
    """Hide the people and identifiers in FILES, or in standard input.

    A txt, docx, xlsx, CSV or html file comes back as the same kind of file. Several files are read
    as one. A dictionary's entries are hidden too.
    """
    if black_out and key_file:
        raise click.UsageError("What is blacked out cannot be restored, so there is no --key.")
    own_model = load_model(model or "auto", "entities")
    from hmmcore.redaction.keys import Key
    from hmmcore.redaction.redacting import choices_for, methods_for
    from hmmcore.redaction.searching import spelling_of
    from hmmcore.redaction.secret_texts import SecretTexts

    stored = key_file.read_bytes() if key_file and key_file.exists() else b""
    try:
        earlier = Key.from_json(stored) if stored else None
    except InputError as error:
        raise click.UsageError(f"{key_file} would be written over. {error}") from None
    methods = methods_for(own_model, load_dictionary(dictionaries))
    lists = [read_list(str(file), file.read_bytes()).text for file in keep_files]
    kept = [line.partition("\t")[0] for line in "\n".join(lists).split("\n")]
    choices = choices_for(methods, ",".join(hide), ",".join(show), kept, care)
    whole = read_files(files, output, encoding)
    secrets = SecretTexts.in_files(whole)
    decided = secrets.decide(secrets.find(methods), choices)
    done = secrets.replace(decided, black_out, earlier)
    results = whole.rewritten(done.edits)
    places = places_for(results, output, [*files, *keep_files, *dictionaries, key_file or ""])
    if key_file:
        write_file(key_file, done.key.to_json().encode())
    write_files(results, places, 0o666)
    if places:
        counts = Counter(span.label for spans in done.spans for span in spans)
        listed = ", ".join(f"{count:,} {label}" for label, count in counts.most_common())
        tell(f"Hidden: {listed or 'nothing'}. A model misses some names, so read the result.")
        named = spelling_of(Path(output or "").name)
        if any(len(name.encode()) > 3 and spelling_of(name) in named for name in decided.headings):
            tell("The name that you gave the output holds something that was hidden.")
    if key_file and earlier:
        tell(f"The stand-ins in {key_file} were kept, and any new ones added.")
    if key_file and output and Path(output).resolve() in key_file.resolve().parents:
        tell(f"{key_file} is in the output's folder. Do not pass it on with the files.")
