"""`layers`."""

from typing import Annotated, Unpack

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import PageOutputs
from wordturn.datasets import is_ratings
from wordturn.scoring import options as o


def layers(
    model: Annotated[
        list[str],
        Argument(
            metavar="MODEL...",
            help="hf:OWNER/MODEL or a model's folder, with any options but the layer, such as "
            "::standardise.",
        ),
    ],
    *,
    dataset: a.Datasets = None,
    method: a.Methods = None,
    name: a.Names = None,
    regularity: Annotated[
        bool, Option("--regularity", help="Also measure OCS and PCS in each layer.")
    ] = False,
    summary: a.Summary = False,
    outputs: PageOutputs,
    **options: Unpack[o.EvaluationOptions],
) -> None:
    """Score every layer of a transformer, or of several.

    Datasets may be analogies or similarity sets. The words are encoded once, and cached. It needs
    the 'transformers' extra.
    """
    outputs.check([*model, *(dataset or [])], options)
    if (method or options["client"]) and all(map(is_ratings, dataset or ["google"])):
        raise BadParameter("--method and --scheduler need analogies.", param_hint="-d")
    results = wt.layers(
        a.named(model, name),
        dataset or "google",
        method or "paper",
        regularity=regularity,
        questions=bool(outputs.questions),
        **options,
    )
    outputs.deliver(results, saved=results.summary if summary else None)
