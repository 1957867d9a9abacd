"""`similarity`: how well the cosines of word pairs follow people's ratings of them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Unpack

from wordturn.datasets.several import RatingSetsLike, describe_ratings, load_rating_sets
from wordturn.errors import ArgumentError
from wordturn.report import similarity as tables
from wordturn.report.base import Report
from wordturn.report.table import Layout, Row, Table, size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import ProtocolOptions
from wordturn.scoring.scoreboard import (
    Contest,
    ItemScores,
    PairedTestRow,
    Scoreboard,
    difference_keys,
    paired_test_rows,
    rank_every_two,
    tests_made,
)
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.similarity import CORRELATIONS
from wordturn.scoring.suite import Scored, score, suite_of_pairs
from wordturn.scoring.systems import SystemsLike, describe_identical, load_systems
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
    sets = load_rating_sets(datasets, settings.loading.skip_bad_lines)
    systems = load_systems(vectors, settings.loading)
    if not (sets and systems):
        raise ArgumentError("Give at least one set of vectors and one similarity set.")
    settings.vocabulary.warn_if_listed("similarity", *systems)
    suite = suite_of_pairs(settings, rating_sets=sets)
    facts = [("Vectors", size(system)) for system in systems]
    return Similarity([score(system, suite) for system in systems], facts)


class Similarity(Report[Row]):
    """What `similarity` returns: a `Report` with the tests between sets of vectors."""

    def __init__(self, systems: Sequence[Scored], facts: Sequence[tuple[str, str]]) -> None:
        first = systems[0]
        sets = [one.data for one in first.cosines]
        measured = [system.cosines[place] for place in range(len(sets)) for system in systems]
        with single_threaded_blas():
            rows = [row for place in range(len(sets)) for row in _rows(systems, place)]
        # Spearman's tests are one family, and Pearson's another.
        boards = {measure: _scoreboard(systems, measure) for measure in CORRELATIONS}
        facts = [*facts, *map(tables.describe_set, sets)]
        facts.append(("Protocol", tables.describe_rules(first.protocol)))
        notes = [*tables.notes(measured), _INTERVALS]
        answer = [*describe_identical(systems), tables.answer(boards["spearman"])]
        identities = "+".join(system.cosines[0].identity for system in systems)
        super().__init__(
            sign(vectors=identities, data=describe_ratings(sets), rules=first.protocol),
            [file for system in systems for file in system.files],
            rows,
            Layout(facts, list(_tables(rows, boards["spearman"])), notes, answer),
            pairwise=[row for board in boards.values() for row in paired_test_rows(board)],
            missing_words=[
                {"vectors": one.vectors, "dataset": one.data.name, "word": word, "pairs": count}
                for one in measured
                for word, count in one.missing.items()
            ],
        )

    @property
    def pairwise(self) -> list[PairedTestRow]:
        """The difference between every two sets of vectors, with Holm's p-value."""
        return list(self._extra()["pairwise"])


def _tables(rows: Sequence[Row], board: Scoreboard[str]) -> Iterator[Table]:
    if len(rows) == len(board):  # There is one set of vectors.
        yield tables.correlations("Word similarity", rows, "dataset")
        return
    for contest, standing in board.items():
        own = [row for row in rows if row["dataset"] == contest.dataset]
        yield tables.correlations(contest.dataset, own)
        yield tables.differences(contest.dataset, standing, tests_made(board.values()))


def _items(systems: Sequence[Scored], contest: Contest) -> dict[str, ItemScores]:
    return {system.name: system.item_scores(contest) for system in systems}


def _scoreboard(systems: Sequence[Scored], measure: str) -> Scoreboard[str]:
    contests = [Contest(one.data.name, None, None, measure) for one in systems[0].cosines]
    return rank_every_two({contest: _items(systems, contest) for contest in contests})


def _rows(systems: Sequence[Scored], place: int) -> Iterator[Row]:
    """Each set of vectors on one similarity set, with its differences from the first."""
    first = systems[0].cosines[place]
    for system in systems:
        one = system.cosines[place]
        row = {"vectors": system.name, **one.row(system.protocol)}
        row["shared"] = None if one is first else int((one.covered & first.covered).sum())
        for measure in CORRELATIONS:
            items = _items(systems, Contest(one.data.name, None, None, measure))
            row |= difference_keys(measure, items, system.name)
        yield row
