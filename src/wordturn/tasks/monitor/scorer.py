"""One step's rows. Whatever does not depend on the weights is done once."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordturn.dialect import option
from wordturn.errors import warn
from wordturn.formats import VectorsLike
from wordturn.report.metrics import prefixes, short
from wordturn.report.table import Row
from wordturn.scoring.analogy import batches
from wordturn.scoring.analogy.candidates import as_if_alone
from wordturn.scoring.analogy.evaluation import look_up_all, vocabulary_for
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.summary import Scope, Selection, scopes, with_interval
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.analogy.winners import check_winners
from wordturn.scoring.settings import Settings
from wordturn.scoring.suite import KINDS, Suite
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data, describe_datasets, sign
from wordturn.support.arrays import mean_or_none
from wordturn.vectors import Vectors


class Scorer:
    def __init__(self, suite: Suite, settings: Settings) -> None:
        self._suite, self._settings, self._plan = suite, settings, suite.plan
        every: list[Any] = [*suite.plan.datasets, *suite.choices, *suite.ratings]
        self.files: set[Path] = {file for data in every for file in data.files}
        self._vocabulary: object = None
        self._lookups: list[Lookup] = []
        self._selections: dict[tuple[str, bool], list[tuple[Scope, Selection]]] = {}
        self._covered: dict[str, int] = {}

    @property
    def signature(self) -> str:
        suite, words = self._suite, self._plan.vocabulary
        parts = [describe_datasets(suite.plan.datasets)]
        parts += [KINDS[type(data)].describe([data]) for data in (*suite.choices, *suite.ratings)]
        listed = words.candidates and describe_data("list", words.candidates.words)
        more = {"compose": words.compose, "candidates": listed, "within": words.within}
        chosen = {name: value for name, value in more.items() if value}
        return sign(data="+".join(filter(None, parts)), rules=suite.plan.protocol, **chosen)

    def metric_names(self) -> tuple[list[str], str]:
        """Every metric, and the first dataset's leading one. A trainer needs that in advance."""
        suite, plan = self._suite, self._plan
        ranked = [*(f"accuracy_at_{k}" for k in plan.ks), "mrr", "mean_similarity"]
        stubs = [
            ({"dataset": data.name, "method": method.name, "group": group}, ranked)
            for data in plan.datasets
            for method in plan.methods
            for group in (None, *data.groups)
        ]
        stubs += [
            ({"dataset": data.name, "method": method}, ["accuracy"])
            for data in suite.choices
            for method in suite.raters
        ]
        stubs += [({"dataset": data.name}, ["spearman", "pearson"]) for data in suite.ratings]
        names = [
            (row["dataset"], prefix + short(score))
            for (row, scores), prefix in zip(
                stubs, prefixes([row for row, _ in stubs]), strict=True
            )
            for score in (*scores, "coverage")
        ]
        return [name for _, name in names], next(n for data, n in names if data == suite.first.name)

    def check(self, model: VectorsLike) -> None:
        """Raise what `score` would about the vocabulary, without a search."""
        vectors = self._load(model)
        if self._plan.datasets:
            self._look_up(vectors)
        self._suite.measure(vectors)

    def score(self, model: VectorsLike) -> list[Row]:
        vectors = self._load(model)
        # The search comes first, since an encoder then has its rows for the other datasets.
        runs = self._search(self._look_up(vectors)) if self._plan.datasets else []
        measured = self._suite.measure(vectors)
        with single_threaded_blas():
            rows = [row for run in runs for row in self._analogy_rows(run)]
            rows += map(self._suite.row, measured)
        self._warn_if_questions_change(rows)
        return rows

    def _load(self, model: VectorsLike) -> Vectors:
        vectors = self._settings.load(model)
        self._suite.check_candidates([vectors])
        self.files.update(vectors.origin.files)
        return vectors

    def _look_up(self, vectors: Vectors) -> Vectors:
        table = vocabulary_for(vectors, self._plan)
        self.files.update(table.origin.files)
        # Of a kept lookup only `pair_similarity` grows stale, and no metric reads it.
        if (vocabulary := (table.words, table.origin.aliases)) != self._vocabulary:
            self._lookups, self._selections = look_up_all(table, self._plan), {}
            self._vocabulary = vocabulary
        return table

    def _search(self, table: Vectors) -> list[Run]:
        plan, runs = self._plan, []
        for part, own in as_if_alone(table, self._lookups, plan, table.origin.composed):
            runs += batches.answer(part, own, plan, 1, self._settings.machine)
        if plan.explains:
            for data in plan.datasets:
                own_runs = [run for run in runs if run.lookup.dataset is data]
                check_winners(table, own_runs, plan.protocol)
            # Naming errors served only those warnings, and costs up to half as much as the scan.
            self._plan = replace(plan, explains=False)
        return runs

    def _analogy_rows(self, run: Run) -> Iterator[Row]:
        lookup, plan = run.lookup, self._plan
        if (key := (lookup.dataset.name, lookup.per_pair)) not in self._selections:
            self._selections[key] = [
                (scope, Selection(lookup, scope, plan.protocol.unknown_wrong))
                for scope in scopes(lookup.dataset)
                if scope.category is None
            ]
        for scope, selection in self._selections[key]:
            row: dict[str, Any] = {"dataset": key[0], "method": run.method.name}
            row |= {"group": scope.group, "covered": len(selection.chosen)}
            for name, credit in selection.credits(run, plan.ks).items():
                row |= with_interval(name, selection.accuracy(credit))
            row["mean_similarity"] = mean_or_none(run.closeness.similarity[selection.chosen])
            row["coverage"] = row["covered"] / selection.questions if selection.questions else None
            yield row

    def _warn_if_questions_change(self, rows: list[Row]) -> None:
        covered = {row["dataset"]: row["covered"] for row in rows[::-1] if not row.get("group")}
        changed = [name for name, count in self._covered.items() if covered[name] != count]
        if changed and not self._plan.protocol.unknown_wrong:
            name = changed[-1]
            warn(
                f"The model covered {self._covered[name]:,} items of {name} and now covers "
                f"{covered[name]:,}, so its steps are scored on different questions. "
                f"{option('unknown_wrong')} scores each on all of them."
            )
        self._covered = covered
