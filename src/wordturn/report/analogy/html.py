"""The page of `evaluate` and `compare`: its bars, tables by category, curves and questions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from wordturn.methods.base import CONTROLS
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.report import table as show
from wordturn.report.analogy.conclusion import winning_control
from wordturn.report.analogy.facts import MEANINGS, example
from wordturn.report.analogy.listing import pair_words
from wordturn.report.analogy.pictures import PairSample, pictures_of
from wordturn.report.base import Report
from wordturn.report.document import Shaded, page
from wordturn.report.line_chart import Chart, Panel, Style, for_page
from wordturn.report.markup import script_of
from wordturn.report.table import ABSENT, Column, Layout, Row, Table, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.mistakes import KINDS, NEIGHBOURS, NO_ERROR
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import NO_ROW
from wordturn.support.arrays import Bools

_OUTCOMES = {
    "right": "",
    "variant": "a word of the question, or another spelling of one",
    "neighbour": f"one of the {NEIGHBOURS} words nearest to c",
    "another answer": "right for another question of the category",
    "other": "",
    "not covered": "a word is missing, which counts as wrong here",
}
"""The name and meaning of a right answer, of each of `KINDS`, and of a question not answered."""
_NOT_COVERED = len(_OUTCOMES) - 1
_BARS_NOTE = (
    "A full bar is 100%, and a micro average weighs every question alike. Click a heading to "
    "sort, and a category or a figure to see its wrong answers."
)
_SHADES_NOTE = (
    "Blue is better and orange worse. A * means that the 95% interval excludes zero. Among many "
    "cells, a few will have one by chance."
)
_MOST_WIDE_BARS = 2
_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_BINS = 20
"""Of cosines from −1 to 1."""
_FEWEST_IN_A_BIN = 10


class Contender(NamedTuple):
    """One method with one set of vectors, on one dataset. It gets a bar, a column and a line."""

    name: str
    evaluation: Evaluation
    run: Run
    style: Style
    rows: Sequence[Row]
    """The whole dataset's, then those of its groups and categories."""

    @property
    def is_control(self) -> bool:
        return self.run.method.kind in CONTROLS

    @property
    def sheet(self) -> str:
        """The name of the list of questions that it was asked."""
        lookup = self.run.lookup
        return lookup.dataset.name + (", one question for each pair" if lookup.per_pair else "")


class Section(NamedTuple):
    """Everything that the page says about one dataset of analogies."""

    name: str
    bars: list[tuple[Contender, list[int]]]
    """Each contender, and its count of each outcome."""
    categories: list[Table]
    curves: list[Chart]
    controls: Table | None


def build(
    report: Report[Any],
    evaluations: Sequence[Evaluation],
    rows: Sequence[Row],
    layout: Layout,
    missing: Sequence[Row],
    samples: Sequence[Sequence[PairSample]],
) -> str:
    """The layout's last note is on its tables. In a comparison, its first table is the leading."""
    first = evaluations[0]
    plan = first.plan
    by_dataset = [list(_contenders(evaluations, dataset, rows)) for dataset in plan.datasets]
    leading = None
    sample_question = ""
    if by_dataset:
        sample_question = example(first.runs_on(plan.datasets[0]), first.words)
    if len(evaluations) > 1:
        leading, *others = layout.tables
        answer = [*layout.answer, *_winning_controls(by_dataset)]
        layout = replace(layout, answer=answer, tables=others)
        sample_question = sample_question and f"With {first.name}: {sample_question}"
    lacking: dict[tuple[str, str], list[Row]] = {}
    for word in missing:
        lacking.setdefault((word["vectors"], word["dataset"]), []).append(word)
    data = {
        "sheets": [_sheet(alike) for own in by_dataset for alike in _by_sheet(own)],
        "pictures": [
            picture
            for evaluation, own in zip(evaluations, samples, strict=False)
            for picture in pictures_of(evaluation.name, own)
        ],
        "outcomes": list(_OUTCOMES),
    }
    return page(
        report,
        "Analogy report",
        ", ".join(one.name for one in evaluations),
        layout,
        template=("report.html", __package__),
        leading=leading,
        example=sample_question,
        protocol=plan.protocol,
        sections=[_section(own) for own in by_dataset],
        meanings=MEANINGS,
        outcomes=list(_OUTCOMES.items()),
        lacking=lacking,
        data=data,
        script=script_of(__package__),
    )


def _contenders(
    evaluations: Sequence[Evaluation], dataset: Dataset, rows: Sequence[Row]
) -> Iterator[Contender]:
    """Colours tell methods apart; in a comparison they tell vectors apart, and dashes methods."""
    for place, runs in enumerate(zip(*(one.runs_on(dataset) for one in evaluations), strict=True)):
        for hue, (evaluation, run) in enumerate(zip(evaluations, runs, strict=True)):
            method, vectors = run.method.name, evaluation.name
            own = [
                row
                for row in rows
                if (row["dataset"], row["method"]) == (dataset.name, method)
                and row.get("vectors", vectors) == vectors
            ]
            if len(evaluations) == 1:
                yield Contender(method, evaluation, run, Style(place, place), own)
            else:
                yield Contender(f"{vectors} · {method}", evaluation, run, Style(hue, place), own)


