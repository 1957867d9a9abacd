"""`regularity`: how consistent each category's relation is, with no analogy test."""

from typing import Unpack

from wordturn.datasets import DatasetsLike
from wordturn.formats import VectorsLike
from wordturn.report.base import Report
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.regularity import measures
from wordturn.scoring.regularity.categories import RegularityRow, measure, paired_words
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.tasks.regularity import tables


@explicit
def regularity(
    vectors: VectorsLike, datasets: DatasetsLike = "google", **options: Unpack[VocabularyOptions]
) -> Report[RegularityRow]:
    """Measure how alike each category's pairs are (Fournier, Dunbar and Dupoux 2020).

    `ocs` is the mean cosine between two pairs' offsets. `pcs` is the chance that such a cosine is
    above one between pairs whose targets were shuffled: 0.5 means that the pairing does not matter.
    `plane_ocs` and `plane_pcs` are the same for the pairs' planes of rotation.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    datasets : name, path or Dataset, or a list of them

    Returns
    -------
    Report
        A row for each category. A measure that does not exist is None, and `note` says why.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> (row,) = regularity(toy, {"family": [("man", "woman", "king", "queen")]}).rows
    >>> row["ocs"], row["pcs"]
    (1.0, 1.0)
    """
    settings = resolve_options(options)
    rules, loaded = settings.protocol, settings.datasets(datasets)
    table = settings.vocabulary.for_pairs(settings.load(vectors), paired_words(loaded))
    settings.vocabulary.warn_if_listed("regularity", table)
    found = measure(table, loaded, rules)
    signature = sign(
        vectors=describe_vectors(table),
        data=describe_datasets(loaded),
        case=rules.case,
        shuffles=f"{measures.SHUFFLES}(seed={measures.SEED})",
    )
    files = [*table.origin.files, *(file for dataset in loaded for file in dataset.files)]
    return Report(signature, files, found.rows, tables.layout(table, loaded, *found))
