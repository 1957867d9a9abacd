"""What `compare` shows around its leading table."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordturn.dialect import for_caller, option
from wordturn.report import similarity
from wordturn.report import table as show
from wordturn.report.analogy.facts import Fact, shared_facts
from wordturn.report.analogy.tables import by_scope, undefined_notes, whole_rows
from wordturn.report.scoreboard import conclusion, leads_table, wholes
from wordturn.report.table import Column, Layout, Row, Table, details_add, label
from wordturn.scoring.scoreboard import TOP_1, Contest, tests_made
from wordturn.scoring.similarity import Cosines
from wordturn.scoring.suite import Measured, by_dataset
from wordturn.scoring.systems import describe_identical
from wordturn.support.wording import counted, listed
from wordturn.tasks.compare.leading_table import leading_table
from wordturn.tasks.compare.lineup import Lineup

_INTERVALS = (
    "Intervals and p-values resample the word pairs of analogies and the words of similarity "
    "sets, since items that share one are alike."
)


def first_screen(lineup: Lineup) -> Layout:
    notes = [*_caveats(lineup), details_add("intervals, categories and every test")]
    return Layout((), [leading_table(lineup)], notes, _answer(lineup))


def layout(lineup: Lineup) -> Layout:
    tables = [leading_table(lineup)]
    for contest in wholes(lineup.board):
        tables += _details(lineup, contest)
    return Layout(_facts(lineup), tables, [*_caveats(lineup), _INTERVALS], _answer(lineup))


def identical(lineup: Lineup) -> list[str]:
    scope = " for the words that were scored" if _were_cut(lineup) else ""
    return describe_identical(lineup.scored, scope)


def _were_cut(lineup: Lineup) -> bool:
    return any(len(rival.scored.evaluation.words) < rival.words for rival in lineup.rivals)


def _answer(lineup: Lineup) -> list[str]:
    return [" ".join([*identical(lineup), conclusion(lineup.board)])]


def _facts(lineup: Lineup) -> list[Fact]:
    facts = []
    for rival in lineup.rivals:
        evaluation = rival.scored.evaluation
        facts.append(
            ("Vectors", f"{evaluation.name}, {rival.words:,} words × {evaluation.dimensions}")
        )
    if lineup.common_words:
        common = counted(lineup.common_words, "word")
        facts.append(("In common", f"{common}, counting case variants once"))
    by_whom = " by all" if lineup.shared else f" by {lineup.first.name}"
    *questions, rules = shared_facts(lineup.first.evaluation, by_whom)
    if not (lineup.shared or lineup.plan.protocol.unknown_wrong):
        rules = rules[0], f"{rules[1]}, unless {lineup.first.name} covers them"
    others = [_describe(one, by_whom) for (one,) in by_dataset([lineup.first.measured])]
    return [*facts, *questions, *others, rules]


def _describe(one: Measured, by_whom: str) -> Fact:
    covered = f", {int(one.covered.sum()):,} covered{by_whom}"
    if isinstance(one, Cosines):
        return similarity.describe_set(one.data, covered)
    return "Choices", f"{one.data.name}: {counted(len(one.covered), 'question')}{covered}"


def _caveats(lineup: Lineup) -> Iterator[str]:
    """What the scores leave out."""
    rows = whole_rows(lineup.analogy_rows)
    evaluations = [one.evaluation for one in lineup.scored]
    for data in lineup.plan.datasets:
        counts = {row["unanswerable"] for row in rows if row["dataset"] == data.name}
        if most := max(counts):
            count = counted(most, "question")
            if len(counts) > 1:
                count = f"up to {count}"
            yield f"{data.name}: {count} cannot be won, because the answer is a barred input."
    for cosines in zip(*(one.cosines for one in lineup.scored), strict=True):
        yield from similarity.undefined_notes(cosines)
    yield from undefined_notes(rows)
    yield from _respelled(lineup)
    others = [one.data for (one,) in by_dataset([lineup.first.measured])]
    for source in [*evaluations, *lineup.plan.datasets, *others]:
        if source.skipped_lines:
            yield f"{source.name}: {counted(source.skipped_lines, 'bad line')} skipped."
    if lineup.common_words and _were_cut(lineup) and not lineup.plan.vocabulary.within:
        own = for_caller(command="--own-candidates", python="common_candidates=False")
        yield f"Only shared words could be answers. {own} lets each use its whole vocabulary."
    if added := list(_added_by_composing(lineup)):
        yield f"{option('compose')} would add {listed(added)}."


def _respelled(lineup: Lineup) -> Iterator[str]:
    evaluations = [one.evaluation for one in lineup.scored]
    for text in filter(None, dict.fromkeys(one.respelled for one in evaluations)):
        yield f"With {listed([one.name for one in evaluations if one.respelled == text])}, {text}."
    yield from similarity.respelled_notes([one for rival in lineup.scored for one in rival.cosines])


def _added_by_composing(lineup: Lineup) -> Iterator[str]:
    for lookups in zip(*(rival.own_lookups for rival in lineup.rivals), strict=True):
        now = np.all([one.covered for one in lookups], axis=0)
        could = np.all([one.all_of(one.composable) for one in lookups], axis=0)
        if count := int((could & ~now).sum()):
            yield f"{counted(count, 'question')} of {lookups[0].dataset.name}"
    for measured in by_dataset(rival.own_measured for rival in lineup.rivals):
        now = np.all([one.covered for one in measured], axis=0)
        could = np.all([one.composable for one in measured], axis=0)
        if count := int((could & ~now).sum()):
            yield f"{counted(count, measured[0].noun)} of {measured[0].data.name}"


def _details(lineup: Lineup, contest: Contest) -> Iterator[Table]:
    """Every rival's figures for one dataset and method, and the tests between them."""
    dataset, method = contest.dataset, contest.method
    standing = lineup.board[contest]
    rows = [
        row
        for row in [*lineup.analogy_rows, *lineup.measured_rows]
        if (row["dataset"], row["method"]) == (dataset, method)
    ]
    if method is None:
        yield similarity.correlations(dataset, rows)
        yield similarity.differences(dataset, standing, tests_made(lineup.board.values()))
        return
    if lineup.shared:
        scope = f"on the {rows[0]['covered']:,} questions in common"
    else:
        scope = "each as it scores alone"
    title = f"{dataset}: {method}, {scope}"
    if contest.measure == TOP_1:
        yield _accuracy(title, whole_rows(rows), lineup.plan.ks)
    else:
        yield _choices(title, rows)
    yield leads_table(f"{dataset}: leads in top-1 of {method}, in points", "vectors", standing)
    if len({row["category"] for row in rows} - {None}) > 1:
        by_vectors = [{**row, "method": row["vectors"]} for row in rows]
        title = f"{dataset}: top-1 of {method} by category"
        if not lineup.shared:
            title += f", {scope}"
        yield by_scope(title, by_vectors, [("top-1", TOP_1, show.percent)])


def _choices(title: str, rows: Sequence[Row]) -> Table:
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
    return Table(title, [label("vectors"), *map(Column, titles)], lines)


def _accuracy(title: str, rows: Sequence[Row], ks: Sequence[int]) -> Table:
    lines = [
        [
            row["vectors"],
            show.percent(row["own_covered"] / row["questions"]),
            show.percent(row[TOP_1]),
            show.interval(row, TOP_1),
            *(show.percent(row[f"accuracy_at_{k}"]) for k in ks[1:]),
            show.decimal(row["mrr"]),
        ]
        for row in rows
    ]
    titles = ["own coverage", "top-1", "95% interval", *(f"top-{k}" for k in ks[1:]), "MRR"]
    return Table(title, [label("vectors"), *map(Column, titles)], lines)
