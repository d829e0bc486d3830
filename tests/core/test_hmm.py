"""The plain HMM against a sum over every path, and against hmmlearn."""

import pickle
import re
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hmmcore.errors import InputError
from hmmcore.hmm import HMM, WORTH_COMPILING_FOR, Counts

seeded = settings(derandomize=True, deadline=None, max_examples=40)
WEATHER = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]])
ALTERNATING = HMM([1, 0], [[0, 1], [1, 0]], [[1, 0], [0, 1]])


@st.composite
def small_problems(draw):
    """Models with zeros in them, and observations that they may be unable to produce."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    states, symbols = draw(st.integers(1, 3)), draw(st.integers(1, 3))

    def rows(*shape):
        values = random.random(shape)
        values[(values < 0.3) & (values < values.max(axis=-1, keepdims=True))] = 0
        return values / values.sum(axis=-1, keepdims=True)

    model = HMM(rows(states), rows(states, states), rows(states, symbols))
    return model, random.integers(0, symbols, draw(st.integers(1, 5)))


def every_path(model, observations):
    found = {}
    for path in product(range(len(model.start)), repeat=len(observations)):
        moves = np.prod([model.transition[move] for move in pairwise(path)])
        if probability := model.start[path[0]] * moves * model.emission[path, observations].prod():
            found[path] = probability
    return found


def peer_of(model, **options):
    peer = CategoricalHMM(len(model.start), n_features=model.emission.shape[1], **options)
    peer.startprob_, peer.transmat_ = model.start.copy(), model.transition.copy()
    peer.emissionprob_ = model.emission.copy()
    return peer


def test_the_weather_example_gives_the_textbook_figures():
    best = WEATHER.viterbi([0, 1, 2])
    assert best.states.tolist() == [1, 0, 0]
    assert np.exp(best.log_probability) == pytest.approx(0.01344)
    assert np.exp(WEATHER.log_likelihood([0, 1, 2])) == pytest.approx(0.033612)


@seeded
@given(small_problems())
def test_decoding_agrees_with_path_enumeration(problem):
    model, observations = problem
    paths = every_path(model, observations)
    ranked = sorted(paths.values(), reverse=True)[:6]
    found = model.n_best(observations, 6)
    assert_allclose([np.exp(path.log_probability) for path in found], ranked)
    assert_allclose([paths[tuple(path.states)] for path in found], ranked)
    assert len({tuple(path.states) for path in found}) == len(found)
    assert np.exp(model.viterbi(observations).log_probability) == pytest.approx(
        max(ranked, default=0)
    )


@seeded
@given(small_problems())
def test_likelihood_and_posteriors_agree_with_path_enumeration(problem):
    model, observations = problem
    paths = every_path(model, observations)
    assert np.exp(model.log_likelihood(observations)) == pytest.approx(sum(paths.values()))
    if paths:
        expected = sum(np.eye(len(model.start))[list(path)] * p for path, p in paths.items())
        assert_allclose(model.posteriors(observations), expected / sum(paths.values()), atol=1e-12)


@seeded
@given(small_problems())
def test_the_tables_of_a_homework_agree_with_path_enumeration(problem):
    model, observations = problem
    alpha, beta, delta = (
        table(observations) for table in (model.forward, model.backward, model.delta)
    )
    for t, state in np.ndindex(alpha.shape):
        before = every_path(model, observations[: t + 1])
        ending = [p for path, p in before.items() if path[-1] == state]
        assert_allclose([alpha[t, state], delta[t, state]], [sum(ending), max(ending, default=0)])
        onward = HMM(model.transition[state], model.transition, model.emission)
        rest = observations[t + 1 :]
        assert_allclose(beta[t, state], sum(every_path(onward, rest).values()) if len(rest) else 1)
    assert_allclose(np.exp(model.forward(observations, log=True)), alpha)
    assert model.delta([]).shape == (0, len(model.start))


@seeded
@given(st.integers(0, 2**32), st.integers(2, 8))
def test_inference_agrees_with_hmmlearn(seed, states):
    model = HMM.random(states, 6, seed)
    observations = model.sample(300, seed).observations
    peer, column = peer_of(model), observations[:, None]
    assert model.viterbi(observations).log_probability == pytest.approx(
        peer.decode(column)[0], abs=1e-9
    )
    assert model.log_likelihood(observations) == pytest.approx(peer.score(column), abs=1e-9)
    assert_allclose(model.posteriors(observations), peer.predict_proba(column), atol=1e-9, rtol=0)


@pytest.mark.parametrize("states", [7, 8, 9, 16, 17, 33])
def test_viterbi_agrees_with_hmmlearn_on_either_side_of_a_vectors_width(states):
    model = HMM.random(states, 6, seed=states)
    observations = model.sample(300, seed=0).observations
    expected = peer_of(model).decode(observations[:, None])[0]
    assert model.viterbi(observations).log_probability == pytest.approx(expected, abs=1e-9)


def test_a_long_sequence_agrees_with_hmmlearn():
    observations = WEATHER.sample(WORTH_COMPILING_FOR, seed=0).observations
    peer, column = peer_of(WEATHER, implementation="scaling"), observations[:, None]
    assert WEATHER.viterbi(observations).log_probability == pytest.approx(
        peer.decode(column)[0], rel=1e-12
    )
    assert_allclose(WEATHER.posteriors(observations), peer.predict_proba(column), atol=1e-9, rtol=0)


@pytest.mark.parametrize("seed", range(5))
def test_baum_welch_agrees_with_hmmlearn(seed):
    sequences = [WEATHER.sample(length, seed + length).observations for length in (1, 7, 40, 90)]
    start = HMM.random(3, 3, seed)
    learning = start.baum_welch(sequences, iterations=8)
    peer = peer_of(start, n_iter=8, tol=-np.inf, init_params="")
    peer.fit(np.concatenate(sequences)[:, None], list(map(len, sequences)))
    assert_allclose(learning.log_likelihoods[:-1], peer.monitor_.history, atol=1e-9, rtol=0)
    assert_allclose(learning.model.start, peer.startprob_, atol=1e-9, rtol=0)
    assert_allclose(learning.model.transition, peer.transmat_, atol=1e-9, rtol=0)
    assert_allclose(learning.model.emission, peer.emissionprob_, atol=1e-9, rtol=0)


def test_batches_equal_one_sequence_at_a_time_even_when_some_are_empty():
    sequences = [[], [0, 1, 2], (2,), [], np.array([1, 1, 0, 2], np.uint8), []]
    paths, posteriors = WEATHER.viterbi_many(sequences), WEATHER.posteriors_many(iter(sequences))
    for index, sequence in enumerate(sequences):
        assert_array_equal(paths[index].states, WEATHER.viterbi(sequence).states)
        assert_allclose(posteriors[index], WEATHER.posteriors(sequence))
    assert_allclose(
        WEATHER.log_likelihood_many(sequences), list(map(WEATHER.log_likelihood, sequences))
    )
    assert WEATHER.log_likelihood([]) == 0
    assert WEATHER.posteriors([]).shape == (0, 2)
    assert WEATHER.viterbi_many([]) == []


def test_impossible_observations_have_no_path():
    assert ALTERNATING.log_likelihood([0, 0]) == -np.inf
    assert ALTERNATING.viterbi([0, 0]) == (None, -np.inf)
    assert ALTERNATING.n_best([0, 0]) == []
    assert ALTERNATING.viterbi_many([[0, 0], [0, 1]])[1].states.tolist() == [0, 1]
    for undefined in ALTERNATING.posteriors_many, ALTERNATING.baum_welch:
        with pytest.raises(InputError, match="cannot produce sequence 3"):
            undefined([[0, 1], [], [0, 1, 1]])


@pytest.mark.parametrize("sequences", [[[0]], [[0], [2], [1]], [[0, 1, 2, 2, 0], [1]]])
def test_baum_welch_copes_with_an_unvisited_state_and_single_observations(sequences):
    unreachable = HMM(
        [0.6, 0.4, 0],
        [[0.7, 0.3, 0], [0.4, 0.6, 0], [0.2, 0.3, 0.5]],
        [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1], [0.2, 0.2, 0.6]],
    )
    learning = unreachable.baum_welch(sequences, iterations=200)
    assert len(learning.models) == len(learning.log_likelihoods) == 201
    assert np.diff(learning.log_likelihoods).min() > -1e-12
    assert_allclose(learning.model.transition.sum(axis=1), 1)
    assert_array_equal(learning.model.emission[2], unreachable.emission[2])


def test_a_seed_gives_the_same_run():
    def run(seed):
        observations = WEATHER.sample(50, seed).observations
        return HMM.random(2, 3, seed).baum_welch([observations]).log_likelihoods

    assert run(1) == run(1) != run(2)


def test_counting_a_long_sample_recovers_the_model():
    learned = Counts.of([WEATHER.sample(30_000, seed=0)], states=2, symbols=3).estimate()
    assert_allclose(learned.transition, WEATHER.transition, atol=0.02)
    assert_allclose(learned.emission, WEATHER.emission, atol=0.02)


def test_counting_with_and_without_add_one():
    counts = Counts.of([([0, 0, 1], [0, 1, 1]), ([], []), ([0], [0])], states=2, symbols=2)
    assert counts.transition.tolist() == [[1, 1], [0, 0]]
    assert counts.estimate().start.tolist() == [1, 0]
    assert_allclose(counts.estimate().transition[1], [0.5, 0.5])
    assert_allclose(counts.estimate(add=1).start, [3 / 4, 1 / 4])
    assert_allclose(counts.estimate(add=1).emission, [[3 / 5, 2 / 5], [1 / 3, 2 / 3]])
    with pytest.raises(InputError, match="one state for each observation"):
        Counts.of([([0, 1], [0])], states=2, symbols=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transition": [[0.7, 0.3], [0.4, 0.5]]}, r"transition\[1\], row 2 of A, sums to 0.9,"),
        ({"emission": [[1.5, -0.5], [0.5, 0.5]]}, r"emission\[0\].* negative"),
        ({"start": [np.nan, 1]}, "start.* missing"),
        ({"start": [np.inf, 1]}, "start.* sums to inf"),
        ({"start": [1]}, "shapes"),
        ({"emission": [0.5, 0.5]}, "shapes"),
        ({"transition": [[1], [0.5, 0.5]]}, "rows of one length"),
    ],
)
def test_what_is_not_a_model_is_refused_by_name(change, message):
    with pytest.raises(InputError, match=message):
        HMM(**vars(WEATHER) | change)


@pytest.mark.parametrize("observations", [[3], [-1], [2**40], [0.5], ["Walk"], [[0], [1]], 1, None])
def test_observations_that_are_not_symbols_are_refused(observations):
    with pytest.raises(InputError, match="A sequence"):
        WEATHER.viterbi(observations)


def test_a_model_keeps_its_own_copy_and_pickles():
    start = np.array([0.6, 0.4])
    model = HMM(start, WEATHER.transition, WEATHER.emission)
    start[0] = 9
    assert pickle.loads(pickle.dumps(model)).log_likelihood([0]) == WEATHER.log_likelihood([0])


def test_the_examples_in_the_manual_hold():
    page = (Path(__file__).parents[2] / "docs" / "explanations.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})
