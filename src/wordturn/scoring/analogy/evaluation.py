"""Every method on every dataset, for one set of vectors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordturn.errors import warn
from wordturn.methods.base import CONTROLS
from wordturn.questions import Dataset
from wordturn.scoring.analogy import batches
from wordturn.scoring.analogy.candidates import as_if_alone, own_words
from wordturn.scoring.analogy.lookup import Lookup, look_up
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import Machine
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.wording import quoted
from wordturn.vectors import Vectors, describe_respelled

MOST_TOP_LISTS = 4_000_000
"""With more answers than this, only the first word of each is kept. Ranks stay exact."""


@dataclass(frozen=True)
class Evaluation:
    """Per-question results, from which every table is derived. It keeps no hold on the matrix."""

    name: str
    words: list[str]
    dimensions: int
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]
    skipped_lines: int
    respelled: str
    plan: Plan
    lookups: Sequence[Lookup]
    runs: Sequence[Run]
    top_lists_cut: bool

    @property
    def asked(self) -> list[Lookup]:
        """The questions that were answered. A dataset has two sets if only some methods learn."""
        return [
            lookup.as_asked_of(family[0])
            for lookup in self.lookups
            for family in self.plan.families
        ]

    def runs_on(self, dataset: Dataset) -> list[Run]:
        return [run for run in self.runs if run.lookup.dataset.name == dataset.name]

    def baseline_of(self, run: Run) -> Run | None:
        """The baseline's run on the same questions, if it was among the methods."""
        baseline = self.plan.baseline_for(run.method)
        runs = self.runs_on(run.lookup.dataset)
        return next((other for other in runs if other.method == baseline), None)


def signature(evaluations: Sequence[Evaluation], **more: str) -> str:
    plan = evaluations[0].plan
    return sign(
        vectors="+".join(evaluation.identity for evaluation in evaluations),
        data=describe_datasets(plan.datasets),
        rules=str(plan.protocol),
        baseline="+".join(plan.baseline_for(family[0]).name for family in plan.families),
        **({"within": plan.vocabulary.within} if plan.vocabulary.within else {}),
        **({"examples": plan.examples} if plan.examples else {}),
        **more,
    )


def vocabulary_for(vectors: Vectors, plan: Plan) -> Vectors:
    """The vectors with the plan's composed words, and cut down to its candidates."""
    words = {word for dataset in plan.datasets for word in own_words(dataset, plan)}
    return plan.vocabulary.for_search(vectors, words)


def look_up_all(vectors: Vectors, plan: Plan) -> list[Lookup]:
    """Each dataset's questions, which are one for each pair if every method is learned."""
    first = plan.families[0][0]
    lookups = [look_up(vectors, data, plan.protocol).as_asked_of(first) for data in plan.datasets]
    for lookup in lookups:
        lookup.coverage().check(vectors, plan.protocol)
    return lookups


def run(
    vectors: Vectors,
    lookups: Sequence[Lookup],
    plan: Plan,
    machine: Machine,
    added: Collection[str] | None = None,
) -> Evaluation:
    """`added` are the words that only the datasets brought in: by default, the composed ones."""
    added = vectors.origin.composed if added is None else added
    answers = sum(len(lookup.covered_questions) for lookup in lookups) * len(plan.methods)
    cut = answers > MOST_TOP_LISTS and plan.top > 1
    top = 1 if cut else min(plan.top, len(vectors))
    runs = []
    for table, own in as_if_alone(vectors, lookups, plan, added):
        runs += batches.answer(table, own, plan, top, machine)
    evaluation = Evaluation(
        name=vectors.name,
        words=vectors.words,
        dimensions=vectors.dimensions,
        identity=describe_vectors(vectors),
        files=(*vectors.origin.files, *(file for data in plan.datasets for file in data.files)),
        skipped_lines=vectors.origin.skipped_lines,
        respelled=describe_respelled(vectors),
        plan=plan.without_users_code(),
        lookups=lookups,
        runs=runs,
        top_lists_cut=cut,
    )
    for dataset in plan.datasets:
        _warn_of_copies(vectors, evaluation.runs_on(dataset))
    return evaluation


def _warn_of_copies(vectors: Vectors, runs: Sequence[Run]) -> None:
    """Warn if, on one dataset, words that have the very vector of a barred input are answers."""
    # A control aims at an input on purpose.
    first = next((one for one in runs if one.method.kind not in CONTROLS), runs[0])
    copies = first.errors.copy
    if not copies.any():
        return
    place = int(copies.argmax())
    a, b, c = (quoted(vectors.words[row]) for row in first.lookup.rows[place, :3])
    question = c if first.lookup.per_pair else f"{a} : {b} :: {c}"
    warn(
        f"With {vectors.name}, {copies.sum():,} of {first.method.name}'s {len(copies):,} answers "
        f"on {first.lookup.dataset.name} ({copies.mean():.1%}) are exact copies of a barred input, "
        f"as {quoted(vectors.words[first.scores.prediction[place]])} is for {question}. Several "
        "words have one vector, which lowers the score. Keep one word of each, or load the "
        "original model."
    )
