"""Two published models label the open Chinese text, when our models are built.

LAC finds the ends of words well, but joins whole phrases. spaCy's segmenter cuts to about the right
size, but errs more. The rules here make of the two something near Peking University's standard.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from opencc import OpenCC
from platformdirs import user_cache_path

from hmmcore.corpus import Corpus, Sentence
from hmmcore.dictionary.surnames import DOUBLE_SURNAMES, SINGLE_SURNAMES
from hmmcore.text.characters import codes_of
from hmmcore.text.gaps import CUT, JOIN, find_gaps

from . import lexicons
from .lac import Network
from .sources import Corpora

_SENTENCE = re.compile(r"[^。！？\n]{2,}[。！？]*[”」]?")
_MARKUP = re.compile(r"<ref.*?(?:</ref>|/>)|（[，；、]*）")
_LONGEST_SENTENCE = 150
_TAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt", "TIME": "t", "nw": "nz", "xc": "y", "O": "w"}
_LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
# LAC has no tags for idioms, set phrases and the like, which jieba's dictionary has.
_LEXICAL_TAGS = {"i", "l", "b", "z", "e", "o", "y", "k"}
_NUMBER = r"[\d〇○零一二两三四五六七八九十百千万亿.]"
_ONE_WORD = re.compile(
    r"(?<!\d)\d{4}年(?!代)|[〇○零一二三四五六七八九]{4}年|(?:\d{1,2}|十?[一二三四五六七八九十])月份?"
    rf"|(?<=月){_NUMBER}+日|\d+[时点]半?(?![钟\w])|\d[\d.]*[万亿]+|第{_NUMBER}+|…+|—+|(?<!{_NUMBER})(?<![这那每哪])一个(?!个)"
)
_OWN_WORD = re.compile(
    rf"(?<={_NUMBER})[多余](?![数少年]\b)|(?<=[^我你他她它咱人])们|(?<=[就不也都这那却便仍])是"
)
_VERY = re.compile("很(?![多快少])")
_COUNT = re.compile(f"({_NUMBER}+|几)(?!{_NUMBER})[^些点半下般切共]")
_CHINESE_NAME = re.compile(
    f"({'|'.join(re.findall('..', DOUBLE_SURNAMES))}|[{SINGLE_SURNAMES}])[一-鿿]{{1,2}}"
)


class Reading(NamedTuple):
    """What the teachers make of one sentence. A word is given by where it ends."""

    text: str
    coarse: list[int]
    """The words of LAC's segmenter."""
    fine: list[int]
    """The words of spaCy's segmenter."""
    tagged: list[tuple[int, int, str]]
    """The words of LAC's tagger, with their tags. A name of any length is one word."""


def taught_entities(corpora: Corpora, file: str) -> Corpus:
    """Returns the people, places and bodies of a file, by characters."""
    sentences = (
        Sentence(each.text, [(a, b, _LABELS[tag]) for a, b, tag in each.tagged if tag in _LABELS])
        for each in _readings(corpora, file)
    )
    return Corpus.from_sentences("entities", sentences)


def taught_words(corpora: Corpora, files: Iterable[str]) -> Corpus:
    """Returns words with parts of speech. As in People's Daily, a surname is a word by itself."""
    readings = [reading for file in files for reading in _readings(corpora, file)]
    listed = lexicons.jieba_tags()
    known = lexicons.common_words() | {word for word in listed if len(word) == 3}
    usual = _usual_tags(readings, listed)
    tagged = (_tagged(each, _word_ends(each, known, listed), usual, listed) for each in readings)
    return Corpus.from_sentences("tags", tagged, "plain")


def _word_ends(reading: Reading, known: Collection[str], listed: Mapping[str, str]) -> set[int]:
    """Settles each stretch that the two segmenters cut differently, and then applies the rules."""
    text, coarse, fine = reading.text, set(reading.coarse), set(reading.fine)
    ends = {0} | coarse & fine
    for start, end in pairwise(sorted(ends)):
        inside = set(range(start + 1, end))
        if not inside & coarse:
            ends |= inside & fine
        elif inside & fine or text[start:end] not in known:
            ends |= inside & coarse
    gaps = find_gaps(text, codes_of(text))
    ends = {
        end for end in range(len(text)) if gaps[end] == CUT or (end in ends and gaps[end] != JOIN)
    }
    for match in _OWN_WORD.finditer(text):
        ends |= set(match.span()) if match.end() in ends else set()
    ends |= {match.end() for match in _VERY.finditer(text) if match.start() in ends}
    for start, end, tag in reading.tagged:
        if tag == "m" and (count := _COUNT.fullmatch(text, start, end)):
            ends.add(count.end(1))
    people = [(start, end) for start, end, tag in reading.tagged if tag == "nr" and end - start < 4]
    for start, end in people + [match.span() for match in _ONE_WORD.finditer(text)]:
        ends = ends - set(range(start, end)) | {start, end}
    for start, end in people:
        is_foreign = listed.get(text[start:end]) == "nrt"
        if not is_foreign and (name := _CHINESE_NAME.fullmatch(text, start, end)):
            ends.add(name.end(1))
    return ends | {len(text)}


