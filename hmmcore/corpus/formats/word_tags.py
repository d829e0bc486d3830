"""This format has a sentence on each line, with a tag on each word: `北京/ns` or `北京_NR`.

People's Daily adds a line id, and brackets around a name of several words:
`19980101-01-001-001/m [华北/ns 电力/n 大学/n]nt 王/nr 晓/nr`. Later issues nest the
brackets, and give the pinyin of a character that has several: `地{de5}/ui`.
"""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hmmcore.corpus.document import CorpusText
from hmmcore.corpus.table import Extract, Offer, StringColumn, TokenTable
from hmmcore.corpus.tagged import offer_tasks, words_first
from hmmcore.errors import Message

# By their first two letters, which also covers finer tags such as nrf and nsf.
ENTITY_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_DOUBLE_SURNAMES = re.compile(
    "欧阳|司马|诸葛|上官|司徒|东方|皇甫|尉迟|公孙|慕容|长孙|宇文|夏侯|令狐|端木|申屠|呼延|南宫|西门|淳于|闾丘"
)
_LINE_ID = re.compile(r"(\d{8}-\d\d-\d{3})-\d{3}(/m)?")
_GROUP_ENDS = re.compile(r"(.+?/\w{1,12})((?:\]/?[A-Za-z]{1,12})+)")
_PINYIN = re.compile(r"(?<=[^ -~])\{[A-Za-zü][A-Za-zü:1-5]*\}")
_TAG = re.compile(r"[A-Za-z][!-~]{0,30}|[BIMESLU]-\w{1,30}|-[A-Z]{3,4}-|[.,:;$#()'`\"]{1,2}")


class Item(NamedTuple):
    word: str
    tag: str
    groups_opened: int = 0
    group_tags: tuple[str, ...] = ()
    """These are the tags of the groups that the word closes, the innermost first."""


def recognise(document: CorpusText, separator: str) -> bool:
    items = [item for line in document.head[:200] for item in line.split()]
    tagged = sum(bool(_parse_item(item, separator).tag) for item in items)
    return tagged > 0.6 * len(items)


def parse(document: CorpusText, separator: str) -> Offer:
    table = _tagged_lines(document, separator)
    items = [_parse_item(item, separator) for item in table.tokens.values]
    tags = table.tokens.recode(item.tag for item in items)
    words = replace(table, tokens=table.tokens.recode(item.word for item in items))
    offer = offer_tasks(document, words, tags)
    if "tags" not in offer or "entities" in offer:
        return offer
    if "words" in offer:
        offer["words"] = partial(_words, document, words, tags)
    if any(tag[:2] in ENTITY_TAGS for item in items for tag in (item.tag, *item.group_tags)):
        offer["entities"] = lambda: words.as_entities(_entities(document, table, items))
    return words_first(offer)


def _parse_item(item: str, separator: str) -> Item:
    group_tags: tuple[str, ...] = ()
    if "{" in item:
        item = _PINYIN.sub("", item)
    if "]" in item and len(item) < 200 and (match := _GROUP_ENDS.fullmatch(item)):
        item, group_tags = match[1], tuple(re.findall("[A-Za-z]+", match[2]))
    word, _, tag = item.rpartition(separator)
    if not word or not _TAG.fullmatch(tag):
        return Item(word if word and not tag else item, "")
    bare = (word.lstrip("[") or "[") if separator == "/" else word
    return Item(bare, tag, len(word) - len(bare), group_tags)


def _tagged_lines(document: CorpusText, separator: str) -> TokenTable:
    """Reads the items as written, without untagged lines and the ids that name the articles."""
    table = TokenTable.of_lines(document, str.split)
    line_ids = [_LINE_ID.fullmatch(item) for item in table.tokens.values]
    is_id = table.tokens.spread(line_ids)
    articles = table.tokens.recode(match[1] if match else "" for match in line_ids).ids[is_id]
    opens_article = np.zeros_like(is_id)
    opens_article[is_id] = np.diff(articles, prepend=-1) != 0
    table = replace(table, documents=np.cumsum(opens_article, dtype=np.int32))

    has_tag = table.tokens.spread(separator in item for item in table.tokens.values)
    untagged = np.setdiff1d(table.lines[~has_tag & ~is_id], table.lines[has_tag])
    for line in untagged:
        document.note(line, Message("The line has no tags."))
    return table.select(~is_id & ~np.isin(table.lines, untagged))


def _words(document: CorpusText, table: TokenTable, tags: StringColumn) -> Extract:
    for row in np.flatnonzero(~tags.spread(tags.values)):
        document.note(
            table.lines[row],
            Message("“%(word)s” has no tag.", word=table.tokens[row][:40]),
            Message("It was read as a word of its own."),
        )
    return table.as_words()


def _entities(
    document: CorpusText, table: TokenTable, items: list[Item]
) -> list[tuple[int, int, str]]:
    """Returns the bracketed groups that are names, and the names outside any group."""
    entities = _groups(document, table, items)
    is_name = table.tokens.spread(item.tag[:2] in ENTITY_TAGS for item in items)
    for start, end, _ in entities:
        is_name[start:end] = False

    def personal_name(row: int, line: int) -> str:
        if row < len(is_name) and is_name[row] and table.lines[row] == line:
            item = items[table.tokens.ids[row]]
            return item.word if item.tag.startswith("nr") else ""
        return ""

    end = 0
    for start in np.flatnonzero(is_name).tolist():
        if start < end:
            continue
        label = ENTITY_TAGS[items[table.tokens.ids[start]].tag[:2]]
        end = start + 1
        if label == "PER":
            line = table.lines[start]
            end = start + _name_length(*(personal_name(start + n, line) for n in range(3)))
        entities.append((start, end, label))
    return entities


def _name_length(first: str, second: str, third: str) -> int:
    """Says how many of three words make one name, since the corpus writes a surname apart."""
    if not 0 < len(second) <= 2 or not (len(first) == 1 or _DOUBLE_SURNAMES.fullmatch(first)):
        return 1
    # A married woman may put her husband's surname before her own: 陈 方 安生.
    two_surnames = len(second) == 1 and len(third) == 2 and not _DOUBLE_SURNAMES.fullmatch(third)
    return 3 if two_surnames else 2


def _groups(
    document: CorpusText, table: TokenTable, items: list[Item]
) -> list[tuple[int, int, str]]:
    """Returns the outermost bracketed groups that are names."""

    def note_unmatched(rows: list[int]) -> None:
        for row in rows:
            message = Message("A bracket has no partner.")
            document.note(table.lines[row], message, Message("Its words were read one by one."))

    groups: list[tuple[int, int, str]] = []
    starts: list[int] = []
    brackets = table.tokens.spread(item.groups_opened or item.group_tags for item in items)
    for row in np.flatnonzero(brackets).tolist():
        item = items[table.tokens.ids[row]]
        if starts and table.lines[starts[0]] != table.lines[row]:
            note_unmatched(starts)
            starts = []
        starts += [row] * item.groups_opened
        for tag in item.group_tags:
            if not starts:
                note_unmatched([row])
                continue
            start = starts.pop()
            if label := ENTITY_TAGS.get(tag[:2]):
                while groups and groups[-1][0] >= start:
                    groups.pop()
                groups.append((start, row + 1, label))
    note_unmatched(starts)
    return groups
