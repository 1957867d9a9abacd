"""What `compare` shows besides its leading table."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from wordturn.dialect import option
from wordturn.report import similarity as similarity
from wordturn.report import table as show
from wordturn.report.analogy.facts import Fact, shared_facts
from wordturn.report.analogy.tables import by_scope, undefined_notes, whole_rows
from wordturn.report.table import Column, Row, Table, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.pairwise import PairRow, tests_made
from wordturn.scoring.similarity.cosines import Cosines
from wordturn.scoring.suite import Measured, kind_of
from wordturn.support.wording import counted, listed
from wordturn.tasks.compare.rows import by_dataset, on_shared

INTERVALS = (
    "Intervals and p-values resample the word pairs of analogies and the words of similarity "
    "sets, since items that share one are alike."
)


def facts(
    evaluations: Sequence[Evaluation],
    sizes: Sequence[int],
    common: int | None,
    measured: Sequence[Sequence[Measured]],
) -> list[Fact]:
    vectors = [
        ("Vectors", f"{one.name}, {size:,} words × {one.dimensions}")
        for one, size in zip(evaluations, sizes, strict=True)
    ]
    if common:
        vectors.append(("In common", f"{counted(common, 'word')}, counting case variants once"))
    others = [_described(on_shared(rivals)[0]) for rivals in by_dataset(measured)]
    *questions, rules = shared_facts(evaluations[0], " by all")
    return [*vectors, *questions, *others, rules]


def _described(one: Measured) -> Fact:
    shared = f", {int(one.covered.sum()):,} covered by all"
    if isinstance(one, Cosines):
        return similarity.describe_set(one.data, shared)
    return "Choices", f"{one.data.name}: {counted(len(one.covered), 'question')}{shared}"


def caveats(
    evaluations: Sequence[Evaluation],
    rows: Sequence[Row],
    own: Sequence[Sequence[Lookup]],
    measured: Sequence[Sequence[Measured]],
) -> Iterator[str]:
    """What the scores leave out."""
    more, skipped = [], [(one.name, one.skipped_lines) for one in evaluations]
    for lookups in zip(*own, strict=True):
        data = lookups[0].dataset
        whole = [row for row in whole_rows(rows) if row["dataset"] == data.name]
        if lost := max(row["unanswerable"] for row in whole):
            exact = all(row["unanswerable"] == lost for row in whole)
            count = f"{'' if exact else 'up to '}{counted(lost, 'question')}"
            yield f"{data.name}: {count} cannot be won, because the answer is a barred input."
        now = np.all([one.covered for one in lookups], axis=0)
        could = np.all([one.all_of(one.composable) for one in lookups], axis=0)
        more.append((data.name, "question", int((could & ~now).sum())))
        skipped.append((data.name, data.skipped_lines))
    for rivals in by_dataset(measured):
        now = np.all([one.covered for one in rivals], axis=0)
        could = np.all([one.composable for one in rivals], axis=0)
        more.append((rivals[0].data.name, kind_of(rivals[0]).noun, int((could & ~now).sum())))
        skipped.append((rivals[0].data.name, rivals[0].data.skipped_lines))
        if isinstance(rivals[0], Cosines):
            yield from similarity.respelled_notes(on_shared(rivals))
            yield from similarity.undefined_notes(on_shared(rivals))
    yield from undefined_notes(rows)
    for text in filter(None, dict.fromkeys(one.respelled for one in evaluations)):
        yield f"With {listed([one.name for one in evaluations if one.respelled == text])}, {text}."
    yield from (
        f"{name}: {counted(lines, 'bad line')} skipped." for name, lines in skipped if lines
    )
    if added := [f"{counted(count, noun)} of {name}" for name, noun, count in more if count]:
        yield f"{option('compose')} would add {listed(added)}."


def analogy_tables(
    first: Evaluation, rows: Sequence[Row], pairs: Sequence[PairRow]
) -> Iterator[Table]:
    for dataset in first.plan.datasets:
        own = [row for row in rows if row["dataset"] == dataset.name]
        yield from _accuracy(dataset.name, whole_rows(own), first)
        for method in first.plan.methods:
            yield _leads(dataset.name, method.name, pairs)
            if len(dataset.categories) > 1:
                chosen = [
                    {**row, "method": row["vectors"]} for row in own if row["method"] == method.name
                ]
                title = f"{dataset.name}: top-1 of {method.name} by category"
                yield by_scope(title, chosen, [("top-1", "accuracy_at_1", show.percent)])


def measured_tables(rows: Sequence[Row], pairs: Sequence[PairRow]) -> Iterator[Table]:
    for (name, method), own in groupby(rows, itemgetter("dataset", "method")):
        if method:
            yield from (_choices(name, method, list(own)), _leads(name, method, pairs))
        else:
            yield similarity.correlations(name, list(own))
            tests = [row for row in pairs if row["dataset"] == name]
            yield similarity.differences(name, tests, tests_made(pairs), "all")


def _choices(name: str, method: str, rows: Sequence[Row]) -> Table:
    lines = [
        [
            row["vectors"],
            show.percent(row["own_covered"] / row["questions"]),
            show.percent(row["accuracy"]),
            show.interval(row, "accuracy"),
            show.percent(row["chance"]),
            f"{row['undecided']:,}",
        ]
        for row in rows
    ]
    titles = ["own coverage", "accuracy", "95% interval", "chance", "undecided"]
    title = f"{name}: {method}, on the {rows[0]['covered']:,} questions in common"
    return Table(title, [label("vectors"), *map(Column, titles)], lines)


def _accuracy(name: str, whole: Sequence[Row], first: Evaluation) -> Iterator[Table]:
    ks = first.plan.ks[1:]
    for method in dict.fromkeys(row["method"] for row in whole):
        own = [row for row in whole if row["method"] == method]
        titles = ["own coverage", "top-1", "95% interval", *(f"top-{k}" for k in ks), "MRR"]
        rows = [
            [
                row["vectors"],
                show.percent(row["own_covered"] / row["questions"]),
                show.percent(row["accuracy_at_1"]),
                show.interval(row, "accuracy_at_1"),
                *(show.percent(row[f"accuracy_at_{k}"]) for k in ks),
                show.decimal(row["mrr"]),
            ]
            for row in own
        ]
        title = f"{name}: {method}, on the {own[0]['covered']:,} questions in common"
        yield Table(title, [label("vectors"), *map(Column, titles)], rows)


def _leads(dataset: str, method: str, pairs: Sequence[PairRow]) -> Table:
    rows = [
        [
            row["vectors"],
            row["against"],
            show.points(row["difference"]),
            show.interval(row, "difference", 100, "+.1f"),
            show.p_value(row["p"]),
            show.p_value(row["p_holm"]),
        ]
        for row in pairs
        if (row["dataset"], row["group"], row["method"]) == (dataset, None, method)
    ]
    columns = [
        label("vectors"),
        label("over"),
        *map(Column, ["lead", "95% interval", "p", "Holm p"]),
    ]
    return Table(f"{dataset}: leads in top-1 of {method}, in points", columns, rows, keys=2)
