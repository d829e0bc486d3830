import os
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import click


@click.command()
@click.argument("models", nargs=-1)
def prepare(models: tuple[str, ...]) -> None:
    """Compile the code and derive the tables, so that no later start has to.

    It prepares every built-in model, or the MODELS named. The results go in the install's folder,
    where any user finds them, or in TRELLIS_CACHE. They run on other processors of this family.
    """
    from hmmcore.native.folders import CACHE_VARIABLE, cache_folders

    # Only this folder is then read, so it gets even what the user's own cache has already.
    folder = cache_folders(None)[0]
    _require_writable(folder)
    os.environ[CACHE_VARIABLE] = str(folder)

    from hmmweb.server.rehearsal import Rehearsal, RehearsalError, unless_rehearsed
    from hmmweb.server.warming import library_tasks, server_tasks

    names, is_every_model = _built_in(models)
    total = len(server_tasks(names) | library_tasks(names))
    began, numbers = time.monotonic(), count(1)

    def tell(task: str) -> None:
        click.echo(f"[{next(numbers):2}/{total}] {task}", err=True)

    click.echo(f"Preparing {', '.join(names)}. The first steps take longest.", err=True)
    try:
        Rehearsal(names, is_whole=True).finish(tell)
    except RehearsalError:
        sys.exit("Error: Preparing failed, for the reason above.")
    if is_every_model:
        unless_rehearsed(lambda: None)
    megabytes = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
    click.echo(f"Ready after {time.monotonic() - began:.0f} s: {megabytes:.0f} MB in {folder}")


def _built_in(models: tuple[str, ...]) -> tuple[list[str], bool]:
    """Returns the trained models that these names stand for, and whether they are all of them."""
    from hmmcore.model.loading import TRAINED, TWIN, refuse_if_left_out

    wanted: set[str] = set()
    for name in models or TRAINED:
        refuse_if_left_out(name)
        if name == "auto":
            wanted |= {"zh-news", "en-news", "zh-classical"}
        elif name.removesuffix(TWIN) in TRAINED:
            wanted.add(name.removesuffix(TWIN))
        else:
            raise click.BadParameter(
                f"{name} is not a built-in model ({', '.join(TRAINED)}).", param_hint="MODELS"
            )
    names = [name for name in TRAINED if name in wanted]
    return names, len(names) == len(TRAINED)


def _require_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise click.ClickException(
            f"Cannot write to {folder} ({error.strerror}). Run this as the user who installed "
            "Trellis, or set TRELLIS_CACHE to another folder, now and at every start."
        ) from None