def _by_sheet(contenders: Sequence[Contender]) -> list[list[Contender]]:
    sheets = dict.fromkeys(one.sheet for one in contenders)
    return [[one for one in contenders if one.sheet == sheet] for sheet in sheets]


def _winning_controls(by_dataset: Sequence[Sequence[Contender]]) -> Iterator[str]:
    for contenders in by_dataset:
        first = contenders[0]
        for name in dict.fromkeys(one.evaluation.name for one in contenders):
            whole = [one.rows[0] for one in contenders if one.evaluation.name == name]
            if said := winning_control(whole, first.evaluation.plan):
                yield f"{name} on {first.run.lookup.dataset.name}. {said}"


def _section(contenders: Sequence[Contender]) -> Section:
    name = contenders[0].run.lookup.dataset.name
    protocol = contenders[0].evaluation.plan.protocol
    return Section(
        name,
        [(one, _outcome_counts(one)) for one in contenders],
        [table for alike in _by_sheet(contenders) for table in _category_tables(alike)],
        [
            _accuracy_against_k(contenders, protocol),
            _accuracy_against_similarity(contenders, protocol),
        ],
        _controls(name, contenders) if any(one.is_control for one in contenders) else None,
    )


def _outcome_counts(contender: Contender) -> list[int]:
    """Of each of `_OUTCOMES`, among the questions that top-1 is a share of."""
    row = contender.rows[0]
    unknown_wrong = contender.evaluation.plan.protocol.unknown_wrong
    not_covered = row["questions"] - row["covered"] if unknown_wrong else 0
    return [row["correct_at_1"], *(row[f"errors_{kind}"] for kind in KINDS), not_covered]


def _controls(name: str, contenders: Sequence[Contender]) -> Table:
    rows = [
        [
            one.name + (" (control)" if one.is_control else ""),
            show.decimal(one.rows[0]["mean_similarity"]),
            show.percent(one.rows[0]["accuracy_at_1"]),
            show.interval(one.rows[0], "accuracy_at_1"),
            show.percent(one.rows[0]["input_win_rate"]),
        ]
        for one in contenders
    ]
    titles = ["cosine with d", "top-1", "95% interval", "input first"]
    return Table(f"{name}: methods beside controls", [label("method"), *map(Column, titles)], rows)


# The tables by category. Their cells are shaded, and lead to the questions behind them.


def _category_tables(contenders: Sequence[Contender]) -> Iterator[Table]:
    """Top-1, and then each difference that there is something to measure from."""
    first = contenders[0]
    title = f"{first.sheet}: top-1 by category"
    yield _category_table(title, contenders, "accuracy_at_1", show.percent)
    baseline = first.evaluation.plan.baseline_for(first.run.method).name
    others = [one for one in contenders if one.run.method.name != baseline]
    differences = [
        ("accuracy_at_1_difference", "top-1", first.evaluation.name, contenders),
        ("accuracy_gain", "top-1", baseline, others),
        ("mean_gain", "cosine with the right word", baseline, others),
    ]
    for key, score, against, among in differences:
        if chosen := [one for one in among if one.rows[0].get(key) is not None]:
            title = f"{first.sheet}: {score} minus that of {against}"
            if score == "top-1":
                yield _category_table(f"{title}, in points", chosen, key, show.points)
            else:
                yield _category_table(title, chosen, key, show.signed)


def _category_table(
    title: str, contenders: Sequence[Contender], key: str, write: Callable[[float | None], str]
) -> Table:
    is_rate = key == "accuracy_at_1"
    has_interval = is_rate and len(contenders) == 1
    largest = max(abs(row[key] or 0) for one in contenders for row in one.rows) or 1
    bar = "bar wide" if len(contenders) <= _MOST_WIDE_BARS else "bar"

    def figure(contender: Contender, row: Row) -> str:
        value, link = row[key], _wrong_answers(contender, row)
        if value is None:
            return ABSENT
        if is_rate:
            return Shaded(write(value), bar, value, link)
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        kind = "better" if value > 0 else "worse"
        if low is not None and (low > 0 or high < 0):
            kind += " clear"
        return Shaded(write(value), kind, abs(value) / largest, link)

    lines = []
    scopes = list(zip(*(one.rows for one in contenders), strict=True))
    for rows in sorted(scopes, key=lambda own: (own[0]["category"] is None, "group" not in own[0])):
        row = rows[0]
        link = _wrong_answers(contenders[0], row)
        if row["category"] is None:
            name = Shaded(f"{row.get('group', 'all')} (micro)", "total", 0, link)
        else:
            name = Shaded(row["category"], "", 0, link)
        lines.append([name, _covered(rows), *map(figure, contenders, rows)])
        if has_interval:
            lines[-1].append(show.interval(row, key))
    columns = [label("category"), Column("covered"), *map(_column, contenders)]
    if has_interval:
        columns.append(Column("95% interval"))
    return Table(title, columns, lines, _BARS_NOTE if is_rate else _SHADES_NOTE, keys=2)


