"""Exact, fast word-vector analogies: try one, score a model, or fill in a relation.

>>> import wordturn as wt
>>> vectors = wt.load({"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]})
>>> wt.solve(vectors, "man", "woman", "king")[0].word
'queen'
>>> wt.evaluate(vectors, [("king", "queen", "man", "woman")]).accuracy()
1.0

For real vectors, give `load` a file, a gensim model, or a name such as
"hf:sentence-transformers/all-MiniLM-L6-v2". By default `evaluate` asks Google's 19,544 questions.

A program that follows the manual keeps working in the next release, unless its page on upgrading
gives a step. Submodules, and anything else that the manual does not show, may change at any time.
"""

from wordturn._version import __version__
from wordturn.datasets import load_dataset
from wordturn.encoders.embed import embed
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
from wordturn.geometry import Rotation
from wordturn.methods.base import Method
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.report.analogy.results import Results
from wordturn.report.base import Report
from wordturn.report.expansion import Expansion
from wordturn.scoring.answers import Neighbour
from wordturn.tasks.align import Alignment, AlignmentError, Moved, Translations, align
from wordturn.tasks.choose import choose, score
from wordturn.tasks.compare.comparison import compare
from wordturn.tasks.compare.result import Comparison
from wordturn.tasks.convert import save
from wordturn.tasks.datasets import list_datasets
from wordturn.tasks.evaluate import evaluate
from wordturn.tasks.expand import expand, holdout
from wordturn.tasks.explore import Explorer, explore
from wordturn.tasks.fill import Filled, fill
from wordturn.tasks.info import info
from wordturn.tasks.layers import layers
from wordturn.tasks.load import load
from wordturn.tasks.monitor import Monitor
from wordturn.tasks.nearest import nearest
from wordturn.tasks.pairs import pairs
from wordturn.tasks.plot import plot
from wordturn.tasks.regularity import regularity
from wordturn.tasks.relation import Relation
from wordturn.tasks.reproduce import reproduce
from wordturn.tasks.semeval import semeval
from wordturn.tasks.similarity import Similarity, similarity
from wordturn.tasks.solve import solve
from wordturn.tasks.transform import transform
from wordturn.vectors import Vectors

__all__ = [
    "Alignment",
    "AlignmentError",
    "ArgumentError",
    "Comparison",
    "CoverageError",
    "Dataset",
    "DownloadError",
    "Expansion",
    "Explorer",
    "FileError",
    "Filled",
    "Method",
    "Monitor",
    "Moved",
    "Neighbour",
    "Protocol",
    "Relation",
    "Report",
    "Results",
    "Rotation",
    "Similarity",
    "Translations",
    "UndefinedError",
    "UnknownWordError",
    "Vectors",
    "WordturnError",
    "WordturnWarning",
    "__version__",
    "align",
    "choose",
    "compare",
    "embed",
    "evaluate",
    "expand",
    "explore",
    "fill",
    "holdout",
    "info",
    "layers",
    "list_datasets",
    "load",
    "load_dataset",
    "nearest",
    "pairs",
    "plot",
    "regularity",
    "reproduce",
    "save",
    "score",
    "semeval",
    "similarity",
    "solve",
    "transform",
]


def __dir__() -> list[str]:
    """Completion offers the public names, and not the submodules."""
    return __all__
