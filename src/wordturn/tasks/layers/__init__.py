"""`layers`: the analogies in every hidden state of a transformer."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from wordturn.datasets import DatasetLike
from wordturn.encoders import transformer
from wordturn.errors import ArgumentError, WordturnWarning
from wordturn.formats import Loading, as_vectors
from wordturn.methods.base import PAPER
from wordturn.methods.names import MethodLike, MethodsLike
from wordturn.protocol import Protocol
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.vocabulary import CandidatesLike
from wordturn.search import Machine
from wordturn.support import progress
from wordturn.support.files import PathLike
from wordturn.tasks.layers.results import Layer, Layers
from wordturn.vectors import amended


def layers(
    model: PathLike,
    datasets: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodsLike = PAPER,
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    raw: bool = False,
    candidates: CandidatesLike = None,
    sample: int | None = None,
    skip_bad_lines: bool = False,
    questions: bool = False,
    device: str | None = None,
    cache: bool = True,
    threads: int | None = None,
    client: Any = None,
    **rules: Any,
) -> Layers:
    """Score analogy methods in every layer of a transformer, from one pass through the model.

    Each layer's vectors are those of ``load("MODEL::layer=N")``. They go to disk as they are
    made, and are scanned one layer at a time.

    Parameters
    ----------
    model : str or path
        `hf:OWNER/MODEL`, or a model's folder.
    datasets, methods, protocol, baseline, k, raw, candidates, sample, skip_bad_lines
        As for `evaluate`.
    limit : int, optional
        Use only the first words of the token table, and the datasets' own.
    questions : bool
        Keep each question's result in each layer. The memory for that grows with the depth.
    device, cache
        As for `load`.
    threads, client, **rules
        As for `evaluate`. `threads` is for the scans: PyTorch chooses its own.

    Returns
    -------
    Layers
        `evaluate`'s rows for each layer, with a `layer` key. Layer 0 is the first block's input.

    Examples
    --------
    >>> layers("hf:google-t5/t5-small", methods="offset").plot("t5.png")  # doctest: +SKIP
    """
    machine = Machine(threads, client)
    plan = make_plan(
        datasets, methods, protocol, baseline, limit, k, raw,
        candidates=candidates, sample=sample, skip_bad_lines=skip_bad_lines, **rules,
    )  # fmt: skip
    first = as_vectors(_first_layer(model), Loading(plan.protocol.limit, cache, device))
    name = first.name.rpartition("::")[0]
    scored: list[Layer] = []
    given: set[str] = set()
    with progress.task("Scoring layers", transformer.depth(first) + 1) as advance:
        for number, table in enumerate(transformer.every_layer(first, name)):
            with _new_advice_only(given):
                table = vocabulary_for(table, plan)
                lookups = look_up_all(table, plan)
                table = amended(table, name=f"{name}::layer={number}")
                scored.append(Layer.summarised(run(table, lookups, plan, machine), questions))
            advance(1)
    return Layers(name, scored)


@contextmanager
def _new_advice_only(given: set[str]) -> Iterator[None]:
    """Drop each warning whose remedy, its last sentence, was given for an earlier layer."""
    with warnings.catch_warnings(record=True, action="always", category=WordturnWarning) as caught:
        yield
    earlier = given.copy()
    for one in caught:
        remedy = str(one.message).rpartition(". ")[2]
        given.add(remedy)
        if remedy not in earlier:
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)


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
