"""Runs Baidu's LAC, a teacher that cuts and tags Chinese text when our models are built.

Its package needs a version of PaddlePaddle that can no longer be installed, so this reads its
weights and does their arithmetic: two layers of GRUs in both directions, and then a CRF.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from hmmcore.inference import Lattice, viterbi

_BATCH = 256
# A file of weights has this many bytes of header, and then a description whose length they end in.
_HEADER = 20


class Network:
    """One of LAC's networks: `seg_model` cuts words, and `lac_model` tags words and names."""

    def __init__(self, folder: Path) -> None:
        self.weights = {file.name: _floats(file) for file in (folder / "model").glob("[cfgw]*")}
        self.ids = {token: int(number) for number, token in _pairs(folder / "conf/word.dic")}
        self.tag_names = {int(number): tag for number, tag in _pairs(folder / "conf/tag.dic")}
        self.narrow = dict(_pairs(folder / "conf/q2b.dic"))
        self.size = len(self.weights["gru_0.b_0"]) // 3

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """Gives the tag of each token. No sentence may be empty."""
        tags = [list[str]() for _ in sentences]
        # Sentences of like length share a batch, which then needs little padding.
        order = sorted(range(len(sentences)), key=lambda number: len(sentences[number]))
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            for number, own in zip(batch, self._decode([sentences[n] for n in batch]), strict=True):
                tags[number] = own
        return tags

    def _decode(self, batch: list[Sequence[str]]) -> Iterator[list[str]]:
        lengths, unknown = np.array(list(map(len, batch))), self.ids["OOV"]
        is_token = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(is_token.shape, np.intp)
        ids[is_token] = [self.ids.get(self.narrow.get(t, t), unknown) for s in batch for t in s]
        values = self.weights["word_emb"].reshape(-1, self.size)[ids]
        for layer in 0, 2:
            forwards = self._gru(layer, values, is_token)
            backwards = self._gru(layer + 1, values[:, ::-1], is_token[:, ::-1])
            values = np.concatenate([forwards, backwards[:, ::-1]], axis=2)
        scores, bounds = self._linear(4, values[is_token]), [0, *accumulate(lengths.tolist())]
        crf = self.weights["crfw"].reshape(-1, scores.shape[1]).astype(float)
        lattice = Lattice.plain(
            np.exp(crf[0]), np.exp(crf[2:]), np.ones((1, 1)), np.arange(len(scores)), bounds
        )
        states = viterbi(lattice._replace(stop=crf[1], emissions=scores.astype(float))).states
        return ([self.tag_names[s] for s in states[a:b].tolist()] for a, b in pairwise(bounds))

    def _linear(self, layer: int, values: np.ndarray) -> np.ndarray:
        flat = values.reshape(-1, values.shape[-1])
        products = flat @ self.weights[f"fc_{layer}.w_0"].reshape(flat.shape[1], -1)
        return np.reshape(products + self.weights[f"fc_{layer}.b_0"], (*values.shape[:-1], -1))

    def _gru(self, layer: int, values: np.ndarray, is_token: np.ndarray) -> np.ndarray:
        size, inputs = self.size, self._linear(layer, values) + self.weights[f"gru_{layer}.b_0"]
        parts = np.split(self.weights[f"gru_{layer}.w_0"], [2 * size * size])
        gating, proposing = (part.reshape(size, -1) for part in parts)
        state, states = np.zeros((len(values), size), np.float32), []
        for t in range(values.shape[1]):
            gates = (1 + np.tanh((inputs[:, t, : 2 * size] + state @ gating) / 2)) / 2
            proposed = np.tanh(inputs[:, t, 2 * size :] + (gates[:, size:] * state) @ proposing)
            state = state + gates[:, :size] * (proposed - state) * is_token[:, t, None]
            states.append(state)
        return np.stack(states, axis=1)


def _floats(file: Path) -> np.ndarray:
    data = file.read_bytes()
    described = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    return np.frombuffer(data[_HEADER + described :], np.float32)


def _pairs(file: Path) -> Iterator[tuple[str, str]]:
    rows = (line.split("\t") for line in file.read_text("utf-8").split("\n"))
    return ((row[0], row[1]) for row in rows if len(row) == 2)
