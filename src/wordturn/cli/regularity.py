"""`regularity`."""

from typing import Unpack

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


def regularity(
    vectors: a.OptionalVectors = None,
    *,
    dataset: a.Datasets = None,
    outputs: Outputs,
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Measure how alike each category's pairs are."""
    outputs.check([vectors, *(dataset or [])], options)
    outputs.deliver(wt.regularity(a.or_default(vectors), dataset or "google", **options))
