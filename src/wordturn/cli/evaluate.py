"""`evaluate`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.cluster import connected
from wordturn.cli.outputs import Outputs
from wordturn.datasets import load_datasets
from wordturn.methods.names import get_methods


def evaluate(
    vectors: o.OptionalVectors = None,
    *,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    baseline: o.Baseline = "offset",
    k: o.Top = 10,
    raw: Annotated[bool, Option("--raw", help="Also predict the unnormalised vector.")] = False,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    rules: o.Rules,
    loading: o.Loading,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Score analogy methods on datasets.

    The default methods are the paper's four; with --html, the controls too.
    """
    outputs = Outputs(json, save, html, questions).check([vectors, *(dataset or [])])
    protocol = rules.chosen(loading.limit)
    methods = method or (["paper", "controls"] if html else ["paper"])
    get_methods([*methods, baseline])  # A slip here should show before a long load.
    datasets = load_datasets(dataset or "google")
    with connected(scheduler, threads) as client:
        # Workers need a store, and a limited read makes none.
        table = replace(loading, limit=None if client else protocol.limit).load(vectors)
        results = wt.evaluate(
            table,
            datasets,
            methods,
            protocol=protocol,
            baseline=baseline,
            k=k,
            raw=raw,
            threads=threads,
            client=client,
        )
    outputs.deliver(results)
