"""A monitor's later calls, against scoring the same gensim model afresh."""

import warnings
from functools import partial
from pathlib import Path

import workload
from measure import duration, medians, seconds, table

import wordturn as wt

ROUNDS = 3


def main(folder: Path) -> None:
    from gensim.models import KeyedVectors

    warnings.simplefilter("ignore", wt.WordturnWarning)
    spacy = workload.spacy(folder)
    model = KeyedVectors(spacy.dimensions)
    model.add_vectors(spacy.words, spacy.matrix)
    rows = []
    for limit in (30_000, len(spacy)):
        monitor = wt.Monitor("google", limit=limit)
        monitor(model)
        works = {
            "monitor": partial(seconds, partial(monitor, model)),
            "evaluate": partial(seconds, partial(_afresh, model, limit)),
        }
        times = map(duration, medians(ROUNDS, works).values())
        rows.append([f"{limit:,} × {spacy.dimensions}", *times])
    table(["A gensim model", "A monitor's call", "`evaluate(...).metrics()`"], rows)


def _afresh(model: object, limit: int) -> None:
    wt.evaluate(model, "google", "offset", limit=limit).metrics()
