"""The page's line charts, as coordinates for inline SVG that scales down to a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordturn.methods.base import CONTROLS
from wordturn.report.figures import COLOURS
from wordturn.scoring.analogy.verdicts import Run
from wordturn.support.arrays import Floats

LEFT, RIGHT, TOP, BOTTOM = 40, 345, 10, 200
_FEWEST_IN_A_BIN = 10


class Series(NamedTuple):
    """One line: a method, and in a comparison the vectors too."""

    name: str
    run: Run
    hue: int
    pattern: int

    @property
    def is_control(self) -> bool:
        return self.run.method.kind in CONTROLS

    @property
    def colour(self) -> str:
        return COLOURS[self.hue % len(COLOURS)]

    @property
    def dashes(self) -> str:
        return ("none", "6 3", "2 2", "8 2 2 2")[(self.pattern + self.hue // len(COLOURS)) % 4]


@dataclass(frozen=True)
class Chart:
    axis: str
    ticks: Sequence[tuple[float, str]]
    lines: Sequence[tuple[Series, list[tuple[float, float]]]]


def accuracy_against_k(series: Sequence[Series], unknown_wrong: bool) -> Chart:
    ks = np.array([1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000])
    across = np.log10(ks) / 3
    lines = []
    for one in series:
        asked = len(one.run.lookup.questions if unknown_wrong else one.run.scores.right)
        rates = np.array([one.run.scores.right_at(k).sum() / asked for k in ks])
        lines.append((one, _path(across, rates)))
    return Chart("k", [(_x(n / 3), f"{10**n}") for n in range(4)], lines)


def accuracy_against_similarity(series: Sequence[Series]) -> Chart:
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
    ticks = [(_x((edge - first) / span), f"{edge / 10 - 1:.1f}") for edge in range(first, 21, 2)]
    lines = [
        (one, _path((used + 0.5 - first) / span, rates))
        for one, (used, rates) in zip(series, binned, strict=True)
    ]
    return Chart("cosine of c and d", ticks, lines)


def _x(fraction: float) -> float:
    return round(LEFT + fraction * (RIGHT - LEFT), 1)


def _path(across: Floats, rates: Floats) -> list[tuple[float, float]]:
    heights = (BOTTOM - rates * (BOTTOM - TOP)).round(1)
    return list(zip(map(_x, across.tolist()), heights.tolist(), strict=True))
