"""Rating how well word pairs show a relation, and scoring the ratings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TypedDict

import numpy as np

from wordturn.casing import Case
from wordturn.datasets.semeval import RatedRelation, WordPair
from wordturn.dialect import task
from wordturn.errors import CoverageError
from wordturn.methods.base import PAPER
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.raters import Rater
from wordturn.search import NO_ROW
from wordturn.signature import describe_data
from wordturn.support.arrays import Floats, Ints, mean_or_none, unit
from wordturn.vectors import Vectors, find_rows, rows_if_composed

METHODS = (*PAPER, "direction", "plane-angle")


class SemEvalRow(TypedDict):
    category: str | None
    title: str | None
    method: str
    pairs: int
    covered: int
    composed: int
    """How many of the rated pairs have a composed word."""
    maxdiff: float
    spearman: float


def score_ratings(
    relation: RatedRelation, ratings: Mapping[WordPair, float]
) -> tuple[float, float]:
    """MaxDiff accuracy and Spearman's ρ, as the task's own scripts compute them."""
    from scipy.stats import spearmanr

    right = 0
    for question in relation.questions:
        for choose, votes in ((max, question.most), (min, question.least)):
            right += votes[choose(question.pairs, key=ratings.__getitem__)] == max(votes.values())
    gold = gold_ratings(relation)
    ours, theirs = [ratings[pair] for pair in gold], list(gold.values())
    varied = len(set(ours)) > 1 and len(set(theirs)) > 1
    rho = float(spearmanr(ours, theirs).statistic) if varied else 0.0
    return right / (2 * len(relation.questions)), rho


def gold_ratings(relation: RatedRelation) -> dict[WordPair, float]:
    """(times most − times least) / times shown, in percent to one decimal."""
    most: Counter[WordPair] = Counter()
    least: Counter[WordPair] = Counter()
    shown: Counter[WordPair] = Counter()
    for question in relation.questions:
        most += question.most
        least += question.least
        shown.update(dict.fromkeys(question.pairs, question.most.total()))
    # The order of operations is the official script's, as it decides how a half is rounded.
    return {p: round(100 * most[p] / n - 100 * least[p] / n, 1) for p, n in shown.items()}


def words_of(relations: Sequence[RatedRelation]) -> set[str]:
    return {word for r in relations for pair in (*r.paradigms, *r.pairs) for word in pair}


def evaluate(
    vectors: Vectors, relations: Sequence[RatedRelation], raters: Mapping[str, Rater], case: Case
) -> list[SemEvalRow]:
    """A row for each method's mean over the categories, then one for each category and method."""
    row_of = find_rows(vectors, words_of(relations), case)
    composed = {
        word for word, row in row_of.items() if vectors.words[row] in vectors.origin.composed
    }
    rows = [
        _category_row(relation, name, _rate(vectors, row_of, relation, rater), composed)
        for relation in relations
        for name, rater in raters.items()
    ]
    means = [_mean_row([row for row in rows if row["method"] == name]) for name in raters]
    if not any(row["covered"] for row in means):
        raise CoverageError(
            f"{vectors.name} can rate no pair of SemEval, so there is no score. The vectors of "
            f"the words are zero, or all alike. Check them with {task('info')}."
        )
    return means + rows


def coverage(vectors: Vectors, relations: Sequence[RatedRelation], case: Case) -> Coverage:
    """How many pairs have two known words, in a category that has a known paradigm."""
    words = words_of(relations)
    row_of = find_rows(vectors, words, case)
    now, if_composed = (
        sum(len(_usable(r.pairs, rows)) for r in relations if len(_usable(r.paradigms, rows)))
        for rows in (row_of, row_of | rows_if_composed(vectors, words, case))
    )
    used = (word for r in relations for pair in (*r.paradigms, *r.pairs) for word in pair)
    missing = [word for word, _ in Counter(used).most_common() if word not in row_of]
    total = sum(len(relation.pairs) for relation in relations)
    return Coverage("SemEval", "pair", now, total, if_composed, missing)


def describe(relations: Sequence[RatedRelation], split: str) -> str:
    """The data's part of a signature."""
    content = [(r.code, r.paradigms, list(gold_ratings(r).items())) for r in relations]
    return describe_data(f"semeval-{split}", content)


def _rate(
    vectors: Vectors, row_of: Mapping[str, int], relation: RatedRelation, rater: Rater
) -> Floats:
    """Each pair's mean score over the known paradigms; NaN where it has none."""

    paradigms, pairs = (_rows(listed, row_of) for listed in (relation.paradigms, relation.pairs))
    known, rated = _usable(relation.paradigms, row_of), _usable(relation.pairs, row_of)
    four = np.hstack(
        [np.tile(paradigms[known], (len(rated), 1)), pairs[rated].repeat(len(known), 0)]
    )
    scores = rater(*unit(vectors.matrix[four.T])).reshape(len(rated), len(known))
    ratings = np.full(len(pairs), np.nan)
    ratings[rated] = np.array([mean_or_none(line) for line in scores], np.float64)
    return ratings


def _rows(pairs: Sequence[WordPair], row_of: Mapping[str, int]) -> Ints:
    return np.array([[row_of.get(word, NO_ROW) for word in pair] for pair in pairs])


def _usable(pairs: Sequence[WordPair], row_of: Mapping[str, int]) -> Ints:
    """The places of the pairs that have two different known words."""
    rows = _rows(pairs, row_of)
    return np.flatnonzero((rows != NO_ROW).all(axis=1) & (rows[:, 0] != rows[:, 1]))


def _category_row(
    relation: RatedRelation, method: str, ratings: Floats, composed: set[str]
) -> SemEvalRow:
    filled = np.nan_to_num(ratings, nan=mean_or_none(ratings) or 0.0)
    # Rounding makes ratings tie that differ only by floating-point error.
    by_pair = dict(zip(relation.pairs, filled.round(12).tolist(), strict=True))
    maxdiff, spearman = score_ratings(relation, by_pair)
    rated = list(compress(relation.pairs, ~np.isnan(ratings)))
    return {
        "category": relation.code,
        "title": relation.title,
        "method": method,
        "pairs": len(ratings),
        "covered": len(rated),
        "composed": sum(not composed.isdisjoint(pair) for pair in rated),
        "maxdiff": maxdiff,
        "spearman": spearman,
    }


def _mean_row(rows: Sequence[SemEvalRow]) -> SemEvalRow:
    maxdiff, rho = np.mean([(row["maxdiff"], row["spearman"]) for row in rows], axis=0).tolist()
    return {
        "category": None,
        "title": None,
        "method": rows[0]["method"],
        "pairs": sum(row["pairs"] for row in rows),
        "covered": sum(row["covered"] for row in rows),
        "composed": sum(row["composed"] for row in rows),
        "maxdiff": maxdiff,
        "spearman": rho,
    }
