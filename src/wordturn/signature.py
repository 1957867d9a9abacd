"""The string that says what a result was computed from."""

import hashlib
from collections.abc import Iterable

import numpy as np

from wordturn._version import __version__
from wordturn.questions import Dataset, fingerprint
from wordturn.vectors import Vectors


def sign(**parts: object) -> str:
    return "|".join(f"{key}:{value}" for key, value in {"wordturn": __version__, **parts}.items())


def describe_vectors(vectors: Vectors) -> str:
    """Name, shape, and a hash of up to 1,024 evenly spaced rows, which tells trainings apart."""
    rows = np.unique(np.linspace(0, len(vectors) - 1, 1024).astype(np.int64))
    digest = hashlib.sha256(ascii([vectors.words[row] for row in rows]).encode())
    digest.update(vectors.matrix[rows].astype("<f8").tobytes())
    return f"{vectors.name}[{len(vectors)}x{vectors.dimensions}]#{digest.hexdigest()[:8]}"


def describe_datasets(datasets: Iterable[Dataset]) -> str:
    return "+".join(f"{dataset.name}#{fingerprint(dataset)}" for dataset in datasets)


def describe_data(name: str, content: object) -> str:
    """A name, and a hash of lists and tuples of words and numbers."""
    return f"{name}#{hashlib.sha256(ascii(content).encode()).hexdigest()[:8]}"
