"""`layers`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.cluster import connected
from wordturn.cli.outputs import Outputs
from wordturn.report import base, figures


def layers(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A transformer: hf:OWNER/MODEL, or its folder.")
    ],
    *,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    details: o.Details = False,
    baseline: o.Baseline = "offset",
    k: o.Top = 10,
    raw: Annotated[bool, Option("--raw", help="Also predict the unnormalised vector.")] = False,
    candidates: o.Candidates = None,
    sample: o.Sample = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw top-1 by layer, as .png, .svg or .pdf.")
    ] = None,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    errors_only: o.ErrorsOnly = False,
    rules: o.Rules,
    loading: o.Loading,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Score analogy methods in every layer of a transformer.

    The words are encoded once, and cached. It needs the 'transformers' extra.
    """
    outputs = Outputs(json, save, html, questions, plot, details=details, errors_only=errors_only)
    outputs.check([model, candidates, *(dataset or [])])
    if plot:
        figures.format_of(plot)
    with connected(scheduler, threads) as client:
        results = wt.layers(
            model,
            dataset or "google",
            method or "paper",
            protocol=rules.chosen(loading.limit),
            baseline=baseline,
            k=k,
            raw=raw,
            candidates=candidates,
            sample=sample,
            skip_bad_lines=loading.skip_bad_lines,
            questions=bool(questions),
            device=loading.device,
            cache=not loading.no_cache,
            threads=threads,
            client=client,
        )
    outputs.check(base.inputs_of(results))
    if plot:
        results.plot(plot)
    if html:
        base.write_lines(results, html, [results.to_html()])
    for path in questions or []:
        (results.errors if errors_only else results.questions).save(path)
    outputs.deliver(results)
