"""`similarity`: how well the cosines of word pairs follow people's ratings of them."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from wordturn.datasets import Ratings
from wordturn.datasets.several import RatingSetsLike, describe_ratings, load_rating_sets
from wordturn.errors import ArgumentError
from wordturn.protocol import Protocol
from wordturn.report import similarity as tables
from wordturn.report import table as show
from wordturn.report.base import Report
from wordturn.report.table import Layout
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import ProtocolOptions
from wordturn.scoring.pairwise import PairRow, corrected, tests_made
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.similarity.cosines import Cosines, measure
from wordturn.scoring.similarity.scores import MEASURES, SimilarityRow, pair_rows, score_row
from wordturn.scoring.systems import SystemsLike, load_systems
from wordturn.search import single_threaded_blas
from wordturn.signature import sign

_INTERVALS = "Intervals and p-values resample words, since pairs that share one are alike."


@partial(explicit, hint=" For the cosine of two words, use vectors.similarity('cat', 'dog').")
def similarity(
    vectors: SystemsLike, datasets: RatingSetsLike = "simlex999", **options: Unpack[ProtocolOptions]
) -> "Similarity":
    """Correlate the cosines of word pairs with people's ratings of their similarity.

    ``protocol="gensim"`` gives the figures of gensim's `evaluate_word_pairs`.

    Parameters
    ----------
    vectors : Vectors, path or model, or a list or mapping of them
        Anything that `load` takes. A mapping's keys name several sets of vectors.
    datasets : str, path or list of (word, word, rating), or a list of them
        `wordsim353`, `simlex999`, `men`, `rare-words`, `simverb`, or any table with two words and
        a rating in each row.

    Returns
    -------
    Similarity
        A `Report` with a row for each dataset and set of vectors, on the pairs that those vectors
        cover. Its `pairwise` compares every two sets on the pairs that both cover.

    Examples
    --------
    >>> toy = {"cat": [1, 0], "tiger": [3, 1], "dog": [1, 1], "car": [0, 1]}
    >>> ratings = [("cat", "tiger", 8), ("cat", "dog", 6), ("cat", "car", 1), ("cat", "yak", 4)]
    >>> row = similarity(toy, ratings).rows[0]
    >>> row["covered"], round(row["spearman"], 3)
    (3, 1.0)
    """
    settings = resolve_options(options)
    rules, sets = settings.protocol, load_rating_sets(datasets, settings.loading.skip_bad_lines)
    systems = load_systems(vectors, settings.loading)
    if not (sets and systems):
        raise ArgumentError("Give at least one set of vectors and one similarity set.")
    settings.vocabulary.warn_if_listed("similarity", *systems)
    measured = [measure(system, sets, rules, settings.vocabulary) for system in systems]
    facts = [("Vectors", show.size(system)) for system in systems]
    with single_threaded_blas():
        return Similarity(list(zip(*measured, strict=True)), rules, facts)


class Similarity(Report[SimilarityRow]):
    """What `similarity` returns: a `Report` with the tests between sets of vectors."""

    def __init__(
        self,
        by_set: Sequence[Sequence[Cosines]],
        protocol: Protocol,
        facts: Sequence[tuple[str, str]],
    ) -> None:
        measured = [one for rivals in by_set for one in rivals]
        sets = [rivals[0].data for rivals in by_set]
        rows = [score_row(one, rivals[0], protocol) for rivals in by_set for one in rivals]
        families = {
            name: corrected([row for rivals in by_set for row in pair_rows(rivals, name, protocol)])
            for name in MEASURES
        }
        shown, tested = [], families["spearman"]
        for data in sets:
            shown.append(tables.correlations(data.name, _of(data, rows)))
            if pairs := _of(data, tested):
                shown.append(tables.differences(data.name, pairs, tests_made(tested), "both"))
        facts = [*facts, *map(tables.describe_set, sets)]
        facts.append(("Protocol", tables.describe_rules(protocol)))
        identities = "+".join(one.identity for one in by_set[0])
        super().__init__(
            sign(vectors=identities, data=describe_ratings(sets), rules=protocol),
            [file for one in measured for file in one.files],
            rows,
            Layout(facts, shown, [*tables.notes(measured), _INTERVALS]),
            pairwise=[row for family in families.values() for row in family],
            missing_words=[
                {"vectors": one.vectors, "dataset": one.data.name, "word": word, "pairs": count}
                for one in measured
                for word, count in one.missing.items()
            ],
        )

    @property
    def pairwise(self) -> list[PairRow]:
        """The difference between every two sets of vectors, with Holm's p-value."""
        return list(self._extra()["pairwise"])


def _of(data: Ratings, rows: Sequence[show.Row]) -> list[show.Row]:
    return [row for row in rows if row["dataset"] == data.name]
