"""The string that says what a result was computed from."""

import hashlib

import numpy as np

from wordturn._version import __version__
from wordturn.vectors import Vectors


def sign(**parts: object) -> str:
    return "|".join(f"{key}:{value}" for key, value in {"wordturn": __version__, **parts}.items())


def describe_vectors(vectors: Vectors) -> str:
    """Name, shape, and a hash of up to 1,024 evenly spaced rows, which tells trainings apart."""
    rows = np.unique(np.linspace(0, len(vectors) - 1, 1024).astype(np.int64))
    digest = hashlib.sha256(ascii([vectors.words[row] for row in rows]).encode())
    digest.update(vectors.matrix[rows].astype("<f8").tobytes())
    return f"{vectors.name}[{len(vectors)}x{vectors.dimensions}]#{digest.hexdigest()[:8]}"
