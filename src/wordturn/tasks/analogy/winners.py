"""Refusing a score that rests on no question, and warning of one that could mislead."""

from collections.abc import Sequence

import numpy as np

from wordturn.errors import CoverageError, warn
from wordturn.methods.base import CONTROLS
from wordturn.protocol import Protocol
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted, quoted, some, suggestion
from wordturn.tasks.analogy.lookup import Lookup
from wordturn.tasks.analogy.scoring import Run
from wordturn.vectors import Vectors

_LOW_COVERAGE = 0.5
_MANY_VARIANTS = 0.005
"""A smaller share of case variants moves no score by half a point."""


def require_coverage(vectors: Vectors, lookup: Lookup, protocol: Protocol) -> None:
    if not lookup.covered.any():
        raise CoverageError(_describe_gap(vectors, lookup, protocol))


def check_coverage(vectors: Vectors, lookup: Lookup, protocol: Protocol) -> None:
    require_coverage(vectors, lookup, protocol)
    if lookup.covered.mean() < _LOW_COVERAGE:
        warn(_describe_gap(vectors, lookup, protocol))


def check_winners(vectors: Vectors, runs: Sequence[Run], protocol: Protocol) -> None:
    """Warn where barred inputs win under other spellings. The runs are those of one dataset."""
    # A control aims at an input on purpose.
    run = next((run for run in runs if run.method.kind not in CONTROLS), runs[0])
    errors, total = run.errors, len(run.errors.kind)

    def describe(which: Bools, what: str) -> str:
        first = int(which.argmax())
        a, b, c = (vectors.words[row] for row in run.lookup.rows[first, :3])
        question = c if run.lookup.per_pair else f"{a} : {b} :: {c}"
        return (
            f"With {vectors.name}, {np.count_nonzero(which):,} of {run.method.name}'s {total:,} "
            f"answers on {run.lookup.dataset.name} ({which.mean():.1%}) are {what} of a barred "
            f"input, as {quoted(vectors.words[run.scores.prediction[first]])} is for {question}."
        )

    if errors.copy.any():
        warn(
            f"{describe(errors.copy, 'exact copies')} Several words have one vector, which lowers "
            "the score. Keep one word of each, or load the original model."
        )
    case = " --case fold" if protocol.case == "exact" else ""
    if errors.case_variant.mean() >= _MANY_VARIANTS and (case or not protocol.skip_variants):
        warn(
            f"{describe(errors.case_variant, 'case variants')} "
            f"--skip-variants{case} (skip_variants=True) passes over them."
        )


def _describe_gap(vectors: Vectors, lookup: Lookup, protocol: Protocol) -> str:
    covered, total = int(lookup.covered.sum()), len(lookup.dataset)
    missing = list(lookup.missing_words())
    offer = suggestion(missing[0], vectors.words)
    lacks = f"It lacks {some(missing)}." + (offer and f" For {quoted(missing[0])}:{offer}")
    if (possible := int(lookup.all_of(lookup.composable).sum())) > covered:
        remedy = f"--compose (compose=True) would cover {possible:,}"
    else:
        remedy = "Check that the vectors and the questions are in one language"
        remedy += ", in the same case" if protocol.case == "exact" else ""
    remedy += "." if protocol.limit is None else ", or raise the limit."
    subject = f"{vectors.name} ({counted(len(vectors), 'word')})"
    questions = f"the {counted(total, 'question')} in {lookup.dataset.name}"
    if not covered:
        return f"{subject} covers none of {questions}, so there is no score. {lacks} {remedy}"
    return (
        f"{subject} covers only {covered:,} of {questions}, so its score says little about the "
        f"whole set. {lacks} {remedy}"
    )
