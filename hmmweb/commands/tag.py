import click

from hmmcore.text.encodings import guess_encoding
from hmmweb.commands.corpus_input import load_single_model, read_files
from hmmweb.commands.notices import note_encoding
from hmmweb.commands.options import encoding_option


@click.command()
@click.argument("file", default="-")
@click.option("--model", required=True, help="A built-in name or a model file.")
@click.option("-o", "--output", default="-", help="Where to write.  [default: standard output]")
@encoding_option
def tag(file: str, model: str, output: str, encoding: str | None) -> None:
    """Label a file that has a token on each row.

    Each line of FILE gives one line: `token label`, in the scheme of the model's corpus.
    """
    from hmmcore.corpus.sources import unpack
    from hmmcore.evaluation.predictions import tag_rows

    tagger = load_single_model(model)
    sources = unpack(read_files([file]))
    # All of it comes before the first write, so a refusal leaves an earlier output as it was.
    rows = "".join(f"{row}\n" for row in tag_rows(tagger, sources, encoding))
    for name, data, _ in () if encoding else sources:
        note_encoding(name, guess_encoding(data))
    with click.open_file(output, "wb", lazy=True) as stream:
        stream.write(rows.encode())
