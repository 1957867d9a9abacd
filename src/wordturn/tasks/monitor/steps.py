"""A monitor's steps side by side.

Every step is scored on the items that any step covers, and one with a word that it lacks is a
miss. Otherwise a model would look best while its vocabulary was small and its questions easy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wordturn.report import line_chart
from wordturn.report.scoreboard import heading, series_panels, times_100
from wordturn.report.table import Column, Layout, Row, Table, interval
from wordturn.scoring.scoreboard import (
    Contest,
    ItemScores,
    Scoreboard,
    on_items_of_any,
    rank_against_best,
    tests_made,
)
from wordturn.support.wording import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One call of a monitor. Two calls can have the same step."""

    step: float
    metrics: Mapping[str, float]
    rows: Sequence[Row]
    """The metrics again, with their intervals."""
    items: Mapping[Contest, ItemScores]
    """For each leading score, and for the primary metric."""


class Primary(NamedTuple):
    """The metric that picks the best step."""

    name: str
    contest: Contest

    def rivals(self, snapshots: Sequence[Snapshot]) -> dict[Snapshot, ItemScores]:
        """The steps at which the metric is defined."""
        defined = [one for one in snapshots if self.name in one.metrics]
        return _on_same_items(defined, self.contest) if defined else {}


def layout(
    snapshots: Sequence[Snapshot], contests: Sequence[Contest], unit: str, primary: Primary
) -> Layout:
    """`unit` is what a step is called."""
    if not snapshots:
        return Layout((), (), ["No step has been scored yet."])
    board = _scoreboard(snapshots, [one for one in contests if one.group is None])
    return Layout((), [_table(snapshots, board, unit)], (), [_answer(snapshots, unit, primary)])


def draw(snapshots: Sequence[Snapshot], contests: Sequence[Contest], unit: str) -> "Figure":
    ticks = {one: str(one.step) for one in sorted(snapshots, key=lambda one: one.step)}
    return line_chart.draw(series_panels(_scoreboard(snapshots, contests), ticks), unit)


def _scoreboard(snapshots: Sequence[Snapshot], contests: Sequence[Contest]) -> Scoreboard[Snapshot]:
    return {one: rank_against_best(_on_same_items(snapshots, one)) for one in contests}


def _on_same_items(snapshots: Sequence[Snapshot], contest: Contest) -> dict[Snapshot, ItemScores]:
    return on_items_of_any({one: one.items[contest] for one in snapshots})


def _answer(snapshots: Sequence[Snapshot], unit: str, primary: Primary) -> str:
    standing = rank_against_best(primary.rivals(snapshots))
    if not standing.best:
        return f"No {unit} has {primary.name}."
    best = standing.best[0]
    text = f"The best {unit} by {primary.name} is {best.step}."
    tied = [str(one.step) for one in standing.tied if one is not best]
    if tied and tests_made([standing]):
        others = listed(tied) if len(tied) <= _MOST_NAMED else f"{len(tied):,} others"
        text += f" Its lead over {others} could be chance."
    return text


def _table(snapshots: Sequence[Snapshot], board: Scoreboard[Snapshot], unit: str) -> Table:
    columns = [Column(unit)]
    lines = {one: [str(one.step)] for one in snapshots}
    note = ""
    for contest, standing in board.items():
        above = heading(contest, board)
        columns += [Column(line_chart.AXES[contest.measure], above), Column("95% interval", above)]
        for one, score in standing.estimates.items():
            lines[one] += [times_100(score.value), interval(score.as_keys("score"), "score")]
        if len({one.items[contest].covered.tobytes() for one in snapshots}) > 1:
            columns.append(Column("covered", above))
            for one in snapshots:
                lines[one].append(f"{one.items[contest].covered.sum():,}")
            note = (
                f"Each {unit} is scored on all that any {unit} covers, and what it lacks a word "
                "for counts as a miss. Its own metrics are on what it covers."
            )
    return Table(f"Scores by {unit}", columns, list(lines.values()), note, label="monitor")
