"""`python -m benchmarks CORPORA [GROUP…]` prints each row of the speed table beside its peer."""

import os
from importlib import import_module
from pathlib import Path

import click

from benchmarks.timing import HEADER

GROUPS = ("calls", "words", "entities", "training", "plain_hmm", "commands")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
def main(corpora: Path, groups: tuple[str, ...]) -> None:
    # Before numpy is imported, which reads them once.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print(HEADER)
    for group in groups or GROUPS:
        for row in import_module(f"benchmarks.{group}").run(corpora):
            print(row, flush=True)


main()
