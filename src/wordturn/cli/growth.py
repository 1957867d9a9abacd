"""`expand` and `align`."""

from pathlib import Path
from typing import Annotated, Any, Unpack

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.formats.writing import choose_format
from wordturn.report.base import inputs_of
from wordturn.scoring import options as o
from wordturn.tasks.expand import HELD_OUT

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write the enlarged vectors: .vec, .bin or .wt."),
]


def expand(
    vectors: a.VectorsArgument,
    analogies: Annotated[
        str, Argument(metavar="ANALOGIES", help="A file of analogies, or a dataset's name.")
    ],
    output: Output = None,
    method: a.Methods = None,
    holdout: Annotated[
        bool,
        Option("--holdout", help="Instead, rebuild known words, and report how near they land."),
    ] = False,
    *,
    outputs: Outputs,
    **options: Unpack[o.SampleOptions],
) -> None:
    """Add new words, built from analogies.

    Each analogy has three known words and then a new one. The default method is offset.
    """
    if holdout == (output is not None):
        raise BadParameter("give either -o FILE, to write new words, or --holdout.")
    _check(outputs, output, [vectors, analogies], options)
    if holdout:
        outputs.deliver(wt.holdout(vectors, analogies, method or HELD_OUT, **options))
    else:
        _deliver(outputs, output, wt.expand(vectors, analogies, method or "offset", **options))


def align(
    source: Annotated[str, Argument(metavar="SOURCE", help="The vectors to map.")],
    target: Annotated[str, Argument(metavar="TARGET", help="The vectors whose space they go to.")],
    dictionary: Annotated[
        str, Option(metavar="FILE", help="A source word and a target word on each line.")
    ],
    output: Output = None,
    test: Annotated[
        str,
        Option(
            metavar="SHARE|FILE",
            help="The share of source words to hold out, or a test dictionary.",
        ),
    ] = "0.2",
    prefix: Annotated[
        str, Option(metavar="TEXT", help="Put before each source word in the output.")
    ] = "src:",
    csls: Annotated[
        bool, Option(help="Also retrieve by CSLS, which is slow on two large vocabularies.")
    ] = True,
    *,
    outputs: Outputs,
    **options: Unpack[o.SearchOptions],
) -> None:
    """Rotate one vocabulary into another's space.

    --candidates limits the target's vocabulary. The other options apply to both sides.
    """
    _check(outputs, output, [source, target, dictionary, test], options)
    try:
        held: float | str = float(test)
    except ValueError:
        held = test
    result = wt.align(source, target, dictionary, test=held, prefix=prefix, csls=csls, **options)
    _deliver(outputs, output, result)


def _check(outputs: Outputs, output: Path | None, inputs: list[str], options: Any) -> None:
    if output:
        choose_format(output)
    outputs.check(inputs, options, output)


def _deliver(outputs: Outputs, output: Path | None, result: wt.Expansion[Any]) -> None:
    outputs.check(inputs_of(result), {}, output)
    if output:
        result.save_vectors(output)
    outputs.deliver(result)
    if output:
        tell(f"Wrote {output}")
