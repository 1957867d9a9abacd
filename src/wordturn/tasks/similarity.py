"""`similarity`: how well the cosines of word pairs follow people's ratings of them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from wordturn.casing import Case
from wordturn.datasets import Ratings, RatingsLike, load_ratings
from wordturn.errors import ArgumentError
from wordturn.protocol import Protocol, get_protocol
from wordturn.report import similarity as tables
from wordturn.report import table as show
from wordturn.report.base import Report
from wordturn.report.table import Layout
from wordturn.scoring.pairwise import PairRow, corrected, tests_made
from wordturn.scoring.similarity.cosines import Cosines, measure
from wordturn.scoring.similarity.scores import MEASURES, SimilarityRow, pair_rows, score_row
from wordturn.scoring.systems import SystemsLike, load_systems
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data, sign
from wordturn.support.wording import distinct_names

_INTERVALS = "Intervals and p-values resample words, since pairs that share one are alike."


def similarity(
    vectors: SystemsLike,
    datasets: RatingsLike | Iterable[RatingsLike] = "simlex999",
    *,
    protocol: str | Protocol = "standard",
    limit: int | None = None,
    case: Case | None = None,
    unknown_wrong: bool | None = None,
    compose: bool = False,
    skip_bad_lines: bool = False,
) -> "Similarity":
    """Correlate the cosines of word pairs with people's ratings of their similarity.

    Parameters
    ----------
    vectors : Vectors, path or model, or a list or mapping of them
        Anything that `load` takes. A mapping's keys name several sets of vectors.
    datasets : str, path or list of (word, word, rating), or a list of them
        `wordsim353`, `simlex999`, `men`, `rare-words`, `simverb`, or any table with two words and
        a rating in each row.
    protocol : str or Protocol
        How words are looked up. ``"gensim"`` gives the figures of `evaluate_word_pairs`.
    limit : int, optional
        Use only the first rows.
    case : {"fold", "exact", "upper", "ascii-upper"}, optional
        Another case rule than the protocol's.
    unknown_wrong : bool, optional
        Give a pair with an unknown word the cosine 0, instead of skipping it.
    compose : bool
        Build vectors for words that have no row.
    skip_bad_lines : bool
        Pass over the lines of a dataset that cannot be read, and count them.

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
    changes: dict[str, Any] = {"case": case, "unknown_wrong": unknown_wrong}
    rules = get_protocol(protocol, limit, **{k: v for k, v in changes.items() if v is not None})
    sets = load_sets(datasets, skip_bad_lines)
    systems = load_systems(vectors, rules.limit, skip_bad_lines)
    if not (sets and systems):
        raise ArgumentError("Give at least one set of vectors and one similarity set.")
    measured = [measure(system, sets, rules, compose) for system in systems]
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
            sign(vectors=identities, data=describe_sets(sets), rules=protocol),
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


def load_sets(given: RatingsLike | Iterable[RatingsLike], skip_bad_lines: bool) -> list[Ratings]:
    """Each distinct similarity set once, under names that differ."""
    several = isinstance(given, Iterable) and not isinstance(given, str | os.PathLike)
    listed: list[Any] = list(given) if several else [given]  # type: ignore[arg-type]
    if listed and _is_rated_pair(listed[0]):
        listed = [listed]
    loaded = [load_ratings(source, skip_bad_lines=skip_bad_lines) for source in listed]
    sets = list({describe_sets([data]): data for data in loaded}.values())
    names = distinct_names([data.name for data in sets])
    return [replace(data, name=name) for data, name in zip(sets, names, strict=True)]


def describe_sets(sets: Iterable[Ratings]) -> str:
    return "+".join(describe_data(data.name, (data.pairs, data.ratings.tolist())) for data in sets)


def _is_rated_pair(value: object) -> bool:
    return isinstance(value, list | tuple) and bool(value) and isinstance(value[0], str)


def _of(data: Ratings, rows: Sequence[show.Row]) -> list[show.Row]:
    return [row for row in rows if row["dataset"] == data.name]
