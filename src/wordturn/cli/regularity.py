"""`regularity`."""

from typing import Annotated

from typer import Option

from wordturn.cli import options as o
from wordturn.cli.outputs import Outputs
from wordturn.datasets import load_datasets
from wordturn.protocol import Protocol
from wordturn.tasks.regularity import regularity as measure


def regularity(
    vectors: o.OptionalVectors = None,
    dataset: o.Datasets = None,
    case: Annotated[
        str, Option(metavar="RULE", help="Look words up by fold, exact, upper or ascii-upper.")
    ] = "fold",
    compose: o.Compose = False,
    json: o.Json = None,
    save: o.Save = None,
    *,
    loading: o.Loading,
) -> None:
    """Measure how alike each category's pairs are."""
    outputs = Outputs(json, save).check([vectors, *(dataset or [])])
    rule = Protocol.named("standard", case=case).case
    datasets = load_datasets(dataset or "google", skip_bad_lines=loading.skip_bad_lines)
    table = loading.load(vectors)
    outputs.deliver(measure(table, datasets, case=rule, compose=compose))
