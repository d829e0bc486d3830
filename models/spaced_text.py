"""Cut text as one string, which is how the word model's recipe passes it round.

A space parts words, a line feed sentences, and SURNAME_END stands inside a personal name.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from hmmcore.corpus import Corpus
from hmmcore.native.arena import HEAP
from hmmcore.scoring.counts import TrigramCounts
from hmmcore.scoring.surnames import ENDS_SURNAME, FOLLOWS_SURNAME
from hmmcore.scoring.tags import BEGIN, END, MIDDLE, SINGLE, tag_of
from hmmcore.scoring.views import digit_marks
from hmmcore.text.characters import character_table, codes_of, text_of
from hmmcore.text.tokens import Tokens

SURNAME_END = "\t"
_TAGS = np.array(
    [[tag_of(0, p) for p in row] for row in ((MIDDLE, END), (BEGIN, SINGLE))], np.int32
)


def counted(text: str) -> TrigramCounts:
    # Decoding starts afresh after a full stop, so counting does too.
    text = re.sub("([。！？]) ", "\\1\n", text)
    codes = codes_of(f"\n{text}\n")
    places = np.flatnonzero(~np.isin(codes, codes_of(f" \n{SURNAME_END}")))
    before, after, parting = codes[places - 1], codes[places + 1], codes_of(" \n")
    tags = _TAGS[np.isin(before, parting).astype(int), np.isin(after, parting).astype(int)]
    lines = np.cumsum(codes == ord("\n"))[places]
    bounds = np.flatnonzero(np.diff(lines, prepend=-1, append=-1))
    marks = digit_marks(
        Tokens(codes, np.column_stack([places, places + 1]), bounds), character_table(), HEAP
    )
    marks[after == ord(SURNAME_END)] |= ENDS_SURNAME
    marks[before == ord(SURNAME_END)] |= FOLLOWS_SURNAME
    characters, tokens = np.unique(codes[places], return_inverse=True)
    counts = TrigramCounts.of(
        (), list(text_of(characters)), tokens.astype(np.int32), marks, tags, bounds
    )
    return replace(counts, lists={"words": Counter(text.replace(SURNAME_END, "").split())})


def with_whole_names(tagged: Corpus) -> str:
    """People's Daily tags a surname and its given name as two words in a row."""
    words, is_name = tagged.strings(), (tagged.spans[:, 2] == tagged.labels.index("nr")).tolist()
    separators = [" "] * len(words)
    for end in tagged.bounds[1:].tolist():
        separators[end - 1] = "\n"
    for t in range(len(words) - 1):
        is_pair = is_name[t] and is_name[t + 1] and len(words[t]) <= 2 and len(words[t + 1]) <= 3
        if is_pair and separators[t] == " " and separators[t - 1] != SURNAME_END:
            separators[t] = SURNAME_END
    return "".join(map(str.__add__, words, separators))
