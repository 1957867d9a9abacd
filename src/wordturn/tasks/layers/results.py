"""The result of `layers`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordturn.errors import ArgumentError, keeps_warnings
from wordturn.report import line_chart
from wordturn.report.analogy.listing import QuestionListing
from wordturn.report.analogy.results import MissingWord, Results
from wordturn.report.analogy.tables import whole_rows
from wordturn.report.base import Report
from wordturn.report.document import page
from wordturn.report.metrics import with_same_keys
from wordturn.report.scoreboard import line
from wordturn.report.table import Layout, Row
from wordturn.scoring.regularity import measures
from wordturn.scoring.suite import describe_measured
from wordturn.tasks.layers import leading_table, tables
from wordturn.tasks.layers.sweep import Layer, Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Layers(Results):
    """What `layers` returns: `Results` whose rows have a `layer`."""

    def __init__(self, sweeps: Sequence[Sweep]) -> None:
        first = sweeps[0].layers[0]
        signed = describe_measured(first.scored.measured)
        if first.regularities:
            signed["shuffles"] = f"{measures.SHUFFLES}(seed={measures.SEED})"
        folded = [one.folded for one in sweeps]
        super().__init__(folded, [one.lookups for one in folded], (), **signed)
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
                "model": one.name,
                "dataset": contest.dataset,
                "method": contest.method,
                "measure": contest.measure,
                "score": standing.scores[standing.best[0]] if standing.best else None,
                "layers": standing.best,
                "tied": standing.tied if standing.items else None,
            }
            for one in self._sweeps
            for contest, standing in one.board.items()
        ]

    @property
    def pairwise(self) -> list[Row]:
        """In each layer, the test between every two methods that answer the same questions."""
        return [
            {
                "model": one.name,
                "layer": match.layer,
                "dataset": match.dataset,
                "method": test.key,
                "against": test.against,
                "covered": test.items,
                **test.difference.as_keys("difference"),
                "p": test.difference.student_p,
                "p_holm": test.p_holm,
            }
            for one in self._sweeps
            for match, standing in one.matches.items()
            for test in standing.tests
        ]

    @cached_property
    @keeps_warnings
    def summary(self) -> Report[Row]:
        """The leading table alone, to print or `save`. It has a row for each model and layer."""
        layout = Layout((), [leading_table.build(self._sweeps, stands_alone=True)])
        return Report(self.signature, self._inputs, leading_table.rows(self._sweeps), layout)

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that a model cannot read, and how many questions or rated pairs each is in."""
        return super().missing_words + [
            MissingWord(vectors=one.source, dataset=rated.data.name, word=word, questions=count)
            for one in self._sweeps
            for rated in one.layers[0].scored.cosines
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
        wanted = self._dataset_and_method(dataset, method)
        # Each way to name some layers. Where models share a way, it means the first model.
        named: dict[str | None, Sequence[Layer]] = {}
        for one in reversed(self._sweeps):
            named[None] = named[one.name] = one.layers
            for number, layer in enumerate(one.layers):
                named[f"layer={number}"] = named[f"{one.name}::layer={number}"] = [layer]
        ks = self._sweeps[0].first.plan.ks
        if vectors not in named or k not in ks:
            names = [f"'{one.name}::layer=0' to {len(one.layers) - 1}" for one in self._sweeps]
            raise ArgumentError(
                f"These results have k = {', '.join(map(str, ks))}, and "
                f"vectors from {', and '.join(names)}."
            )
        rows = (row for layer in named[vectors] for row in whole_rows(layer.analogies))
        chosen = (row for row in rows if (row["dataset"], row["method"]) == wanted)
        return float(max(row[f"accuracy_at_{k}"] for row in chosen))

    def to_html(self) -> str:
        """One self-contained page, with the answer, the charts and the tables."""
        models = ", ".join(one.name for one in self._sweeps)
        charts = line_chart.for_page(self._panels(), "layer")
        return page(self, "Scores by layer", models, tables.for_page(self._sweeps), charts=charts)

    def _figure(self) -> "Figure":
        return line_chart.draw(self._panels(), "layer")

    def _panels(self) -> list[line_chart.Panel]:
        """With one model the lines are methods. With several they are models."""
        numbers = range(max(len(one.layers) for one in self._sweeps))
        panels: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(dict)
        for one in self._sweeps:
            for contest, standing in one.board.items():
                if len(self._sweeps) == 1:
                    title = f"{one.name} on {contest.dataset}"
                    name = leading_table.column_title(contest)
                else:
                    title = " on ".join(filter(None, [contest.method, contest.dataset]))
                    name = one.name
                panels[title, contest.measure][name] = line(standing, contest.measure, numbers)
        ticks = list(map(str, numbers))
        return line_chart.on_one_scale(
            [line_chart.Panel(title, ticks, lines, key) for (title, key), lines in panels.items()]
        )

    def _rows(self) -> list[Any]:
        return with_same_keys(super()._rows())

    def _extra(self) -> dict[str, Any]:
        more = {"best": self.best, "summary": self.summary.rows, "pairwise": self.pairwise}
        return super()._extra() | more

    def _questions(self, errors_only: bool) -> Report[Any]:
        if not self._sweeps[0].first.runs:
            raise ArgumentError("No question's result was kept. Call layers with questions=True.")
        return _LayerQuestions(self.signature, self._inputs, self._sweeps, errors_only)

    def _layout(self) -> Layout:
        return tables.layout(self._sweeps)

    def _brief(self) -> Layout:
        return tables.first_screen(self._sweeps)


class _LayerQuestions(QuestionListing):
    def __init__(
        self, signature: str, inputs: Sequence[Path], sweeps: Sequence[Sweep], errors_only: bool
    ) -> None:
        evaluations = []
        self._places = {}
        for place, layer in _placed(sweeps):
            evaluation = layer.scored.evaluation
            if "model" in place:  # The vectors of two folders can have one name, but models cannot.
                evaluation = replace(evaluation, name=f"{place['model']}::layer={place['layer']}")
            evaluations.append(evaluation)
            self._places[evaluation.name] = place
        super().__init__(signature, inputs, evaluations, errors_only)
        self._row_keys = [*place, *self._row_keys]

    def _rows(self) -> Iterator[Any]:
        return ({**self._places[row["vectors"]], **row} for row in super()._rows())


def _placed(sweeps: Sequence[Sweep]) -> Iterator[tuple[dict[str, Any], Layer]]:
    """Each layer, with the keys that say which it is."""
    for one in sweeps:
        model = {"model": one.name} if len(sweeps) > 1 else {}
        for number, layer in enumerate(one.layers):
            yield {**model, "layer": number}, layer
