"""`trellis segment` beside `python -m jieba`, each as a whole process."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, race, seconds
from benchmarks.words import paragraphs

COPIES = 34


def run(corpora: Path) -> Iterator[Row]:
    def process(*arguments: str | Path) -> Callable[[], object]:
        return lambda: subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True)

    trellis = Path(sys.executable).with_name("trellis"), "segment"
    jieba = sys.executable, "-m", "jieba", "--quiet"
    with TemporaryDirectory() as folder:
        line, piece, whole = (Path(folder, name) for name in ("line", "piece", "whole"))
        lines = paragraphs(corpora)
        line.write_text(lines[0] + "\n", "utf-8")
        piece.write_text("\n".join(lines) + "\n", "utf-8")
        whole.write_bytes(piece.read_bytes() * COPIES)
        peer = "`python -m jieba`"
        yield race(
            "`trellis segment`, one line", process(*trellis, line), peer, process(*jieba, line)
        )
        work = f"`trellis segment`, {whole.stat().st_size / 1e6:.0f} MB"
        row = race(
            work, process(*trellis, whole), f"{peer}, from 3 MB", process(*jieba, piece), turns=3
        )
        start_up = seconds(process(*jieba, line))
        yield row._replace(theirs=[start_up + COPIES * (time - start_up) for time in row.theirs])
