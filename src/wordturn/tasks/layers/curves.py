"""One score through the layers of one model, and where it is best."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from wordturn.report.table import ABSENT, Row
from wordturn.scoring.pairwise import LEVEL
from wordturn.statistics import holm

Outcome = TypeVar("Outcome")

_TITLES = {"spearman": "Spearman", "ocs": "OCS", "pcs": "PCS"}


class Curve(NamedTuple):
    model: str
    dataset: str
    method: str | None
    measure: str
    """The score's key in the rows."""
    rows: Sequence[Row]
    """The whole dataset's row in each layer."""
    tied: list[int] | None = None
    """The layers that no paired test tells from the best. None if there is no such test."""

    @property
    def title(self) -> str:
        return self.method or _TITLES[self.measure]

    @property
    def values(self) -> list[float | None]:
        return [row[self.measure] for row in self.rows]

    @property
    def best(self) -> list[int]:
        """Every layer that has the highest score."""
        known = {layer: value for layer, value in enumerate(self.values) if value is not None}
        return [layer for layer, value in known.items() if value == max(known.values())]


def with_ties(
    curve: Curve, outcomes: Sequence[Outcome], p_value: Callable[[Outcome, Outcome], float | None]
) -> Curve:
    """Test each layer's outcome against the best one's, with Holm's correction."""
    if not (best := curve.best):
        return curve
    adjusted = holm(
        [None if n in best else p_value(outcomes[best[0]], one) for n, one in enumerate(outcomes)]
    )
    return curve._replace(tied=[n for n, p in enumerate(adjusted) if p is None or p >= LEVEL])


def spans(layers: Sequence[int] | None) -> str:
    """Ascending layers, in short.

    >>> spans([1]), spans([0, 1, 3, 4, 5])
    ('layer 1', 'layers 0, 1, 3-5')
    """
    if not layers:
        return ABSENT
    parts: list[str] = []
    for _, members in groupby(enumerate(layers), lambda item: item[1] - item[0]):
        run = [str(layer) for _, layer in members]
        parts += run if len(run) < 3 else [f"{run[0]}-{run[-1]}"]
    return f"layer{'s' * (len(layers) > 1)} {', '.join(parts)}"
