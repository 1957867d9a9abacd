"""The result of `layers`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordturn.datasets import Ratings
from wordturn.datasets.several import describe_ratings
from wordturn.errors import ArgumentError
from wordturn.report import line_chart
from wordturn.report.analogy.listing import Questions
from wordturn.report.analogy.results import MissingWord, Results
from wordturn.report.base import Report, inputs_of
from wordturn.report.table import Layout, Row
from wordturn.scoring.regularity import measures
from wordturn.tasks.layers import tables
from wordturn.tasks.layers.page import write_page
from wordturn.tasks.layers.sweep import Layer, Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Layers(Results):
    """What `layers` returns: `Results` whose rows have a `layer`."""

    def __init__(self, sweeps: Sequence[Sweep], sets: Sequence[Ratings]) -> None:
        signed = {"ratings": describe_ratings(sets)} if sets else {}
        if sweeps[0].layers[0].regularities:
            signed["shuffles"] = f"{measures.SHUFFLES}(seed={measures.SEED})"
        folded = [one.folded for one in sweeps]
        super().__init__(folded, [one.lookups for one in folded], **signed)
        self._sweeps = sweeps
        self._summary: list[Any] = [
            place | dict(row)
            for place, layer in _placed(sweeps)
            for row in (*layer.analogies, *layer.correlations, *layer.regularities)
        ]

    @property
    def best(self) -> list[Row]:
        """For each model and score, its best `layers`, and those that are `tied` by a test."""
        return [
            {
                **{key: getattr(curve, key) for key in ("model", "dataset", "method", "measure")},
                "score": curve.values[curve.best[0]] if curve.best else None,
                "layers": curve.best,
                "tied": curve.tied,
            }
            for one in self._sweeps
            for curve in one.curves
        ]

    @cached_property
    def summary(self) -> Report[Row]:
        """The leading table alone, to print or `save`. It has a row for each model and layer."""
        lines = [
            {"model": one.name, "layer": number}
            | {f"{c.dataset} {c.method or c.measure}": c.values[number] for c in one.curves}
            for one in self._sweeps
            for number in range(len(one.layers))
        ]
        table = tables.leading_table(self._sweeps, bold=True)
        return Report(self.signature, self._inputs, lines, Layout((), [table]))

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that a model cannot read, and how many questions or rated pairs each is in."""
        return super().missing_words + [
            MissingWord(vectors=one.source, dataset=rated.data.name, word=word, questions=count)
            for one in self._sweeps
            for rated in one.layers[0].rated
            for word, count in rated.missing.items()
        ]

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """Top-k in the first model's best layer.

        `vectors` chooses another, as ``"layer=2"``, ``"gpt2"`` or ``"gpt2::layer=2"``.
        """
        wanted, known = self._dataset_and_method(dataset, method), dict[str | None, Any]()
        for one in reversed(self._sweeps):
            rows = next(c.rows for c in one.curves if (c.dataset, c.method) == wanted)
            known[None] = known[one.name] = rows
            for number, row in enumerate(rows):
                known[f"layer={number}"] = known[f"{one.name}::layer={number}"] = [row]
        if vectors not in known or f"accuracy_at_{k}" not in rows[0]:
            names = [f"'{one.name}::layer=0' to {len(one.layers) - 1}" for one in self._sweeps]
            raise ArgumentError(
                f"These results have k = {', '.join(map(str, self._evaluations[0].plan.ks))}, and "
                f"vectors from {', and '.join(names)}."
            )
        return float(max(row[f"accuracy_at_{k}"] for row in known[vectors]))

    def to_html(self) -> str:
        """One self-contained page, with the charts and the tables."""
        name = ", ".join(one.name for one in self._sweeps)
        first = self._evaluations[0]
        return write_page(name, self._panels(), self._layout(), first, self.signature)

    def _figure(self) -> "Figure":
        return line_chart.draw(self._panels(), "layer")

    def _panels(self) -> list[line_chart.Panel]:
        """With one model the lines are methods. With several they are models."""
        steps = [str(number) for number in range(max(len(one.layers) for one in self._sweeps))]
        panels: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(dict)
        for curve in (curve for one in self._sweeps for curve in one.curves):
            if len(self._sweeps) == 1:
                title, name = f"{curve.model} on {curve.dataset}", curve.title
            else:
                title, name = " on ".join(filter(None, [curve.method, curve.dataset])), curve.model
            beyond = [{curve.measure: None}] * (len(steps) - len(curve.rows))
            panels[title, curve.measure][name] = [*curve.rows, *beyond]
        return line_chart.on_one_scale(
            [line_chart.Panel(title, steps, own, key) for (title, key), own in panels.items()]
        )

    def _rows(self) -> list[Any]:
        # Every kind of row gets every key, so that they make one CSV file or data frame.
        rows: list[Any] = super()._rows()
        blank = dict.fromkeys(key for row in rows for key in row)
        return [blank | row for row in rows]

    def _extra(self) -> dict[str, Any]:
        return super()._extra() | {"best": self.best, "summary": self.summary.rows}

    def _questions(self, errors_only: bool) -> Report[Any]:
        if not self._sweeps[0].layers[0].evaluation.runs:
            raise ArgumentError("No question's result was kept. Call layers with questions=True.")
        return _LayerQuestions(self.signature, inputs_of(self), self._sweeps, errors_only)

    def _layout(self) -> Layout:
        return tables.layout(self._sweeps)

    def _brief(self) -> Layout:
        return tables.first_screen(self._sweeps)


class _LayerQuestions(Questions):
    def __init__(
        self, signature: str, inputs: Sequence[Path], sweeps: Sequence[Sweep], errors_only: bool
    ) -> None:
        evaluations, self._places = [], {}
        for place, layer in _placed(sweeps):
            # The vectors of two folders can have one name, but two models cannot.
            name = "{model}::layer={layer}".format(**place) if "model" in place else None
            evaluations.append(replace(layer.evaluation, name=name or layer.evaluation.name))
            self._places[evaluations[-1].name] = place
        super().__init__(signature, inputs, evaluations, errors_only)
        self._row_keys = [*place, *self._row_keys]

    def _rows(self) -> Iterator[Any]:
        return ({**self._places[row["vectors"]], **row} for row in super()._rows())


def _placed(sweeps: Sequence[Sweep]) -> Iterator[tuple[dict[str, Any], Layer]]:
    """Each layer, with the keys that say which it is."""
    for one in sweeps:
        named = {"model": one.name} if len(sweeps) > 1 else {}
        yield from (({**named, "layer": number}, layer) for number, layer in enumerate(one.layers))
