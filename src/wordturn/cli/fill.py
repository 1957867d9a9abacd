"""`fill` and `choose`, which put a relation to work."""

from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


def choose(
    vectors: a.OptionalVectors = None,
    *,
    dataset: Annotated[
        list[str],
        Option(
            "--dataset",
            "-d",
            metavar="FILE",
            help="JSON Lines with stem, choice and answer, or a table. Repeatable.",
        ),
    ],
    method: a.Methods = None,
    outputs: Outputs,
    **options: Unpack[o.ProtocolOptions],
) -> None:
    """Answer multiple-choice analogies.

    The default method is direction. plane-angle and any that predicts a vector work too.
    """
    outputs.check([vectors, *dataset], options)
    outputs.deliver(wt.choose(a.or_default(vectors), dataset, method or "direction", **options))
