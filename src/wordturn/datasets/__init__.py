"""Reading questions, dictionaries and SemEval's ratings, from files or by name."""

from wordturn.datasets.loading import DatasetLike, load_dataset, load_datasets, load_semeval

__all__ = ["DatasetLike", "load_dataset", "load_datasets", "load_semeval"]
