"""`compare`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.outputs import Outputs
from wordturn.datasets import load_datasets
from wordturn.methods.names import get_methods


def compare(
    vectors: Annotated[
        list[str], Argument(metavar="VECTORS...", help="Two sets of vectors or more.")
    ],
    *,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    baseline: o.Baseline = "offset",
    k: o.Top = 10,
    own_candidates: Annotated[
        bool,
        Option(
            "--own-candidates",
            help="Let each answer from its whole vocabulary, not the shared part.",
        ),
    ] = False,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    rules: o.Rules,
    loading: o.Loading,
    threads: o.Threads = None,
) -> None:
    """Compare vectors on the questions they share.

    Differences are paired, and from the first. The default method is offset; with --html, also
    rotation and two controls.
    """
    if len(vectors) < 2:
        raise BadParameter("give two sets of vectors or more.", param_hint="VECTORS")
    outputs = Outputs(json, save, html, questions).check([*vectors, *(dataset or [])])
    protocol = rules.chosen(loading.limit)
    methods = method or (["offset", "rotation", "only-c", "damped"] if html else ["offset"])
    get_methods([*methods, baseline])
    datasets = load_datasets(dataset or "google")
    systems = [replace(loading, limit=protocol.limit).load(name) for name in vectors]
    outputs.deliver(
        wt.compare(
            systems,
            datasets,
            methods,
            protocol=protocol,
            baseline=baseline,
            k=k,
            common_candidates=not own_candidates,
            threads=threads,
        )
    )
