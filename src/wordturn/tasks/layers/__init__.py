"""`layers`: the scores of every hidden state of a transformer."""

from dataclasses import replace
from typing import Unpack

from wordturn.datasets import DatasetsLike
from wordturn.datasets.several import RatingSetsLike
from wordturn.dialect import option, task
from wordturn.errors import ArgumentError
from wordturn.methods.names import MethodsLike
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import EvaluationOptions
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import read_suite
from wordturn.tasks.layers.models import ModelsLike, read_models
from wordturn.tasks.layers.results import Layers
from wordturn.tasks.layers.sweep import sweep_layers


@explicit
def layers(
    model: ModelsLike,
    datasets: DatasetsLike | RatingSetsLike = "google",
    methods: MethodsLike = "paper",
    *,
    regularity: bool = False,
    questions: bool = False,
    **options: Unpack[EvaluationOptions],
) -> Layers:
    """Score every layer of a transformer, or of several, from one pass through each model.

    Each layer's vectors are those of ``load("MODEL::layer=N")``. They go to disk as they are
    made, and are scanned one layer at a time. A transformer encodes any word, so `compose` is
    always on. `threads` is for the scans: PyTorch chooses its own.

    Parameters
    ----------
    model : str or path, or a list or mapping of them
        `hf:OWNER/MODEL` or a model's folder, with any options but the layer, as in
        ``"hf:openai-community/gpt2::pool=last::standardise"``. A mapping's keys name the models.
    datasets
        Sets of analogies, as for `evaluate`, and similarity sets, as for `similarity`.
    methods
        As for `evaluate`.
    regularity : bool
        Also give the measures of `regularity` for each set of analogies.
    questions : bool
        Keep each question's result in each layer. The memory for that grows with the depth.

    Returns
    -------
    Layers
        Those tasks' rows for each layer, with a `layer` key, and a `model` if there are several.
        Layer 0 is the first block's input. `best` has the best layers by each score, `pairwise`
        the tests between the methods in each layer, and `summary` the leading table alone.

    Examples
    --------
    >>> layers("hf:google-t5/t5-small", methods="offset").plot("t5.png")  # doctest: +SKIP
    """
    settings = resolve_options(options)
    models = read_models(model)
    # One note will name the layers that are narrow cones, in place of a warning for each.
    settings = replace(settings, vocabulary=replace(settings.vocabulary, warns_of_cone=False))
    suite = read_suite(datasets, methods, settings)
    if suite.choices:
        raise ArgumentError(
            f"layers takes no multiple choice, such as {suite.choices[0].name}. "
            f"Give {task('compare')} the layers, each as MODEL::layer=N."
        )
    if not suite.plan.datasets and (regularity or questions or settings.raw):
        raise ArgumentError(
            f"{option('regularity')}, {option('raw')} and each question's result are for "
            "analogies, and none were given."
        )
    suite = replace(suite, plan=suite.plan.with_learned_baseline())
    sweeps = [
        sweep_layers(
            name, spec, suite, settings.loading, regularity=regularity, keep_runs=questions
        )
        for name, spec in models.items()
    ]
    return Layers(sweeps)
