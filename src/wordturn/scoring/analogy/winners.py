"""Warnings that barred inputs win under other spellings, which lowers a score."""

from collections.abc import Sequence

import numpy as np

from wordturn.errors import warn
from wordturn.methods.base import CONTROLS
from wordturn.protocol import Protocol
from wordturn.scoring.analogy.verdicts import Run
from wordturn.support.arrays import Bools
from wordturn.support.wording import quoted
from wordturn.vectors import Vectors


def check_winners(vectors: Vectors, runs: Sequence[Run], protocol: Protocol) -> None:
    """The runs are those of one dataset."""
    # A control aims at an input on purpose.
    run = next((run for run in runs if run.method.kind not in CONTROLS), runs[0])
    errors = run.errors
    total = len(run.errors.kind)

    def describe(which: Bools, what: str) -> str:
        first = int(which.argmax())
        a, b, c = (quoted(vectors.words[row]) for row in run.lookup.rows[first, :3])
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
