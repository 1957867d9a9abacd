"""The plane of a relation's picture, against scikit-learn and plain loops."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from sklearn.decomposition import PCA

from wordturn.plane import flatten
from wordturn.support.arrays import unit


@pytest.mark.parametrize(("count", "dimensions"), [(2, 3), (7, 5), (12, 300)])
def test_the_axes_are_the_mean_offset_and_the_first_component_of_the_rest(count, dimensions):
    sources, targets = unit(np.random.default_rng(count).normal(size=(2, count, dimensions)))
    plane, words = flatten(sources, targets), np.vstack([sources, targets])
    across = unit(targets.mean(0) - sources.mean(0))
    (up,) = PCA(1, svd_solver="full").fit(words - np.outer(words @ across, across)).components_
    expected = (words - words.mean(0)) @ np.column_stack([across, up])
    expected[:, 1] *= np.sign(expected[0, 1])
    assert np.vstack([plane.starts, plane.ends]) == pytest.approx(expected)
    own, shuffled = plane.pairings
    assert own.partners.tolist() == sorted(shuffled.partners) == list(range(count))
    assert (own.partners != shuffled.partners).all()
    for partners, lost, _, agreement in plane.pairings:
        offsets = targets[partners] - sources
        outside = offsets - np.outer(offsets @ across, across) - np.outer(offsets @ up, up)
        assert lost == pytest.approx(np.sum(outside**2) / np.sum(offsets**2))
        assert agreement == pytest.approx(
            np.mean([1 - cosine(*p) for p in permutations(offsets, 2)])
        )


def test_a_word_paired_with_itself_has_no_cosine_and_opposite_pairs_no_plane():
    a, b, c, d = np.eye(4)
    own = flatten(np.array([a, c, d]), np.array([b, b, d])).pairings[0]
    assert np.isnan(own.cosines[2]).all()
    assert own.agreement == pytest.approx(0.5)
    assert flatten(np.array([a, b]), np.array([b, a])) is None


def test_the_shuffle_is_no_harsher_than_chance_on_a_list_that_is_sorted_by_topic():
    rng = np.random.default_rng(0)
    topics = np.repeat(rng.normal(size=(2, 50)), 15, axis=0)
    sources = unit(topics + 0.3 * rng.normal(size=(30, 50)))
    targets = unit(sources + unit(rng.normal(size=50)))
    chance = [flatten(sources, rng.permutation(targets)).pairings[0].agreement for _ in range(40)]
    assert min(chance) < flatten(sources, targets).pairings[1].agreement < max(chance)
