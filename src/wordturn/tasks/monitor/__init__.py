"""`Monitor`: scoring a model again and again while it trains."""

import math
from typing import TYPE_CHECKING, Any, Unpack

from wordturn.errors import ArgumentError, Site, new_warnings_only, warn
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.report import figures
from wordturn.report.base import Report
from wordturn.report.metrics import flattened
from wordturn.report.table import Row
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import AnalogyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import USUAL, AnyDatasets, read_suite
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import import_extra, suggestion
from wordturn.tasks.monitor import curves
from wordturn.tasks.monitor.curves import Step
from wordturn.tasks.monitor.scorer import Scorer

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@explicit
class Monitor:
    """Score a model at each step of its training, on data that is read once.

    Each kind of warning is given once. The model is left as it was.

    Parameters
    ----------
    datasets : dataset, or a list of them
        Analogies, multiple-choice questions and similarity sets, as for `compare`.
    methods : str or Method, or a list of them
        As for `compare`.
    primary_metric : str, optional
        The metric that picks the best step. By default, the first dataset's accuracy with the
        first method, or its Spearman's ρ.

    Attributes
    ----------
    history : list of dict
        For each call, its `step` and its metrics.
    primary_metric : str

    Examples
    --------
    >>> monitor = Monitor({"family": [("man", "woman", "king", "queen")]})
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "crown": [0, 1, 1]}
    >>> for queen in ([0, -1, 1], [1, 1, 1]):
    ...     print(monitor(toy | {"queen": queen})["questions/offset/accuracy"])
    0.0
    1.0
    >>> monitor.best
    2
    """

    def __init__(
        self,
        datasets: AnyDatasets = "google",
        methods: MethodsLike = USUAL,
        *,
        primary_metric: str | None = None,
        **rules: Unpack[AnalogyOptions],
    ) -> None:
        settings = resolve_options(rules)
        if settings.baseline != "offset":
            warn("A monitor reports no gains, so the baseline changes nothing.")
        self._scorer = Scorer(read_suite(datasets, methods, settings), settings)
        known, usual = self._scorer.metric_names()
        if primary_metric not in (None, *known):
            advice = suggestion(str(primary_metric), known) or f" It has {', '.join(known)}."
            raise ArgumentError(f"This monitor has no metric {primary_metric!r}.{advice}")
        self.primary_metric = primary_metric or usual
        self.history: list[dict[str, float]] = []
        self._steps: list[Step] = []
        self._unit = "step"
        self._warned: set[Site] = set()

    def __call__(self, model: VectorsLike, step: float | None = None) -> dict[str, float]:
        """Score the model as it is now, and add the result to `history`.

        Parameters
        ----------
        model : model, Vectors or path
            Anything that `load` takes.
        step : int or float, optional
            By default, one more than the last, starting from 1.

        Returns
        -------
        dict
            The metrics, as from `Report.metrics`.
        """
        if step is None:
            step = self._steps[-1].number + 1 if self._steps else 1
        number = _as_number(step)
        with new_warnings_only(self._warned):
            rows = self._scorer.score(model)
        self._steps.append(Step(number, rows))
        metrics = flattened(rows)
        self.history.append({"step": number, **metrics})
        return metrics

    @property
    def best(self) -> float | None:
        """The earliest step with the highest `primary_metric`. None until a step has one."""
        place = curves.best_place(self._steps, self.primary_metric)
        return None if place is None else self._steps[place].number

    def callback(self) -> Any:
        """A gensim callback that scores the model after each epoch.

        A model can be saved with it attached. The file has a callback that does nothing in its
        place, and so opens without wordturn.
        """
        from wordturn.tasks.monitor.callback import EachEpoch

        self._unit = "epoch"
        return EachEpoch(self, self._check)

    def evaluator(self) -> Any:
        """A sentence-transformers evaluator.

        To keep the best checkpoint, give the trainer `load_best_model_at_end=True` and
        `metric_for_best_model=monitor.primary_metric`.
        """
        import_extra("sentence_transformers", "transformers", "An evaluator")
        from wordturn.tasks.monitor.evaluator import WordturnEvaluator

        return WordturnEvaluator(self)

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw each dataset's leading score at each step, with its 95% interval.

        Parameters
        ----------
        path : path, optional
            Also write the figure as `.png`, `.svg` or `.pdf`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        figure = curves.draw(self._some_steps(), self._unit)
        if path is not None:
            check_destination(path, self._scorer.files)
            figures.save(figure, path)
        return figure

    def save(self, path: PathLike) -> None:
        """Write `history` with its intervals as `.csv`, `.json` or `.jsonl`.

        `.md`, `.tex` and `.txt` get the table that printing the monitor shows.
        """
        self._some_steps()
        self._report().save(path)

    def __repr__(self) -> str:
        return str(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def _check(self, model: VectorsLike) -> None:
        with new_warnings_only(self._warned):
            self._scorer.check(model)

    def _some_steps(self) -> list[Step]:
        if not self._steps:
            raise ArgumentError("The monitor has scored nothing yet. Call it on a model first.")
        return self._steps

    def _report(self) -> Report[Row]:
        source = self._scorer.signature, list(self._scorer.files)
        return curves.report(*source, self._steps, self._unit, self.primary_metric)


def _as_number(step: Any) -> float:
    """A plain number, which NumPy's and PyTorch's are not to JSON."""
    number = step.item() if hasattr(step, "item") else step
    if not isinstance(number, int | float) or not math.isfinite(number):
        raise ArgumentError(f"Expected a number as the step; got {step!r}.")
    return number
