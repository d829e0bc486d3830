import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where models and links are kept.  [default: TRELLIS_DATA, or your user data folder]",
)
@click.option(
    "--workers", type=click.IntRange(1), help="Server processes.  [default: one a core, up to 4]"
)
def serve(host: str, port: int, data: Path | None, workers: int | None) -> None:
    """Run the web app. TRELLIS_* variables set its limits."""
    from hmmweb.settings import Settings

    settings = Settings.from_environment()
    settings = replace(settings, data=data or settings.data, hosts=(*settings.hosts, host))
    _ensure_cache_folder(settings.data)

    from hmmweb.server import start  # Only now: numba chooses its cache folder on import.

    start.serve(settings, host, port, workers)


def _ensure_cache_folder(data: Path) -> None:
    """A service account may have no home to write to. Then caches go in the data folder."""
    from platformdirs import user_cache_path

    with suppress(OSError):
        if os.access(user_cache_path(ensure_exists=True), os.W_OK):
            return
    os.environ["XDG_CACHE_HOME"] = str(data / "cache")