def _covered(rows: Sequence[Row]) -> str:
    """Vectors that are each scored from their own vocabulary may cover different numbers."""
    counts = [row["covered"] for row in rows]
    if min(counts) == max(counts):
        return show.share(rows[0])
    return f"{min(counts)} to {max(counts)}/{rows[0]['questions']}"


def _column(contender: Contender) -> Column:
    method = contender.run.method.name
    return Column(method) if contender.name == method else Column(contender.evaluation.name, method)


def _wrong_answers(contender: Contender, row: Row) -> str:
    """The address that lists them. A group of categories has none."""
    if "group" in row or not row["covered"]:
        return ""
    category = {} if row["category"] is None else {"category": row["category"]}
    filters = {"dataset": contender.sheet, **category, "wrong": contender.name}
    return f"#{urlencode(filters, errors='replace')}"


# The curves.


def _accuracy_against_k(contenders: Sequence[Contender], protocol: Protocol) -> Chart:
    # Where top-1 has a rule of its own it can exceed top-2, and is no part of the curve.
    ks = _KS if protocol.bar_top1 is None else _KS[1:]
    lines: dict[str, list[Row]] = {}
    for one in contenders:
        asked = sum(_outcome_counts(one))
        lines[one.name] = [{"accuracy": one.run.scores.right_at(k).sum() / asked} for k in ks]
    title = "How often the right word is among the best k"
    panel = Panel(title, [str(k) for k in ks], lines, "accuracy", span=(0, 1))
    note = "" if 1 in ks else "Top-1 is left out, since this protocol bars other inputs for it."
    return _chart(panel, "k", contenders, note)


def _accuracy_against_similarity(contenders: Sequence[Contender], protocol: Protocol) -> Chart:
    """Top-1 in bins of cos(c, d) that are 0.1 wide and not too sparse."""
    rates = np.full((len(contenders), _BINS), np.nan)
    for own, one in zip(rates, contenders, strict=True):
        similarity = one.run.lookup.pair_similarity[one.run.lookup.covered_questions[:, 1]]
        known = np.isfinite(similarity)
        bins = np.clip((similarity[known] + 1) * _BINS / 2, 0, _BINS - 1).astype(int)
        counts = np.bincount(bins, minlength=_BINS)
        right = np.bincount(bins, one.run.scores.right[known], _BINS)
        used = counts >= np.clip(counts.max(), 1, _FEWEST_IN_A_BIN)
        own[used] = right[used] / counts[used]
    # The axis starts at a cosine of 0, or lower if a line does.
    first = np.flatnonzero(np.isfinite(rates).any(axis=0)).min(initial=_BINS // 2)
    middles = [f"{(2 * number + 1) / _BINS - 1:.2f}" for number in range(first, _BINS)]
    lines = {
        one.name: [{"accuracy_at_1": rate} for rate in own[first:]]
        for one, own in zip(contenders, rates, strict=True)
    }
    panel = Panel("Top-1, by how near d already lies to c", middles, lines, span=(0, 1))
    note = "Only a covered question has a cosine, so the others are left out here."
    return _chart(panel, "cosine of c and d", contenders, note if protocol.unknown_wrong else "")


def _chart(panel: Panel, x_label: str, contenders: Sequence[Contender], note: str) -> Chart:
    (chart,) = for_page([panel], x_label, {one.name: one.style for one in contenders})
    return chart._replace(note=note)


# The data behind the table of questions.


def _sheet(contenders: Sequence[Contender]) -> dict[str, Any]:
    """The questions that any of them covers, as columns of small integers, light even for BATS."""
    lookup = contenders[0].run.lookup
    listed = np.any([one.run.lookup.covered for one in contenders], axis=0)
    return {
        "name": contenders[0].sheet,
        "dataset": lookup.dataset.name,
        "categories": lookup.dataset.categories,
        "pairs": pair_words(lookup),
        "category": lookup.category_of[listed].tolist(),
        "example": lookup.questions[listed, 0].tolist(),
        "asked": lookup.questions[listed, 1].tolist(),
        "contenders": [_answers(one, one.run.lookup.covered[listed]) for one in contenders],
    }


def _answers(contender: Contender, covered: Bools) -> dict[str, Any]:
    """`covered` says which of a sheet's questions this contender answered."""
    run, words = contender.run, contender.evaluation.words

    def column(values: Any, otherwise: int) -> Any:
        filled = np.full(len(covered), otherwise)
        filled[covered] = values
        return filled

    rows, predictions = np.unique(column(run.scores.prediction, NO_ROW), return_inverse=True)
    ranks = np.where(np.isfinite(run.scores.rank), run.scores.rank, 0)
    return {
        "name": contender.name,
        "vectors": contender.evaluation.name,
        "words": ["" if row == NO_ROW else words[row] for row in rows],
        "prediction": predictions.tolist(),
        "rank": column(ranks, 0).tolist(),
        # A digit for each question, which is a place in `_OUTCOMES`.
        "outcome": "".join(column(run.errors.kind - NO_ERROR, _NOT_COVERED).astype(str)),
        "unanswerable": np.flatnonzero(column(run.scores.unanswerable, 0)).tolist(),
    }
