"""`fill` and `choose`, which put a relation to work."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


def fill(
    arguments: Annotated[
        list[str],
        a.words_after_vectors(
            "TABLE", "TABLE: rows with two words are examples, and blank answers get filled."
        ),
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the table, filled in."),
    ] = None,
    min_confidence: Annotated[
        float,
        Option(min=0, max=1, metavar="CHANCE", help="Only suggest an answer that is less sure."),
    ] = 0.5,
    *,
    outputs: Outputs,
    **options: Unpack[o.SearchOptions],
) -> None:
    """Fill in a table's blank cells from its examples.

    For example: wordturn fill capitals.csv -o filled.csv

    The table gains the columns suggestion and confidence. Correct it and fill it in again: your
    changes become examples. With --candidates, only the listed words can be answers.
    """
    *vectors, table = arguments
    if len(vectors) > 1:
        raise BadParameter(f"expected [VECTORS] TABLE; got {len(arguments)} arguments.")
    outputs.check(arguments, options, output)
    source = a.or_default(vectors[0] if vectors else None)
    result = wt.fill(source, table, min_confidence=min_confidence, **options)
    if output:
        result.save_table(output)
    outputs.deliver(result)
    tell(f"Wrote {output}" if output else "Add -o FILE to write the table, filled in.")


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
