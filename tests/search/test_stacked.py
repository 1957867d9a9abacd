"""A stacked matrix against the array that it stands for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from wordturn.support.stacked import Stacked

WHOLE = np.arange(30, dtype=np.float32).reshape(10, 3)
ROWS = st.integers(-10, 9)


@given(
    cuts=st.lists(st.integers(0, 10), max_size=3).map(sorted),
    rows=ROWS
    | st.slices(10)
    | st.lists(ROWS)
    | arrays.arrays(np.int32, arrays.array_shapes(min_dims=0, min_side=0), elements=ROWS),
)
def test_indexing_equals_numpy(cuts, rows):
    picked = Stacked(np.split(WHOLE, cuts))[rows]
    np.testing.assert_array_equal(np.asarray(picked), WHOLE[rows], strict=True)


def test_slices_and_stacks_of_stacks_copy_nothing():
    matrix = Stacked([Stacked([WHOLE[:4], WHOLE[4:]]), np.ones((2, 3))])
    assert (matrix.shape, matrix.dtype, len(matrix)) == ((12, 3), np.float32, 12)
    for block in (matrix[5:9], *matrix[2:7].parts):
        assert np.shares_memory(block, WHOLE)
        assert not block.flags.writeable


@pytest.mark.parametrize("rows", [10, [0, -11], (0, 1), [0.5], np.ones(10, bool)])
def test_other_indices_are_refused(rows):
    with pytest.raises(IndexError):
        Stacked([WHOLE[:4], WHOLE[4:]])[rows]
