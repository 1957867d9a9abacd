"""The page's curves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordturn.methods.base import CONTROLS
from wordturn.protocol import Protocol
from wordturn.report.svg_chart import PERCENTAGES, Chart, Line, Style, points
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.verdicts import Run

_FEWEST_IN_A_BIN = 10


class Series(NamedTuple):
    """One line: a method, and in a comparison the vectors too."""

    name: str
    evaluation: Evaluation
    run: Run
    style: Style

    @property
    def is_control(self) -> bool:
        return self.run.method.kind in CONTROLS


def accuracy_against_k(series: Sequence[Series], protocol: Protocol) -> Chart:
    ks = np.array([1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000])
    # Where top-1 has a rule of its own it can exceed top-2, and is no part of the curve.
    apart = protocol.bar_top1 is not None
    lines = []
    for name, _, run, style in series:
        asked = len(run.lookup.questions if protocol.unknown_wrong else run.scores.right)
        rates = [run.scores.right_at(k).sum() / asked for k in ks]
        lines.append(Line(name, style, points(np.log10(ks) / 3, rates), apart=apart))
    note = "Top-1 stands apart, since this protocol bars other inputs for it." if apart else ""
    ticks = [(n / 3, f"{10**n}") for n in range(4)]
    return Chart(
        "How often the right word is among the best k", "k", ticks, PERCENTAGES, lines, note
    )


def accuracy_against_similarity(series: Sequence[Series], protocol: Protocol) -> Chart:
    """Top-1 in bins of cos(c, d) that are 0.1 wide and not too sparse."""
    binned = []
    for one in series:
        similarity = one.run.lookup.pair_similarity[one.run.lookup.covered_questions[:, 1]]
        known = np.isfinite(similarity)
        bins = np.clip(10 * similarity[known] + 10, 0, 19).astype(int)
        counts = np.bincount(bins, minlength=20)
        right = np.bincount(bins, one.run.scores.right[known], 20)
        used = np.flatnonzero(counts >= max(min(_FEWEST_IN_A_BIN, counts.max()), 1))
        binned.append((used, right[used] / counts[used]))
    first = min([10, *(int(used[0]) // 2 * 2 for used, _ in binned if used.size)])
    span = 20 - first
    ticks = [((edge - first) / span, f"{edge / 10 - 1:.1f}") for edge in range(first, 21, 2)]
    lines = [
        Line(one.name, one.style, points((used + 0.5 - first) / span, rates))
        for one, (used, rates) in zip(series, binned, strict=True)
    ]
    note = "Only a covered question has a cosine, so the others are left out here."
    return Chart(
        "Top-1, by how near d already lies to c",
        "cosine of c and d",
        ticks,
        PERCENTAGES,
        lines,
        note if protocol.unknown_wrong else "",
    )
