"""`Monitor`: scoring a model again and again while it trains."""

import math
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from wordturn.datasets.several import describe_choices, describe_ratings
from wordturn.errors import (
    ArgumentError,
    KeepsWarnings,
    Site,
    keeps_warnings,
    new_warnings_only,
    warnings_kept_by,
)
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.report import figures
from wordturn.report.base import Report
from wordturn.report.metrics import flattened, keyed
from wordturn.report.table import Row
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import AnalogyOptions
from wordturn.scoring.scoreboard import rank
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import AnyDatasets, LookupCache, Suite, prepare, read_suite, score
from wordturn.signature import describe_data, describe_datasets, sign
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import import_extra, suggestion
from wordturn.tasks.monitor import metrics, steps
from wordturn.vectors import Vectors, refuse_bare_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@explicit
class Monitor(KeepsWarnings):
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
        methods: MethodsLike | None = None,
        *,
        primary_metric: str | None = None,
        **options: Unpack[AnalogyOptions],
    ) -> None:
        if options.get("baseline") is not None:
            raise ArgumentError("A monitor reports no gains, so it takes no baseline.")
        with warnings_kept_by(self):
            self._settings = resolve_options(options)
            self._suite = read_suite(datasets, methods, self._settings)
        self._primary = _primary(self._suite, primary_metric)
        self.history: list[dict[str, float]] = []
        self._snapshots: list[steps.Snapshot] = []
        self._lookups = LookupCache()
        self._files: set[Path] = set()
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
            step = self._snapshots[-1].step + 1 if self._snapshots else 1
        number = _as_number(step)
        with warnings_kept_by(self), new_warnings_only(self._warned):
            scored = score(self._load(model), self._suite, self._lookups)
        # Naming the errors serves only warnings, and costs up to half as much as the search.
        self._suite = replace(self._suite, plan=replace(self._suite.plan, explains=False))
        self._files.update(scored.files)
        rows = metrics.rows_of(scored)
        contests = [*self._suite.contests, self._primary.contest]
        items = {contest: metrics.items_of(scored, contest) for contest in contests}
        values = flattened(rows)
        self._snapshots.append(steps.Snapshot(number, dict(values), rows, items))
        self.history.append({"step": number, **values})
        return values

    @property
    def primary_metric(self) -> str:
        """The metric that picks the best step."""
        return self._primary.name

    @property
    def best(self) -> float | None:
        """The earliest step with the highest `primary_metric`. None until a step has one.

        Steps are ranked on the same questions: those that any step covers. A question with a word
        that a step lacks counts against it.
        """
        best = rank(self._primary.rivals(self._snapshots)).best
        return best[0].step if best else None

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

        return WordturnEvaluator(self, self.history, self.primary_metric, _signature(self._suite))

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
        if not self._has_steps():
            from matplotlib.figure import Figure

            return Figure()
        figure = steps.draw(self._snapshots, self._suite.contests, self._unit)
        figures.add_warnings(figure, self._warnings)
        if path is not None:
            check_destination(path, self._files)
            figures.save(figure, path)
        return figure

    def save(self, path: PathLike) -> None:
        """Write `history` with its intervals as `.csv`, `.json` or `.jsonl`.

        `.md`, `.tex` and `.txt` get the table that printing the monitor shows. In distributed
        training, a process that was given nothing to score writes nothing, here or in `plot`.
        """
        if self._has_steps():
            self._report().save(path)

    def __repr__(self) -> str:
        return str(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def _load(self, model: VectorsLike) -> Vectors:
        vectors = self._settings.load(model)
        refuse_bare_model(vectors)
        self._suite.check_candidates([vectors])
        return vectors

    def _check(self, model: VectorsLike) -> None:
        """Raise what a call would about the vocabulary, without a search."""
        with warnings_kept_by(self), new_warnings_only(self._warned):
            prepare(self._load(model), self._suite, self._lookups)

    def _has_steps(self) -> bool:
        # A trainer calls its evaluator in one process, but every process runs the whole script.
        if not self._snapshots and _process_rank() == 0:
            raise ArgumentError("The monitor has scored nothing yet. Call it on a model first.")
        return bool(self._snapshots)

    @keeps_warnings
    def _report(self) -> Report[Row]:
        rows = [
            {"step": one.step, **dict(keyed(one.rows, intervals=True))} for one in self._snapshots
        ]
        return Report(
            _signature(self._suite),
            list(self._files),
            rows,
            steps.layout(self._snapshots, self._suite.contests, self._unit, self._primary),
            primary_metric=self.primary_metric,
            best=self.best,
        )


def _primary(suite: Suite, name: str | None) -> steps.Primary:
    known = metrics.metric_names(suite)
    if name is None:
        name = next(key for key, contest in known.items() if contest.dataset == suite.first_dataset)
    if name not in known:
        advice = suggestion(str(name), list(known)) or f" It has {', '.join(known)}."
        raise ArgumentError(f"This monitor has no metric {name!r}.{advice}")
    return steps.Primary(name, known[name])


def _signature(suite: Suite) -> str:
    """The data and the rules. The vectors change at every step, so they have no part."""
    data = [
        describe_datasets(suite.plan.datasets),
        describe_choices(suite.choices),
        describe_ratings(suite.ratings),
    ]
    vocabulary = suite.plan.vocabulary
    listed = vocabulary.candidates and describe_data("list", vocabulary.candidates.words)
    words = {"compose": vocabulary.compose, "candidates": listed, "within": vocabulary.within}
    chosen = {name: value for name, value in words.items() if value}
    return sign(data="+".join(filter(None, data)), rules=suite.plan.protocol, **chosen)


def _process_rank() -> int:
    """This process's place in distributed training, as PyTorch or its launcher gives it."""
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return int(distributed.get_rank())
    rank = os.environ.get("RANK", "")
    return int(rank) if rank.isdecimal() else 0


def _as_number(step: Any) -> float:
    """A plain number, which NumPy's and PyTorch's are not to JSON."""
    number = step.item() if hasattr(step, "item") else step
    if not isinstance(number, int | float) or not math.isfinite(number):
        raise ArgumentError(f"Expected a number as the step; got {step!r}.")
    return number
