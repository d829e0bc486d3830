"""This reads a list of tags as spans, by the rule that the corpus readers use."""

from collections.abc import Sequence

import numpy as np

from hmmcore.corpus.schemes import Chunks, split_tag
from hmmcore.text.vocabulary import intern


def spans_from_tags(
    tags: Sequence[str], strict: bool = False, scheme: str | None = None
) -> list[tuple[int, int, str]]:
    """Lists each span's (start, end, label). If `strict`, it must be well formed in `scheme`.

    Strictness defaults to BIO, or to the tags' own scheme if they mark where spans end.
    """
    names, ids = intern(tags)
    parts = [split_tag(name) or ("I", name) for name in names]
    chunks = Chunks.find(parts, ids, np.zeros(1, np.int64))
    spans = chunks.spans
    if strict:
        no_start, no_end = chunks.faults(scheme or chunks.scheme().replace("IOB1", "BIO"))
        spans = spans[~(no_start | no_end)]
    return [(start, end, chunks.labels[label]) for start, end, label in spans.tolist()]
