"""Reading questions, rated pairs, dictionaries and SemEval's ratings, from files or by name."""

from wordturn.datasets.dictionaries import Dictionary, DictionaryLike, load_dictionary
from wordturn.datasets.loading import DatasetLike, load_dataset, load_datasets, load_semeval
from wordturn.datasets.similarity import Ratings, RatingsLike, is_ratings, load_ratings

__all__ = [
    "DatasetLike",
    "Dictionary",
    "DictionaryLike",
    "Ratings",
    "RatingsLike",
    "is_ratings",
    "load_dataset",
    "load_datasets",
    "load_dictionary",
    "load_ratings",
    "load_semeval",
]
