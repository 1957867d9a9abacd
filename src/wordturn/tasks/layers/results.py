"""The result of `layers`."""

import base64
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wordturn.errors import ArgumentError
from wordturn.report import figures, line_chart
from wordturn.report.analogy.listing import Questions
from wordturn.report.analogy.results import MissingWord
from wordturn.report.base import Report, inputs_of, write_lines
from wordturn.report.markup import render
from wordturn.report.table import Layout
from wordturn.scoring.analogy.evaluation import Evaluation, signature
from wordturn.scoring.analogy.summary import ScoreRow, summarise
from wordturn.signature import describe_data
from wordturn.support.files import PathLike, check_destination
from wordturn.tasks.layers import tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class LayerRow(ScoreRow):
    layer: int


@dataclass(frozen=True)
class Layer:
    evaluation: Evaluation
    """Its runs, which hold the result of each question, may have been dropped."""
    rows: list[ScoreRow]

    @staticmethod
    def summarised(evaluation: Evaluation, keep_runs: bool) -> "Layer":
        rows = summarise(evaluation)
        return Layer(evaluation if keep_runs else replace(evaluation, runs=()), rows)


class Layers(Report[LayerRow]):
    """Scores by layer, dataset, category and method. It is a `Report`, with the additions below."""

    def __init__(self, name: str, layers: Sequence[Layer]) -> None:
        self._name, self._evaluations = name, [layer.evaluation for layer in layers]
        self._summary: list[LayerRow] = [
            {"layer": number, **row} for number, layer in enumerate(layers) for row in layer.rows
        ]
        first = self._evaluations[0]
        # Each layer's hash is folded into one, to keep the signature on a line or two.
        identity = describe_data(
            f"{name}[{len(layers)}x{len(first.words)}x{first.dimensions}]",
            [evaluation.identity for evaluation in self._evaluations],
        )
        super().__init__(signature([replace(first, identity=identity)]), first.files)

    @property
    def groups(self) -> list[LayerRow]:
        """Rows for groups of categories, such as Google's `semantic` and `syntactic`."""
        return [row for row in self._summary if "group" in row]

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that the model cannot read, and how many questions each is in."""
        return [
            MissingWord(vectors=self._name, dataset=lookup.dataset.name, word=word, questions=count)
            for lookup in self._evaluations[0].lookups
            for word, count in lookup.missing_words().items()
        ]

    @property
    def questions(self) -> Report[Any]:
        """A row for each layer, method and question, if `layers` was asked to keep them."""
        return self._listed(errors_only=False)

    @property
    def errors(self) -> Report[Any]:
        """The rows of `questions` that were covered and answered wrongly."""
        return self._listed(errors_only=True)

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw top-1 accuracy by layer, with a line for each method and a panel for each dataset.

        Parameters
        ----------
        path : path, optional
            Save the figure as PNG, SVG or PDF.

        Returns
        -------
        matplotlib.figure.Figure
        """
        steps = [str(layer) for layer in range(len(self._evaluations))]
        panels = [
            line_chart.Panel(
                f"{self._name.rpartition('/')[2]} on {dataset.name}",
                steps,
                tables.by_method(self._summary, dataset.name),
            )
            for dataset in self._evaluations[0].plan.datasets
        ]
        figure = line_chart.draw(panels, "layer")
        if path is not None:
            check_destination(path, inputs_of(self))
            figures.save(figure, path)
        return figure

    def to_html(self) -> str:
        """One self-contained page, with the figure and the tables."""
        image = io.BytesIO()
        with figures.quiet_about_glyphs():
            self.plot().savefig(image, format="png")
        return render(
            "page.html",
            "wordturn.tasks.layers",
            name=self._name,
            image=base64.b64encode(image.getvalue()).decode(),
            layout=self._layout(),
            signature=self.signature,
        )

    def save(self, path: PathLike) -> None:
        """Write `.html`, `.json`, `.jsonl`, `.csv`, `.md`, `.tex` or `.txt`, as the name ends."""
        if str(path).lower().endswith(".html"):
            write_lines(self, path, [self.to_html()])
        else:
            super().save(path)

    def _listed(self, errors_only: bool) -> Report[Any]:
        if not self._evaluations[0].runs:
            raise ArgumentError("No question's result was kept. Call layers with questions=True.")
        return _LayerQuestions(self.signature, inputs_of(self), self._evaluations, errors_only)

    def _rows(self) -> list[LayerRow]:
        return [row for row in self._summary if "group" not in row]

    def _layout(self) -> Layout:
        return tables.layout(self._name, self._evaluations, self._summary)

    def _brief(self) -> Layout:
        return tables.first_screen(self._name, self._evaluations, self._summary)

    def _extra(self) -> dict[str, Any]:
        return {"groups": self.groups, "missing_words": self.missing_words}


class _LayerQuestions(Questions):
    def _rows(self) -> Iterator[Any]:
        layer_of = {one.name: layer for layer, one in enumerate(self._evaluations)}
        return ({"layer": layer_of[row["vectors"]], **row} for row in super()._rows())
