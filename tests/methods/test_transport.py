import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import wordturn as wt
from wordturn.methods.learners import Transport


def units(seed, *shape):
    points = np.random.default_rng(seed).normal(size=shape)
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def transported(sources, targets, asked, fraction=1):
    learner = Transport()
    predictions = learner.cross_predict(sources, targets, np.arange(len(sources)))
    return learner.step(sources, predictions, fraction)[asked]


def by_definition(sources, targets, c, fraction=1):
    steps = []
    for a, b in zip(sources, targets, strict=True):
        across = b - (a @ b) * a
        # R(a→c) is two reflections: along a, and then along a + c.
        mirrors = [np.eye(len(c)) - 2 * np.outer(x, x) / (x @ x) for x in (a + c, a)]
        steps.append(mirrors[0] @ mirrors[1] @ across / np.linalg.norm(across) * np.arccos(a @ b))
    step = fraction * np.mean(steps, axis=0)
    angle = np.linalg.norm(step)
    return np.cos(angle) * c + np.sin(angle) * step / angle


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(2, 7), st.integers(3, 9), st.sampled_from([1, 0.5, -2]))
def test_each_pair_is_answered_from_the_others(seed, count, dimensions, fraction):
    sources, targets = units(seed, 2, count, dimensions)
    found = transported(sources, targets, np.arange(count), fraction)
    for held, prediction in enumerate(found):
        others = np.arange(count) != held
        expected = by_definition(sources[others], targets[others], sources[held], fraction)
        assert_allclose(prediction, expected, atol=1e-9)


@pytest.mark.parametrize("setting", ["", ":fraction=0.4"])
def test_with_one_example_it_is_three_point(setting):
    vectors = (list("abcdefgh"), units(0, 8, 5))
    expected = wt.solve(vectors, *"abc", method=f"three-point{setting}")
    found = wt.solve(vectors, [("a", "b")], "c", method=f"transport{setting}")
    assert dict(found) == pytest.approx(dict(expected))


def test_an_example_that_no_one_great_circle_carries_is_left_out():
    a, b, c, other = units(1, 4, 5)
    sources, targets = np.array([a, other, -c, c]), np.array([b, -other, other, c])
    assert_allclose(transported(sources, targets, np.array([3]))[0], by_definition([a], [b], c))
    assert np.isnan(transported(sources[1:], targets[1:], np.array([2]))).all()


def test_a_pair_of_one_vector_is_a_step_of_nothing():
    a, b, c = units(2, 3, 5)
    (found,) = transported(np.array([a, b, c]), np.array([b, b, c]), np.array([2]))
    assert_allclose(found, by_definition([a], [b], c, 0.5))


@pytest.mark.parametrize("method", ["transport", "average:fraction=0.5"])
def test_evaluate_measures_the_prediction(method):
    sources, targets = units(3, 2, 5, 6)
    pairs = list(zip("abcde", "ABCDE", strict=True))
    questions = {"q": [(*x, *y) for x, y in itertools.permutations(pairs, 2)]}
    vectors = (list("abcdeABCDE"), np.concatenate([sources, targets]))
    last = wt.evaluate(vectors, questions, method, case="exact").questions.rows[4]
    halfway = sources[4] + (targets - sources)[:4].mean(axis=0) / 2
    point = by_definition(sources[:4], targets[:4], sources[4]) if ":" not in method else halfway
    assert last["similarity"] == pytest.approx(point @ targets[4] / np.linalg.norm(point))
