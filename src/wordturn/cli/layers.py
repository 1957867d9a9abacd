"""`layers`."""

from typing import Annotated, Unpack

from typer import Argument

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import PageOutputs
from wordturn.scoring import options as o


def layers(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A transformer: hf:OWNER/MODEL, or its folder.")
    ],
    *,
    dataset: a.Datasets = None,
    method: a.Methods = None,
    outputs: PageOutputs,
    **options: Unpack[o.EvaluationOptions],
) -> None:
    """Score analogy methods in every layer of a transformer.

    The words are encoded once, and cached. It needs the 'transformers' extra.
    """
    outputs.check([model, *(dataset or [])], options)
    kept = bool(outputs.questions)
    outputs.deliver(
        wt.layers(model, dataset or "google", method or "paper", questions=kept, **options)
    )
