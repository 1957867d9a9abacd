"""Reading questions, rated pairs, dictionaries and SemEval's ratings, from files or by name."""

from wordturn.datasets.dictionaries import Dictionary, DictionaryLike, load_dictionary
from wordturn.datasets.loading import DatasetsLike, load_dataset, load_semeval
from wordturn.datasets.several import load_datasets
from wordturn.datasets.similarity import Ratings, is_ratings, load_ratings

__all__ = [
    "DatasetsLike",
    "Dictionary",
    "DictionaryLike",
    "Ratings",
    "is_ratings",
    "load_dataset",
    "load_datasets",
    "load_dictionary",
    "load_ratings",
    "load_semeval",
]
