"""`evaluate`: scoring analogy methods on datasets."""

from typing import Unpack

from wordturn.datasets import DatasetsLike
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.report.analogy.pictures import sample_pairs
from wordturn.report.analogy.results import Results
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import EvaluationOptions
from wordturn.scoring.settings import resolve_options


@explicit
def evaluate(
    vectors: VectorsLike,
    datasets: DatasetsLike = "google",
    methods: MethodsLike = "paper",
    **options: Unpack[EvaluationOptions],
) -> Results:
    """Score analogy methods on datasets, exactly, in one pass over the vocabulary.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    datasets : dataset, or a list of them
        Anything that `load_dataset` takes.
    methods : str, Method or learner, or a list of them
        Names such as ``"rotation"`` or ``"damped:fraction=0.3"``; ``"paper"`` names the paper's
        four. A learner is any object with ``fit(sources, targets)`` and ``predict(sources)``.
        If any method is learned, its baseline is scored too, and comes last.

    Returns
    -------
    Results
        A row for each dataset, category and method.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> evaluate(toy, questions, ["offset", "rotation"]).accuracy(method="rotation")
    1.0
    """
    settings = resolve_options(options)
    plan = make_plan(settings.datasets(datasets), methods, settings).with_learned_baseline()
    table = vocabulary_for(settings.load(vectors), plan)
    lookups = look_up_all(table, plan)
    evaluation = run(table, lookups, plan, settings.machine)
    return Results([evaluation], [lookups], [sample_pairs(table, lookups)])
