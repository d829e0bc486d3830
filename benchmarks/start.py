"""`python -m benchmarks.start [CHECKOUT…]` times a new install, whose caches are empty.

A CHECKOUT is another copy of Trellis with its own `.venv`, such as a release. Each gets a column
after this one's, and the last column is this one's figure over the last one's.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.serving import Client, Server

COMMAND = "-P", "-c", "from hmmweb.commands import run; run()"
LINE = "记者王小明昨天在北京大学采访了来自上海的专家。\n"
DERIVE = "-P", "-c", f"import hmmcore; hmmcore.load('zh-words').cut({LINE!r})"

Figures = Iterator[tuple[str, float]]


def caches_in(folder: Path) -> dict[str, str]:
    """Returns the environment with every cache of any version in `folder`."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_CACHE")}
    names = "TRELLIS_CACHE", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"
    return kept | {name: str(folder / "caches" / name) for name in names}


def server(python: str, folder: Path) -> Figures:
    for start in "first start", "later start":
        running = Server(folder, "--workers", "2", python=python)
        running.environment, began = caches_in(folder), time.perf_counter()
        running.start(until_ready=False)
        try:
            client = Client(running.port)
            assert client.get("/").status == 200
            yield f"{start}: first page, s", time.perf_counter() - began
            while client.get("/health").json.get("preparing"):
                time.sleep(0.1)
            yield f"{start}: every model ready, s", time.perf_counter() - began
        finally:
            running.kill()
    yield "tables, MB", sum(file.stat().st_size for file in folder.rglob("*.npy")) / 1e6


def commands(python: str, folder: Path) -> Figures:
    for name in "entities", "segment":
        for turn in "first", "later":
            began = time.perf_counter()
            subprocess.run(
                [python, *COMMAND, name],
                input=LINE.encode(),
                stdout=subprocess.DEVNULL,
                env=caches_in(folder / name),
                check=True,
            )
            yield f"{turn} `trellis {name}`, s", time.perf_counter() - began


def memory(python: str, folder: Path) -> Figures:
    process = subprocess.Popen([python, *DERIVE], env=caches_in(folder))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    yield "peak memory of a first `cut`, MB", usage.ru_maxrss * 1024 / 1e6


def main(*checkouts: str) -> None:
    pythons = [
        sys.executable,
        *(str(Path(each, ".venv/bin/python").absolute()) for each in checkouts),
    ]
    print("| | this |", *(f"{each} |" for each in checkouts), "ratio |" * bool(checkouts))
    for trial in server, commands, memory:
        columns = []
        for python in pythons:
            with tempfile.TemporaryDirectory() as folder:
                columns.append(dict(trial(python, Path(folder))))
        for name, own in columns[0].items():
            ratio = f"{own / columns[-1][name]:.2f}x |" * bool(checkouts)
            print(
                f"| {name} |", *(f"{column[name]:.1f} |" for column in columns), ratio, flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
