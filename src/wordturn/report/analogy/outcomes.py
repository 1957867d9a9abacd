"""Each method's questions divided by outcome, as a figure: right, then the kinds of error."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordturn.report import figures
from wordturn.report.table import Row, percent
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.support.wording import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PARTS = {
    "correct_at_1": ("right", "#2f9e7b"),
    "errors_variant": ("a variant of an input", "#8f5bb5"),
    "errors_neighbour": ("a neighbour of c", "#f0b44c"),
    "errors_other_answer": ("another question's answer", "#3f7fc0"),
    "errors_other": ("another word", "#aab2bf"),
    "uncovered": ("not covered", "#e4e4e4"),
}


def draw(evaluation: Evaluation, whole: Sequence[Row]) -> "Figure":
    plan = evaluation.plan
    names = [visible(method.name) for method in plan.methods]
    titles = [visible(f"{evaluation.name} on {data.name}") for data in plan.datasets]
    parts = [key for key in _PARTS if key != "uncovered" or plan.protocol.unknown_wrong]
    height = 0.8 + (1 + 0.34 * len(names)) * len(titles)
    with figures.drawing([*titles, *names], 7.5, height) as figure:
        for place, (data, title) in enumerate(zip(plan.datasets, titles, strict=True)):
            rows = [row for row in whole if row["dataset"] == data.name]
            counts = [
                [row.get(key, row["questions"] - row["covered"]) for row in rows] for key in parts
            ]
            shares = 100 * np.divide(counts, np.sum(counts, axis=0))
            lines = range(len(rows))
            axes = figure.add_subplot(len(titles), 1, place + 1)
            for key, share, end in zip(parts, shares, shares.cumsum(axis=0), strict=True):
                axes.barh(
                    lines, share, 0.7, end - share, label=_PARTS[key][0], color=_PARTS[key][1]
                )
            ends = [[row[f"accuracy_at_1_{end}"] for row in rows] for end in ("low", "high")]
            low, high = 100 * np.array(ends, float)
            axes.hlines(lines, low, high, "black", label="95% interval")
            rates = (percent(row["accuracy_at_1"]) for row in rows)
            axes.set_yticks(lines, list(map("{}  {}".format, names, rates)))
            axes.set(xlim=(0, 100), ylim=(len(rows) - 0.5, -0.5), xlabel="first answers (%)")
            axes.set_title(title, fontsize="medium")
            axes.spines[["top", "right"]].set_visible(False)
        bars, labels = axes.get_legend_handles_labels()
        order = [*range(1, len(bars)), 0]  # The interval goes last.
        figure.legend(
            [bars[n] for n in order],
            [labels[n] for n in order],
            loc="outside lower center",
            ncols=3,
            frameon=False,
        )
    return figure
