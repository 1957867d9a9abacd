"""Names for array types, and the array helpers that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def lengths(vectors: Floats) -> Floats:
    """Euclidean lengths along the last axis, in float64, without a copy of the input."""
    squares: Floats = np.einsum("...i,...i->...", vectors, vectors, dtype=np.float64)
    return np.sqrt(squares)


def has_direction(length: Floats) -> Bools:
    """Whether vectors of these lengths can be normalised: not zero, NaN or infinite."""
    return np.isfinite(length) & (length > 0)


def unit(vectors: Floats) -> Floats:
    """Float64 unit vectors. One with no direction becomes NaN, for the caller to account for."""
    length = lengths(vectors)[..., None]
    return vectors / np.where(has_direction(length), length, np.nan)


def read_only(matrix: Floats) -> Floats:
    """A view that cannot be written. Kernels get only these: numba would compile for both."""
    view = np.asarray(matrix).view()
    view.flags.writeable = False
    return view


def mean_or_none(values: NDArray[Any]) -> float | None:
    """The mean of the values that are not NaN; None, never 0, if there are none."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def as_array(value: Any) -> Any:
    """Another library's array as NumPy's. A list is left for the caller to check."""
    if hasattr(value, "detach"):  # A PyTorch tensor, perhaps in training on a GPU.
        value = value.detach().cpu().float().numpy()
    elif hasattr(value, "__cuda_array_interface__"):
        value = value.get()
    return value if isinstance(value, list) else np.asarray(value)
