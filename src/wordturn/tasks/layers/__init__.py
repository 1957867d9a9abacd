"""`layers`: the analogies in every hidden state of a transformer."""

import os
from typing import Unpack

from wordturn.datasets import DatasetsLike
from wordturn.encoders import transformer
from wordturn.errors import ArgumentError, Site, new_warnings_only
from wordturn.methods.base import PAPER
from wordturn.methods.names import MethodsLike
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import EvaluationOptions
from wordturn.scoring.settings import gather
from wordturn.support import progress
from wordturn.support.files import PathLike
from wordturn.tasks.layers.results import Layer, Layers
from wordturn.vectors import amended


@explicit
def layers(
    model: PathLike,
    datasets: DatasetsLike = "google",
    methods: MethodsLike = PAPER,
    *,
    questions: bool = False,
    **rules: Unpack[EvaluationOptions],
) -> Layers:
    """Score analogy methods in every layer of a transformer, from one pass through the model.

    Each layer's vectors are those of ``load("MODEL::layer=N")``. They go to disk as they are
    made, and are scanned one layer at a time. A transformer encodes any word, so `compose` is
    always on. `threads` is for the scans: PyTorch chooses its own.

    Parameters
    ----------
    model : str or path
        `hf:OWNER/MODEL`, or a model's folder.
    datasets, methods
        As for `evaluate`.
    questions : bool
        Keep each question's result in each layer. The memory for that grows with the depth.

    Returns
    -------
    Layers
        `evaluate`'s rows for each layer, with a `layer` key. Layer 0 is the first block's input.

    Examples
    --------
    >>> layers("hf:google-t5/t5-small", methods="offset").plot("t5.png")  # doctest: +SKIP
    """
    given = gather(rules)
    plan = make_plan(given.datasets(datasets), methods, given)
    first = given.load(_first_layer(model))
    name = first.name.rpartition("::")[0]
    scored: list[Layer] = []
    warned: set[Site] = set()
    with progress.task("Scoring layers", transformer.depth(first) + 1) as advance:
        for number, table in enumerate(transformer.every_layer(first, name)):
            with new_warnings_only(warned):
                table = vocabulary_for(table, plan)
                lookups = look_up_all(table, plan)
                table = amended(table, name=f"{name}::layer={number}")
                scored.append(Layer.summarised(run(table, lookups, plan, given.machine), questions))
            advance(1)
    return Layers(name, scored)


def _first_layer(model: PathLike) -> str:
    if not isinstance(model, str | os.PathLike):
        raise ArgumentError(
            f"Expected hf:OWNER/MODEL or a model's folder; got {type(model).__name__}. "
            "Write a model that is in memory to a folder, with its and its tokenizer's "
            "save_pretrained."
        )
    spec = os.fspath(model)
    if "::" in spec:
        raise ArgumentError(
            f"layers scores every layer, so give it {spec.partition('::')[0]} alone. "
            f"To score {spec}, use evaluate."
        )
    if not spec.startswith("hf:") and not os.path.isdir(os.path.expanduser(spec)):
        raise ArgumentError(
            f"{spec!r} is neither hf:OWNER/MODEL nor a model's folder, and only a transformer has "
            "layers. To score a table of vectors, use evaluate."
        )
    return f"{spec}::layer=0"
