"""Every algorithm against a sum over every path."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmcore.inference import Lattice, forward_backward, n_best, viterbi

seeded = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def lattices(draw):
    """Sparse graphs with forbidden cells, several rows and sequences, and some extreme scores."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    states, length = draw(st.integers(1, 4)), draw(st.integers(1, 5))
    spread = draw(st.sampled_from([2.0, 100.0, 900.0]))

    def scores(*shape):
        return np.where(random.random(shape) < 0.08, -np.inf, -spread * random.random(shape))

    first_source = random.integers(0, states, states)
    first_edge = np.cumsum([0, *(random.integers(1, states - first_source + 1))])
    return Lattice(
        first_source.astype(np.uint32),
        first_edge.astype(np.uint32),
        scores(states),
        scores(states),
        scores(2, first_edge[-1]),
        random.integers(0, 2, length, np.uint32),
        scores(3, states),
        random.integers(0, 3, length, np.uint32),
        np.unique([0, random.integers(0, length), length]),
    )


def every_path(lattice):
    length, states = lattice.shape
    moves = [lattice.moves_into(t) for t in range(length)]
    emissions = lattice.emission_table()
    scored = {}
    for path in product(range(states), repeat=length):
        score = emissions[range(length), path].sum()
        for first, end in pairwise(lattice.bounds):
            score += lattice.start[path[first]] + lattice.stop[path[end - 1]]
            score += sum(moves[t][path[t - 1], path[t]] for t in range(first + 1, end))
        if score > -np.inf:
            scored[path] = score
    return scored


def shares(scored):
    total = np.logaddexp.reduce(list(scored.values()))
    return {path: np.exp(score - total) for path, score in scored.items()}


@seeded
@given(lattices())
def test_viterbi_finds_the_best_path(lattice):
    scored, best = every_path(lattice), viterbi(lattice)
    assert best.scores.sum() == pytest.approx(max(scored.values(), default=-np.inf))
    if scored:
        assert scored[tuple(best.states)] == pytest.approx(best.scores.sum())


@seeded
@given(lattices(), st.integers(1, 12))
def test_n_best_lists_distinct_paths_in_order(lattice, n):
    scored, found = every_path(lattice), list(n_best(lattice, n))
    assert [score for _, score in found] == pytest.approx(sorted(scored.values())[::-1][:n])
    assert len({tuple(path) for path, _ in found}) == len(found)
    for path, score in found:
        assert scored[tuple(path)] == pytest.approx(score)


@seeded
@given(lattices())
def test_likelihood_posteriors_and_expected_counts_sum_over_paths(lattice):
    scored, sums = every_path(lattice), forward_backward(lattice)
    total = np.logaddexp.reduce(list(scored.values()))
    assert sums.log_likelihoods().sum() == pytest.approx(total)
    assert not np.isnan(sums.posteriors).any()
    if not scored:
        return
    length, states = lattice.shape
    posteriors, moved = np.zeros(lattice.shape), np.zeros((states, states))
    for path, share in shares(scored).items():
        posteriors[range(length), path] += share
        for t in set(range(length)) - set(lattice.bounds):
            moved[path[t - 1], path[t]] += share
    counts = sums.expected_counts()
    assert sums.posteriors == pytest.approx(posteriors, abs=1e-9)
    assert counts.transition == pytest.approx(moved, abs=1e-9)
    assert counts.emission == pytest.approx(posteriors.T @ np.eye(3)[lattice.symbols], abs=1e-9)


@seeded
@given(lattices())
def test_forward_times_backward_is_the_likelihood_everywhere(lattice):
    lattice = lattice._replace(bounds=lattice.bounds[[0, -1]])
    sums = forward_backward(lattice)
    totals = np.logaddexp.reduce(sums.log_forward() + sums.log_backward(), axis=1)
    assert totals == pytest.approx(np.logaddexp.reduce(list(every_path(lattice).values())))


@seeded
@given(lattices())
def test_span_probability_sums_the_paths_that_agree(lattice):
    lattice = lattice._replace(bounds=lattice.bounds[[0, -1]])
    scored, (length, states) = every_path(lattice), lattice.shape
    classes = np.arange(states, dtype=np.int32) // 2
    best = viterbi(lattice).states
    spans = np.array([(a, b) for b in range(length + 1) for a in range(b)], np.int32)
    expected = [
        sum(
            share
            for path, share in shares(scored).items()
            if (classes[list(path[a:b])] == classes[best[a:b]]).all()
        )
        for a, b in spans
    ]
    found = forward_backward(lattice).span_probabilities(spans, best, classes)
    assert found == pytest.approx(expected, abs=1e-9)


def test_a_path_too_faint_to_scale_is_kept_when_it_is_the_only_one():
    emission = np.array([[0.9, 0.1, 0.0], [0.1, 0.8, 0.1]])
    lattice = Lattice.plain(np.array([0.5, 0.5]), np.eye(2), emission, [0] * 1000 + [2])
    sums = forward_backward(lattice)
    assert sums.log_likelihoods()[0] == pytest.approx(np.log(0.5) + 1001 * np.log(0.1))
    assert sums.posteriors[:, 1] == pytest.approx(1.0)
