"""A published neural model labels the open English text, when our models are built."""

import json
from pathlib import Path

from platformdirs import user_cache_path

from .sources import Corpora

_TEACHER, _REVISION = "dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
_BATCH = 32


def taught_tags(corpora: Corpora, file: str) -> list[list[tuple[str, str]]]:
    """Gives each line's tokens with their BIO tags. That takes minutes, so they are kept."""
    lines = [line.split() for line in (corpora / file).read_text("utf-8").splitlines()]
    kept = user_cache_path("trellis-recipes", ensure_exists=True) / f"{Path(file).stem}.json"
    if not kept.exists():
        kept.write_text(json.dumps(_tags(corpora, lines)))
    pairs = zip(lines, json.loads(kept.read_bytes()), strict=True)
    return [list(zip(tokens, tags, strict=True)) for tokens, tags in pairs]


def _tags(corpora: Corpora, lines: list[list[str]]) -> list[list[str]]:
    import torch
    from huggingface_hub import snapshot_download
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    wanted = ["*.json", "*.txt", "model.safetensors"]
    folder = snapshot_download(_TEACHER, revision=_REVISION, allow_patterns=wanted)
    corpora.require("bert-base-ner", Path(folder))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForTokenClassification.from_pretrained(folder, dtype=torch.bfloat16).eval()
    tags = [["O"] * len(line) for line in lines]
    # Lines of like length share a batch, which then needs little padding.
    order = sorted(range(len(lines)), key=lambda number: len(" ".join(lines[number])))
    for first in range(0, len(order), _BATCH):
        batch = order[first : first + _BATCH]
        pieces = tokenizer(
            [lines[number] for number in batch],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        with torch.inference_mode():
            best = model(**pieces).logits.argmax(-1).tolist()
        for row, number in enumerate(batch):
            # A token has the tag of its first piece, which is therefore written last.
            for token, tag in reversed(list(zip(pieces.word_ids(row), best[row], strict=True))):
                if token is not None:
                    tags[number][token] = model.config.id2label[tag]
    return tags
