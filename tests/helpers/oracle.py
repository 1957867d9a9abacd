"""Slow float64 versions of the methods, from their definitions, sharing no code with wordturn."""

import numpy as np
import scipy.linalg

import wordturn as wt


def unit(x):
    x = np.asarray(x, np.float64)
    with np.errstate(invalid="ignore"):
        return x / np.linalg.norm(x, axis=-1, keepdims=True)


def turn(a, b, fraction=1.0):
    """The rotation matrix, as the exponential of the plane's generator."""
    a, b = unit(a), unit(b)
    across = b - (a @ b) * a
    sine = np.linalg.norm(across)
    if sine < 1e-12:
        return np.eye(len(a))
    generator = (np.outer(across, a) - np.outer(a, across)) / sine
    return scipy.linalg.expm(fraction * np.arctan2(sine, a @ b) * generator)


PREDICTIONS = {
    "offset": lambda a, b, c: c - a + b,
    "rotation": lambda a, b, c: turn(a, b) @ c,
    "midpoint": lambda a, b, c: turn(a + c, b + turn(a, b) @ c) @ c,
    "three-point": lambda a, b, c: turn(c, a).T @ turn(a, b) @ turn(c, a) @ c,
    "only-c": lambda a, b, c: c,
    "ignore-a": lambda a, b, c: b + c,
    "add-opposite": lambda a, b, c: c + a - b,
    "damped": lambda a, b, c: c + 0.5 * (b - a),
    "damped:fraction=0.2": lambda a, b, c: c + 0.2 * (b - a),
    "rotation:fraction=1.5": lambda a, b, c: turn(a, b, 1.5) @ c,
    "midpoint:fraction=0.3": lambda a, b, c: turn(a + c, b + turn(a, b) @ c, 0.3) @ c,
    "three-point:fraction=0.5": lambda a, b, c: turn(c, a).T @ turn(a, b, 0.5) @ turn(c, a) @ c,
}
METHODS = [*PREDICTIONS, "cosmul", "cosmul:epsilon=1e-06", "direction"]


def scores(method, words, a, b, c):
    """Every word's score, from unit vectors."""

    def dots(x):  # Not BLAS, which need not give equal rows equal sums.
        return (words * x).sum(axis=1)

    if method.startswith("cosmul"):
        near_a, near_b, near_c = ((1 + dots(x)) / 2 for x in (a, b, c))
        return near_b * near_c / (near_a + float(method.partition("=")[2] or 0.001))
    if method == "direction":
        steps = words - c
        return np.where(
            np.abs(steps).max(axis=1) < 1e-9, 0, (unit(steps) * unit(b - a)).sum(axis=1)
        )
    return dots(unit(PREDICTIONS[method](a, b, c)))


def ranking(values, barred=()):
    """Rows from best to worst, the lower row first on a tie."""
    order = np.argsort(-np.round(values, 11), kind="stable")
    return [int(row) for row in order if np.isfinite(values[row]) and row not in barred]


def random_vectors(seed, rows=300, dimensions=12, dtype=np.float32):
    """With exact duplicates, and near ones that float32 cannot tell apart by score."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(rows, dimensions)) * rng.uniform(0.1, 10, (rows, 1))
    copies = rng.choice(np.arange(20, rows), (2, min(20, rows // 4)), replace=False)
    matrix[copies[0]] = matrix[: copies.shape[1]]
    matrix[copies[1]] = matrix[: copies.shape[1]] * (1 + 3e-7 * rng.normal(size=dimensions))
    return wt.Vectors([f"w{row}" for row in range(rows)], matrix.astype(dtype))


def random_questions(seed, count=25):
    """Inputs from the first 20 rows, which differ; the answer from the first 60, which may not."""
    rng = np.random.default_rng(seed)
    rows = [[*rng.choice(20, 3, replace=False), rng.integers(60)] for _ in range(count)]
    return [tuple(f"w{row}" for row in question) for question in rows]
