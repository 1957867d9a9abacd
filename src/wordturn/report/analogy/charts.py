"""The page's curves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordturn.methods.base import CONTROLS
from wordturn.protocol import Protocol
from wordturn.report.line_chart import Chart, Panel, Style, for_page
from wordturn.report.table import Row
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.verdicts import Run

_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_BINS = 20
"""Of cosines from −1 to 1."""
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
    # Where top-1 has a rule of its own it can exceed top-2, and is no part of the curve.
    ks = _KS if protocol.bar_top1 is None else _KS[1:]
    lines: dict[str, list[Row]] = {}
    for name, _, run, _ in series:
        asked = len(run.lookup.questions if protocol.unknown_wrong else run.scores.right)
        lines[name] = [{"accuracy": run.scores.right_at(k).sum() / asked} for k in ks]
    title = "How often the right word is among the best k"
    panel = Panel(title, [str(k) for k in ks], lines, "accuracy", span=(0, 1))
    note = "" if 1 in ks else "Top-1 is left out, since this protocol bars other inputs for it."
    return _chart(panel, "k", series, note)


def accuracy_against_similarity(series: Sequence[Series], protocol: Protocol) -> Chart:
    """Top-1 in bins of cos(c, d) that are 0.1 wide and not too sparse."""
    rates = np.full((len(series), _BINS), np.nan)
    for own, one in zip(rates, series, strict=True):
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
        for one, own in zip(series, rates, strict=True)
    }
    panel = Panel("Top-1, by how near d already lies to c", middles, lines, span=(0, 1))
    note = "Only a covered question has a cosine, so the others are left out here."
    return _chart(panel, "cosine of c and d", series, note if protocol.unknown_wrong else "")


def _chart(panel: Panel, x_label: str, series: Sequence[Series], note: str) -> Chart:
    (chart,) = for_page([panel], x_label, {one.name: one.style for one in series})
    return chart._replace(note=note)
