"""`HMM` beside the faster of hmmlearn's two implementations, on sequences sampled with a seed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmarks.timing import Row, race, seconds
from hmmcore.hmm import HMM

SYMBOLS = 20
OBSERVATIONS = {4: 200_000, 32: 20_000}
"""By the number of states."""
SHORT = 20
ITERATIONS = 10


def run(corpora: Path) -> Iterator[Row]:
    for states, is_short in product(OBSERVATIONS, (False, True)):
        observations = HMM.random(states, SYMBOLS, seed=0).sample(OBSERVATIONS[states], seed=1)[1]
        sequences = list(observations.reshape(-1, SHORT)) if is_short else [observations]
        yield from _rows(HMM.random(states, SYMBOLS, seed=2), sequences)


def _rows(model: HMM, sequences: list[np.ndarray]) -> Iterator[Row]:
    column, lengths = np.concatenate(sequences)[:, None], list(map(len, sequences))

    def peer(method: str, implementation: str) -> object:
        hmm = CategoricalHMM(
            len(model.start),
            n_features=SYMBOLS,
            n_iter=ITERATIONS,
            tol=-np.inf,
            init_params="",
            implementation=implementation,
        )
        hmm.startprob_, hmm.transmat_ = model.start.copy(), model.transition.copy()
        hmm.emissionprob_ = model.emission.copy()
        return getattr(hmm, method)(column, lengths)

    contests: list[tuple[str, Callable[[], object], str]] = [
        ("Viterbi", partial(model.viterbi_many, sequences), "decode"),
        ("posteriors", partial(model.posteriors_many, sequences), "predict_proba"),
        ("Baum-Welch", partial(model.baum_welch, sequences, ITERATIONS), "fit"),
    ]
    for name, ours, method in contests:
        peers = {kind: partial(peer, method, kind) for kind in ("log", "scaling")}
        faster = min(peers, key=lambda kind: seconds(peers[kind]))
        work = f"`HMM` {name}, {len(model.start)} states, {len(lengths):,} × {lengths[0]:,}"
        yield race(work, ours, f"hmmlearn, {faster}", peers[faster], turns=5)
