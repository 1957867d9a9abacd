"""`semeval`: SemEval-2012 Task 2 (§5)."""

from collections.abc import Sequence
from typing import Unpack

from wordturn.datasets import load_semeval
from wordturn.datasets.catalogue import CATALOGUE
from wordturn.dialect import option
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal, label, percent, share, size
from wordturn.scoring import semeval as rating
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.raters import get_raters
from wordturn.scoring.semeval import SemEvalRow
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_vectors, sign
from wordturn.support.files import PathLike
from wordturn.support.wording import counted, some


@explicit
def semeval(
    vectors: VectorsLike,
    methods: MethodsLike = rating.METHODS,
    *,
    data: PathLike | None = None,
    split: str = "all",
    **options: Unpack[VocabularyOptions],
) -> Report[SemEvalRow]:
    """MaxDiff accuracy and Spearman's ρ on SemEval-2012 Task 2.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    methods : str or Method, or a list of them
        Methods that predict a vector, ``"direction"`` or ``"plane-angle"``.
    data : path, optional
        The folder of the official package, which is otherwise downloaded once.
    split : {"all", "test"}
        All 79 categories, or the 69 of the test set.

    Returns
    -------
    Report
        A row for each method's mean, then one for each category and method.

    Examples
    --------
    >>> print(semeval("glove-6b-50d", ["offset", "direction"]))  # doctest: +SKIP
    """
    raters = get_raters(methods, "SemEval")
    settings = resolve_options(options)
    relations = load_semeval(data, split)
    case = settings.protocol.case
    table = settings.vocabulary.for_pairs(settings.load(vectors), rating.words_of(relations))
    settings.vocabulary.warn_if_listed("semeval", table)
    coverage = rating.coverage(table, relations, case)
    coverage.check(table, settings.protocol)
    rows = rating.evaluate(table, relations, raters, case)
    mistyped = [entry for relation in relations for entry in relation.mistyped]
    signature = sign(
        vectors=describe_vectors(table), data=rating.describe(relations, split), **settings.signed
    )
    files = [*table.origin.files, *(file for r in relations for file in r.files)]
    layout = _layout(size(table), split, rows, mistyped, coverage)
    return Report(signature, files, rows, layout, unused_paradigms=mistyped)


def _layout(
    vectors: str,
    split: str,
    rows: Sequence[SemEvalRow],
    mistyped: Sequence[str],
    coverage: Coverage,
) -> Layout:
    means = [row for row in rows if row["category"] is None]
    by_code: dict[str, list[SemEvalRow]] = {}
    for row in rows[len(means) :]:
        by_code.setdefault(str(row["category"]), []).append(row)
    overall = Table(
        "SemEval-2012 Task 2: means over the categories",
        [label("method"), Column("pairs rated"), Column("MaxDiff"), Column("Spearman's ρ")],
        [
            [r["method"], share(r, whole="pairs"), percent(r["maxdiff"]), decimal(r["spearman"])]
            for r in means
        ],
        "A pair that cannot be rated gets its category's mean. The task's baselines on the test "
        "split: PMI 33.9% and 0.112; random 31.2% and 0.018.",
    )
    lines = []
    for code, own in by_code.items():
        # Where no pair is rated, the score comes from ties alone, so it is not shown.
        cells = [(r["maxdiff"], r["spearman"]) if r["covered"] else (None, None) for r in own]
        figures = [text for m, s in cells for text in (percent(m), decimal(s))]
        lines.append([code, share(own[0], whole="pairs"), *figures])
    columns = [Column(title, row["method"]) for row in means for title in ("MaxDiff", "ρ")]
    by_category = Table("By category", [label("code"), Column("rated"), *columns], lines, keys=2)
    entry = CATALOGUE["semeval"]
    data = f"{len(by_code)} categories (split: {split}). By {entry.credit}, {entry.licence}"
    notes = []
    if mistyped:
        notes.append(f"Example pairs that the data mistypes are not used: {some(mistyped)}.")
    facts = [("Vectors", vectors), ("Data", data)]
    if composed := max(row["composed"] for row in means):
        facts.append(("Composed", f"{counted(composed, 'rated pair')} with a composed word"))
    if coverage.composable > coverage.covered:
        facts.append(("Missing", f"{option('compose')} would cover {coverage.composable:,} pairs"))
    return Layout(facts, [by_category, overall], notes)
