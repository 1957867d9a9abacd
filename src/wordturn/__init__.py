"""Exact, fast word-vector analogies, by offset and by rotation.

Only the names listed here are public. They keep working in every later release.
"""

from wordturn._version import __version__
from wordturn.api.analogies import compare, evaluate
from wordturn.api.growth import align, expand, holdout
from wordturn.api.paper import plot, reproduce, semeval
from wordturn.api.words import info, nearest, save, solve
from wordturn.datasets import load_dataset
from wordturn.errors import (
    ArgumentError,
    CoverageError,
    DownloadError,
    FileError,
    UndefinedError,
    UnknownWordError,
    WordturnError,
    WordturnWarning,
)
from wordturn.evaluation.solving import Neighbour
from wordturn.formats import load
from wordturn.geometry import Rotation
from wordturn.methods import Method
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.report.base import Report
from wordturn.report.results import Results
from wordturn.report.word_tables import Alignment, Expansion
from wordturn.vectors import Vectors

__all__ = [
    "Alignment",
    "ArgumentError",
    "CoverageError",
    "Dataset",
    "DownloadError",
    "Expansion",
    "FileError",
    "Method",
    "Neighbour",
    "Protocol",
    "Report",
    "Results",
    "Rotation",
    "UndefinedError",
    "UnknownWordError",
    "Vectors",
    "WordturnError",
    "WordturnWarning",
    "__version__",
    "align",
    "compare",
    "evaluate",
    "expand",
    "holdout",
    "info",
    "load",
    "load_dataset",
    "nearest",
    "plot",
    "reproduce",
    "save",
    "semeval",
    "solve",
]
