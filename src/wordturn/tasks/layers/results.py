"""The result of `layers`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wordturn.errors import ArgumentError
from wordturn.report import line_chart
from wordturn.report.analogy.listing import Questions
from wordturn.report.analogy.results import Results
from wordturn.report.base import Report, inputs_of
from wordturn.report.table import Layout
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.summary import ScoreRow, summarise
from wordturn.signature import describe_data
from wordturn.tasks.layers import tables
from wordturn.tasks.layers.page import write_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Layer:
    evaluation: Evaluation
    """Its runs, which hold the result of each question, may have been dropped."""
    rows: list[ScoreRow]

    @staticmethod
    def summarised(evaluation: Evaluation, keep_runs: bool) -> "Layer":
        rows = summarise(evaluation)
        return Layer(evaluation if keep_runs else replace(evaluation, runs=()), rows)


class Layers(Results):
    """What `layers` returns: `Results` whose rows have a `layer`."""

    def __init__(self, name: str, layers: Sequence[Layer]) -> None:
        evaluations = [layer.evaluation for layer in layers]
        first = evaluations[0]
        # Each layer's hash is folded into one, to keep the signature on a line or two.
        identity = describe_data(
            f"{name}[{len(layers)}x{len(first.words)}x{first.dimensions}]",
            [evaluation.identity for evaluation in evaluations],
        )
        super().__init__([replace(first, name=name, identity=identity)], [first.lookups])
        self._name, self._layers = name, evaluations
        self._summary: list[Any] = [
            {"layer": number, **row} for number, layer in enumerate(layers) for row in layer.rows
        ]

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """Top-k in the best layer, or in the one that `vectors` names, as ``"layer=2"``."""
        data, label = self._dataset_and_method(dataset, method)
        rows = tables.by_method(self._summary, data)[label]
        rows = [row for row in rows if vectors in (None, f"layer={row['layer']}")]
        if not rows or f"accuracy_at_{k}" not in rows[0]:
            raise ArgumentError(
                f"These results have k = {', '.join(map(str, self._layers[0].plan.ks))}, and "
                f"vectors from 'layer=0' to 'layer={len(self._layers) - 1}'."
            )
        return float(max(row[f"accuracy_at_{k}"] for row in rows))

    def to_html(self) -> str:
        """One self-contained page, with the chart and the tables."""
        first = self._layers[0]
        return write_page(self._name, self._panels(), self._layout(), first, self.signature)

    def _figure(self) -> "Figure":
        return line_chart.draw(self._panels(), "layer")

    def _panels(self) -> list[line_chart.Panel]:
        steps = [str(layer) for layer in range(len(self._layers))]
        return [
            line_chart.Panel(
                f"{self._name.rpartition('/')[2]} on {dataset.name}",
                steps,
                tables.by_method(self._summary, dataset.name),
            )
            for dataset in self._layers[0].plan.datasets
        ]

    def _questions(self, errors_only: bool) -> Report[Any]:
        if not self._layers[0].runs:
            raise ArgumentError("No question's result was kept. Call layers with questions=True.")
        return _LayerQuestions(self.signature, inputs_of(self), self._layers, errors_only)

    def _layout(self) -> Layout:
        return tables.layout(self._name, self._layers, self._summary)

    def _brief(self) -> Layout:
        return tables.first_screen(self._name, self._layers, self._summary)


class _LayerQuestions(Questions):
    def _rows(self) -> Iterator[Any]:
        layer_of = {one.name: layer for layer, one in enumerate(self._evaluations)}
        return ({"layer": layer_of[row["vectors"]], **row} for row in super()._rows())

    def __init__(self, *listed: Any) -> None:
        super().__init__(*listed)
        self._row_keys = ["layer", *self._row_keys]