def _tagged(
    reading: Reading, ends: set[int], usual: Mapping[str, str], listed: Mapping[str, str]
) -> Sentence:
    """A word that is only a part of one of LAC's gets its usual tag, unless it is in a name."""
    around = [span for span in reading.tagged for _ in range(span[0], span[1])]
    words, tags = list[str](), list[str]()
    for start, end in pairwise(sorted(ends)):
        word, (*edges, tag) = reading.text[start:end], around[start]
        if re.fullmatch(rf"第?{_NUMBER}+%?|[多余几]", word) and tag in "mt":
            tag = "m"
        elif tag in "mt" and start > edges[0] and tags[-1] == "m" and len(word) < 3:
            tag = "q"
        elif edges != [start, end] and tag != "nr":
            tag = usual.get(word, "w" if not word[0].isalnum() else tag)
        if listed.get(word) in _LEXICAL_TAGS and tag not in _LABELS:
            tag = listed[word]
        words.append(word)
        tags.append(tag)
    return Sentence(words, [(t, t + 1, tag) for t, tag in enumerate(tags)])


def _usual_tags(readings: list[Reading], listed: Mapping[str, str]) -> dict[str, str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for reading in readings:
        for start, end, tag in reading.tagged:
            seen[reading.text[start:end]][tag] += 1
    used = {tag for own in seen.values() for tag in own} - {"nr"}
    usual = {word: own.most_common(1)[0][0] for word, own in seen.items() if own.total() > 1}
    return {word: tag for word, tag in listed.items() if tag in used} | usual


@cache
def _readings(corpora: Corpora, file: str) -> list[Reading]:
    """The teachers take a minute or so for a file, so what they make of it is kept."""
    text = OpenCC("t2s").convert(_MARKUP.sub("", (corpora / file).read_text("utf-8")))
    kept = user_cache_path("trellis-recipes", ensure_exists=True) / f"{Path(file).stem}.json"
    if not kept.exists():
        sentences = dict.fromkeys(_SENTENCE.findall(text))
        short = [s for s in sentences if len(s) <= _LONGEST_SENTENCE and not re.search(r"\s", s)]
        kept.write_text(json.dumps(list(_read(corpora, short))))
    return [Reading(*fields) for fields in json.loads(kept.read_bytes())]


def _read(corpora: Corpora, sentences: list[str]) -> Iterator[Reading]:
    import jieba
    import spacy

    folder = Path(str(distribution("lac").locate_file("LAC")))
    corpora.require("lac", folder.parent)
    corpora.require("zh-core-web-md", spacy.util.get_package_path("zh_core_web_md").parent)
    cutter, tagger = Network(folder / "seg_model"), Network(folder / "lac_model")
    # The tagger reads a word that it has a vector for as one token, and the rest by characters.
    rough = jieba.Tokenizer(str(folder / "lac_model/conf/small_seg.dic"))
    tokens = [
        [token for w in rough.cut(text, HMM=False) for token in ([w] if w in tagger.ids else w)]
        for text in sentences
    ]
    segment = spacy.load("zh_core_web_md").make_doc
    rows = zip(sentences, cutter.tags(sentences), tokens, tagger.tags(tokens), strict=True)
    for text, places, own, tags in rows:
        starts, at = {}, 0
        for token, tag in zip(own, tags, strict=True):
            if not tag.endswith("-I") or not at:
                name = tag.partition("-")[0]
                starts[at] = _TAGS.get(name, name)
            at += len(token)
        yield Reading(
            text,
            [end for end, place in enumerate(places, 1) if place[-1] in "ES" or end == len(text)],
            [word.idx + len(word) for word in segment(text)],
            [(start, end, starts[start]) for start, end in pairwise([*starts, len(text)])],
        )
