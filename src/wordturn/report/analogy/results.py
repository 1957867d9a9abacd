"""`evaluate`, and its result."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, TypedDict, TypeVar

import numpy as np

from wordturn.datasets import DatasetLike
from wordturn.errors import ArgumentError, warn
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.limits import check_count
from wordturn.methods.base import PAPER
from wordturn.methods.names import MethodLike, MethodsLike, get_methods
from wordturn.protocol import Protocol
from wordturn.report.analogy import html, tables
from wordturn.report.analogy.listing import QuestionRow, Questions
from wordturn.report.base import Report, write_lines
from wordturn.report.table import Layout
from wordturn.scoring.analogy import summary
from wordturn.scoring.analogy.evaluation import (
    Evaluation,
    look_up_all,
    run,
    signature,
    vocabulary_for,
)
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.analogy.summary import ScoreRow
from wordturn.scoring.vocabulary import CandidatesLike
from wordturn.search import Machine
from wordturn.support.files import PathLike

Option = TypeVar("Option")


class MissingWord(TypedDict):
    vectors: str
    dataset: str
    word: str
    questions: int


def evaluate(
    vectors: VectorsLike,
    datasets: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodsLike = PAPER,
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    raw: bool = False,
    compose: bool = False,
    candidates: CandidatesLike = None,
    sample: int | None = None,
    skip_bad_lines: bool = False,
    threads: int | None = None,
    client: Any = None,
    **rules: Any,
) -> "Results":
    """Score analogy methods on datasets, exactly, in one pass over the vocabulary.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    datasets : str, path, Dataset or mapping, or a list of them
        Anything that `load_dataset` takes.
    methods : str or Method, or a list of them
        Names such as ``"rotation"`` or ``"damped:fraction=0.3"``. The default is the paper's four.
    protocol : str or Protocol
        The evaluation rules.
    baseline : str or Method
        The method that gains are measured against.
    limit : int, optional
        Use only the first rows, for questions and candidates alike.
    k : int
        Also report top-k accuracy, and keep this many words for each question.
    raw : bool
        Also measure predictions of the unnormalised vector.
    compose : bool
        Build vectors for the words that have no row, and let them be answers too.
    candidates : path or list of str, optional
        These words and the dataset's own are the whole vocabulary.
    sample : int, optional
        Take a seeded sample of this many questions from each category.
    skip_bad_lines : bool
        Go on past the lines of a file that cannot be read, and count them.
    threads : int, optional
        The default is every core.
    client : distributed.Client, optional
        Scan on this Dask cluster.
    **rules
        Changes to the protocol, named as `Protocol` names them, such as ``bar="none"``.

    Returns
    -------
    Results
        A row for each dataset, category and method.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> evaluate(toy, questions, ["offset", "rotation"]).accuracy(method="rotation")
    1.0
    """
    machine = Machine(threads, client)
    plan = make_plan(
        datasets, methods, protocol, baseline, limit, k, raw,
        compose=compose, candidates=candidates, sample=sample, skip_bad_lines=skip_bad_lines,
        **rules,
    )  # fmt: skip
    mapped = client is not None
    loaded = as_vectors(
        vectors, Loading(plan.protocol.limit, skip_bad_lines=skip_bad_lines, mapped=mapped)
    )
    table = vocabulary_for(loaded, plan)
    lookups = look_up_all(table, plan)
    return Results([run(table, lookups, plan, machine)], [lookups])


class Results(Report[ScoreRow]):
    """Scores by dataset, category and method, and every question behind them.

    `evaluate` and `compare` return one. It is a `Report`, with the additions below.
    """

    def __init__(
        self, evaluations: Sequence[Evaluation], own: Sequence[Sequence[Lookup]], **signed: str
    ) -> None:
        """`own` is what each set of vectors would cover alone, by dataset."""
        files = [file for evaluation in evaluations for file in evaluation.files]
        super().__init__(signature(evaluations, **signed), files)
        self._evaluations, self._own_lookups = evaluations, own

    @property
    def groups(self) -> list[ScoreRow]:
        """Rows for groups of categories, such as Google's `semantic` and `syntactic`."""
        return [row for row in self._summary if "group" in row]

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that the vectors lack, and how many questions each is in."""
        return [
            MissingWord(vectors=one.name, dataset=lookup.dataset.name, word=word, questions=count)
            for one, lookups in zip(self._evaluations, self._own_lookups, strict=True)
            for lookup in lookups
            for word, count in lookup.missing_words().items()
        ]

    @cached_property
    def questions(self) -> Report[QuestionRow]:
        """A row for each method and question: prediction, top words, rank, similarity."""
        return Questions(self.signature, self._inputs, self._evaluations)

    @cached_property
    def errors(self) -> Report[QuestionRow]:
        """The rows of `questions` that were covered and answered wrongly."""
        return Questions(self.signature, self._inputs, self._evaluations, errors_only=True)

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """The share of questions answered within the best `k` words.

        Parameters
        ----------
        k : int
            Any k, since ranks are exact.
        method, dataset, vectors : str, optional
            Choose among several results. Each defaults to the first, with a warning if there are
            several datasets.

        Returns
        -------
        float
            From 0 to 1.
        """
        check_count("k", k)
        evaluation = _choose("vectors", vectors, {e.name: e for e in self._evaluations})
        data = _choose("dataset", dataset, {d.name: d for d in evaluation.plan.datasets})
        if dataset is None and len(evaluation.plan.datasets) > 1:
            warn(
                f"These results are for {len(evaluation.plan.datasets)} datasets, and accuracy() "
                f"took the first. Name one, as in accuracy(dataset={data.name!r})."
            )
        one = _choose("method", method, {r.method.name: r for r in evaluation.runs_on(data)})
        asked = one.lookup.questions if evaluation.plan.protocol.unknown_wrong else one.scores.right
        return int(np.count_nonzero(one.scores.right_at(k))) / len(asked)

    def to_html(self) -> str:
        """One self-contained page, with charts and a searchable table of the questions."""
        return html.build(
            self._evaluations, self._summary, self._layout(), self.missing_words, self.signature
        )

    def save(self, path: PathLike) -> None:
        """Write `.html`, `.json`, `.jsonl`, `.csv`, `.md`, `.tex` or `.txt`, as the name ends."""
        if str(path).lower().endswith(".html"):
            write_lines(self, path, [self.to_html()])
        else:
            super().save(path)

    @cached_property
    def _summary(self) -> list[ScoreRow]:
        return summary.summarise(self._evaluations[0])

    def _rows(self) -> list[ScoreRow]:
        return [row for row in self._summary if "group" not in row]

    def _layout(self) -> Layout:
        return tables.evaluation_layout(self._evaluations[0], self._summary)

    def _brief(self) -> Layout:
        return tables.first_screen(self._evaluations[0], self._summary)

    def _extra(self) -> dict[str, Any]:
        return {"groups": self.groups, "missing_words": self.missing_words}


def only_methods(results: Results, methods: MethodsLike) -> Results:
    """The same results, as if no other methods had been run."""
    names = {method.name for method in get_methods(methods)}
    fewer = copy(results)
    fewer._evaluations = [evaluation.only(names) for evaluation in results._evaluations]
    for name in list(vars(fewer)):
        if isinstance(getattr(type(fewer), name, None), cached_property):
            delattr(fewer, name)
    return fewer


def _choose(kind: str, name: str | None, options: dict[str, Option]) -> Option:
    if not options:
        raise ArgumentError("These results have no analogies. Read the correlations from `rows`.")
    if name is not None and name not in options:
        raise ArgumentError(
            f"These results have no {kind} {name!r}; they have {', '.join(options)}."
        )
    return next(iter(options.values())) if name is None else options[name]
