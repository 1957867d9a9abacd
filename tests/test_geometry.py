import numpy as np
import oracle
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import wordturn as wt
from wordturn.geometry import principal_cosines
from wordturn.methods.maps import orthogonal_map

seeds = st.integers(0, 2**32)


@given(seeds, st.integers(3, 40), st.floats(-2, 2))
def test_invariants(seed, size, fraction):
    a, b, x = np.random.default_rng(seed).normal(size=(3, size))
    turn = wt.Rotation.between(a, b)
    outside = scipy.linalg.null_space([a, b])[:, 0]
    assert np.linalg.norm(turn.apply(x)) == pytest.approx(np.linalg.norm(x))
    assert_allclose(turn.apply(oracle.unit(a)), oracle.unit(b), atol=1e-12)
    assert_allclose(turn.apply(outside), outside, atol=1e-12)
    assert_allclose(turn.inv().apply(turn.apply(x)), x, atol=1e-12)
    assert_allclose((turn**fraction).as_matrix(), oracle.turn(a, b, fraction), atol=1e-11)
    assert np.cos(turn.angle) == pytest.approx(oracle.unit(a) @ oracle.unit(b))
    assert turn.inv().angle == turn.angle


def test_batches_broadcast():
    a, b, x = np.random.default_rng(0).normal(size=(3, 4, 6))
    turns = wt.Rotation.between(a, b)
    matrices = np.array([oracle.turn(*pair) for pair in zip(a, b, strict=True)])
    assert_allclose(turns.as_matrix(), matrices, atol=1e-12)
    assert_allclose(turns.apply(x), np.einsum("nij,nj->ni", matrices, x))
    assert_allclose(turns.apply(x[0]), matrices @ x[0])
    assert_allclose(wt.Rotation.between(a[0], b).apply(oracle.unit(a[0])), oracle.unit(b))
    assert turns.angle.shape == (4,)


def test_equal_directions_give_the_identity():
    turn = wt.Rotation.between([0.1, 0.2, 0.7], [0.3, 0.6, 2.1])
    assert_allclose(turn.as_matrix(), np.eye(3), atol=1e-15)


@pytest.mark.parametrize("gap", [1e-3, 1e-5, 1e-6])
@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_precise_near_opposite_and_at_any_scale(gap, scale):
    a, nudge = oracle.unit(np.random.default_rng(1).normal(size=(2, 20)))
    turn = wt.Rotation.between(a * scale, -a + gap * nudge)
    assert_allclose(turn.apply(a), oracle.unit(-a + gap * nudge), atol=1e-14)
    assert_allclose(turn.as_matrix() @ turn.as_matrix().T, np.eye(20), atol=1e-14)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([1, 2], [-2, -4], "opposite"),
        (np.float32([0.1, 0.7, 0.3]), np.float32([-0.3, -2.1, -0.9]), "opposite"),
        ([[1, 0], [0, 1]], [0, -1], "opposite at index 1"),
        ([0, 0], [1, 0], "a is zero"),
        ([1, 0], [np.nan, 0], "NaN"),
        ([1, 0], [1, 0, 0], r"\(2,\) and \(3,\)"),
        ("king", [1, 0], "Expected numbers"),
    ],
)
def test_undefined_rotations_are_errors(a, b, message):
    with pytest.raises(wt.WordturnError, match=message):
        wt.Rotation.between(a, b)


@given(seeds, st.integers(2, 30))
def test_principal_angles_agree_with_scipy(seed, size):
    a, b, c, d = oracle.unit(np.random.default_rng(seed).normal(size=(4, size)))
    angles = scipy.linalg.subspace_angles(np.transpose([a, b]), np.transpose([c, d]))
    assert_allclose(principal_cosines(a, b, c, d), np.cos(angles[::-1]), atol=1e-9)
    assert np.isnan(principal_cosines(a, a, c, d)).all()


@given(seeds, st.integers(1, 12))
def test_orthogonal_map_is_the_best_fit_nearest_the_identity(seed, pairs):
    sources, targets = np.random.default_rng(seed).normal(size=(2, pairs, 8))
    # A vanishing pull toward the identity picks out the same map.
    pull = 1e-5 * np.eye(8)
    expected = scipy.linalg.orthogonal_procrustes(
        np.vstack([sources, pull]), np.vstack([targets, pull])
    )[0]
    assert_allclose(orthogonal_map(sources.T @ targets), expected, atol=1e-3)
