"""`cut` beside rjieba, on a million characters of MSRA's news, which `zh-words` never saw."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import jieba
import rjieba

import hmmcore
from benchmarks.timing import Row, race


def paragraphs(corpora: Path, characters: int = 1_000_000) -> list[str]:
    """Three sentences each."""
    corpus = hmmcore.read_corpus(corpora / "msra/train.txt")
    text, bounds = (
        "".join(corpus.strings()),
        corpus.bounds[corpus.bounds < characters][::3].tolist(),
    )
    return [text[start:end] for start, end in pairwise(bounds)]


def run(corpora: Path) -> Iterator[Row]:
    words, lines = hmmcore.load("zh-words"), paragraphs(corpora)
    text = "\n".join(lines)
    phrases = [text[start : start + 10] for start in range(0, len(text), 10)]

    def each(cut: Callable[[str], object], texts: list[str]) -> Callable[[], object]:
        return lambda: deque(map(cut, texts), maxlen=0)

    yield race(
        "`cut`, a paragraph a call", each(words.cut, lines), "rjieba", each(rjieba.cut, lines)
    )
    lexicon = hmmcore.Dictionary.read(Path(jieba.__file__).with_name("dict.txt"))
    yield race(
        f"`cut`, a paragraph a call, with {len(lexicon):,} entries",
        each(lambda line: words.cut(line, lexicon), lines),
        "no dictionary",
        each(words.cut, lines),
    )
    yield race("`cut`, a whole file", lambda: words.cut(text), "rjieba", lambda: rjieba.cut(text))
    yield race(
        "`cut_many`", lambda: words.cut_many(lines), "rjieba", lambda: list(map(rjieba.cut, lines))
    )
    yield race(
        "`cut`, ten characters a call",
        each(words.cut, phrases),
        "rjieba",
        each(rjieba.cut, phrases),
    )
