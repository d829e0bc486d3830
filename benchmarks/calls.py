"""Every call of the library beside rjieba's, on text that no built-in model has seen."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import jieba.analyse
import rjieba

import hmmcore
import hmmcore.jieba.posseg
from benchmarks.timing import Row, race
from hmmcore.text.sentences import split_sentences

Call = Callable[[str], object]

CHINESE = "msra/dev.txt", "cluener/dev.jsonl", "novels/dev.txt", "gsd/simplified_dev.iob2"
ENTRIES = 1000


def sentences(corpora: Path) -> list[str]:
    """Those of 30 to 80 characters, in news, novels and Wikipedia: about 50 on average."""
    read = (hmmcore.read_corpus(corpora / file, task="entities") for file in CHINESE)
    texts = ("".join(sentence.tokens) for corpus in read for sentence in corpus)
    return [text for text in texts if 30 <= len(text) <= 80]


def reviews(corpora: Path) -> list[str]:
    """As long as those, but typed by shoppers, and often of several sentences."""
    with (corpora / "reviews/shopping.csv").open(encoding="utf-8", newline="") as file:
        return [row[-1] for row in csv.reader(file) if 30 <= len(row[-1]) <= 80]


def each(call: Callable[..., object], texts: list) -> Callable[[], object]:
    return lambda: deque(map(call, texts), maxlen=0)


def calls(lines: list[str]) -> Iterator[tuple[str, Call, str, Call]]:
    words, tags, names = map(hmmcore.load, ("zh-words", "zh-pos", "zh-news"))
    yield "`cut`", words.cut, "`cut`", rjieba.cut
    yield "`cut_for_search`", words.cut_for_search, "`cut_for_search`", rjieba.cut_for_search
    yield "`spans`, words", words.spans, "`tokenize`", rjieba.tokenize
    yield "`spans`, parts of speech", tags.spans, "`tag`", rjieba.tag
    yield "`spans`, Chinese entities", names.spans, "`tag`", rjieba.tag
    yield "`analyze`, words", lambda text: words.analyze(text).spans, "`tokenize`", rjieba.tokenize
    yield "`hmmcore.jieba.lcut`", hmmcore.jieba.lcut, "`cut`", rjieba.cut
    yield "`hmmcore.jieba.posseg.lcut`", hmmcore.jieba.posseg.lcut, "`tag`", rjieba.tag

    seen = Counter(word for line in lines for word in rjieba.cut(line) if len(word) > 2)
    entries, peer = Random(0).sample(sorted(seen), ENTRIES), rjieba.Jieba()
    for entry in entries:
        peer.add_word(entry, None, None)
    dictionary = hmmcore.Dictionary(entries)
    work = f"`cut` with {ENTRIES:,} entries"
    yield work, lambda text: words.cut(text, dictionary), "`cut`, with the same", peer.cut


def run(corpora: Path) -> Iterator[Row]:
    lines = sentences(corpora)
    paragraphs = ["".join(lines[first : first + 5]) for first in range(0, len(lines), 5)]
    sizes = {"a sentence": lines, "a paragraph": paragraphs, "a file": ["\n".join(paragraphs)]}
    sizes["a review"] = reviews(corpora)
    for work, ours, name, peer in calls(lines):
        for size, texts in sizes.items():
            yield race(f"{work}, {size}", each(ours, texts), f"rjieba {name}", each(peer, texts))
    for size, texts in sizes.items():
        keywords, tags = each(hmmcore.keywords, texts), each(jieba.analyse.extract_tags, texts)
        yield race(f"`keywords`, {size}", keywords, "jieba `extract_tags`", tags, turns=3)
    yield _english(corpora)


def _english(corpora: Path) -> Row:
    news, book = hmmcore.load("en-news"), corpora / "books/pride_and_prejudice.txt"
    text = book.read_text("utf-8-sig")[:300_000]
    raw = [" ".join(text[start:end].split()) for start, end in split_sentences(text)]
    tokens = [news.reader.read(sentence).tokens.strings() for sentence in raw]
    ours, peer = each(news.spans, raw), each(news.tag, tokens)
    return race("`spans`, English, a sentence", ours, "our `tag` on its tokens", peer)
