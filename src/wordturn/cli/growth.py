"""`expand` and `align`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.outputs import Outputs
from wordturn.datasets import Dictionary, load_datasets, load_dictionary
from wordturn.formats.writing import choose_format
from wordturn.report.base import inputs_of
from wordturn.scoring.vocabulary import read_candidates
from wordturn.tasks.expand import HELD_OUT, Expansion

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write the enlarged vectors: .vec, .bin or .wt."),
]


def expand(
    vectors: o.VectorsArgument,
    analogies: Annotated[
        str, Argument(metavar="ANALOGIES", help="A file of analogies, or a dataset's name.")
    ],
    output: Output = None,
    method: o.Methods = None,
    holdout: Annotated[
        bool,
        Option("--holdout", help="Instead, rebuild known words, and report how near they land."),
    ] = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    sample: o.Sample = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Add new words, built from analogies.

    Each analogy has three known words and then a new one. The default method is offset.
    """
    if holdout == (output is not None):
        raise BadParameter("give either -o FILE, to write new words, or --holdout.")
    if not holdout and len(method or []) > 1:
        raise BadParameter("one method builds the new words.", param_hint="--method")
    outputs = _checked(Outputs(json, save, other=output), [vectors, analogies, candidates])
    datasets = load_datasets(analogies, sample=sample, skip_bad_lines=loading.skip_bad_lines)
    listed, table = read_candidates(candidates), loading.load(vectors)
    options: dict[str, Any] = {"compose": compose, "candidates": listed, "threads": threads}
    if holdout:
        outputs.deliver(wt.holdout(table, datasets, method or HELD_OUT, **options))
    else:
        _deliver(outputs, wt.expand(table, datasets, *(method or []), **options))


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
    compose: o.Compose = False,
    candidates: Annotated[
        str | None,
        Option(metavar="FILE", help="A word list. It and the translations are the target's words."),
    ] = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Rotate one vocabulary into another's space."""
    inputs = [source, target, dictionary, test, candidates]
    outputs = _checked(Outputs(json, save, other=output), inputs)
    # The small files are read first, so that a slip in one shows before a long load.
    read = partial(load_dictionary, skip_bad_lines=loading.skip_bad_lines)
    pairs, listed = read(dictionary), read_candidates(candidates)
    try:
        held: float | Dictionary = float(test)
    except ValueError:
        held = read(test)
    result = wt.align(
        loading.load(source),
        loading.load(target),
        pairs,
        test=held,
        prefix=prefix,
        csls=csls,
        compose=compose,
        candidates=listed,
        threads=threads,
    )
    _deliver(outputs, result)


def _checked(outputs: Outputs, inputs: list[str | None]) -> Outputs:
    if outputs.other:
        choose_format(outputs.other)
    return outputs.check(inputs)


def _deliver(outputs: Outputs, result: Expansion[Any]) -> None:
    if outputs.check(inputs_of(result)).other:
        result.save_vectors(outputs.other or "")
    outputs.deliver(result)
