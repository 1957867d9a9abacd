"""A monitor's later calls against the work that it cannot avoid: the encoding and the scan."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import workload
from measure import duration, medians, seconds, table

import wordturn as wt
from wordturn.questions import words_of
from wordturn.scoring.analogy import batches

ROUNDS = 5


def main(folder: Path) -> None:
    from gensim.models import KeyedVectors
    from sentence_transformers import SentenceTransformer

    warnings.simplefilter("ignore", wt.WordturnWarning)
    spacy, keyed = workload.spacy(folder), KeyedVectors(workload.DIMENSIONS)
    keyed.add_vectors(spacy.words, spacy.matrix)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    print("Google's questions by `offset`; the scan is the search alone, inside `evaluate`\n")
    cases = [
        ("MiniLM-L6, live", model, None),
        ("gensim, 342,918 × 300", keyed, None),
        ("gensim, its first 30,000", keyed, 30_000),
    ]
    headings = ["Model", "Encoding", "Scan", "Later call", "× their sum", "`evaluate().metrics()`"]
    table(headings, (_row(*case) for case in cases))


def _row(name: str, model: Any, limit: int | None) -> list[str]:
    monitor, data = wt.Monitor("google", limit=limit), wt.load_dataset("google")
    vectors, works = wt.load(model, limit=limit), {"encoding": lambda: 0.0}
    if hasattr(model, "encode"):
        words = list(dict.fromkeys([*vectors.words, *(word.lower() for word in words_of(data))]))
        vectors = wt.Vectors(words, wt.embed(model, words).matrix)
        works["encoding"] = partial(seconds, lambda: wt.embed(model, words))
    monitor(model)
    works["scan"] = _scan_of(lambda: wt.evaluate(vectors, data, "offset"))
    works["monitor"] = partial(seconds, lambda: monitor(model))
    works["evaluate"] = partial(
        seconds, lambda: wt.evaluate(model, "google", "offset", limit=limit).metrics()
    )
    encoding, scan, call, plain = medians(ROUNDS, works).values()
    times = [duration(encoding) if encoding else "-", duration(scan), duration(call)]
    return [name, *times, f"{call / (encoding + scan):.2f}", duration(plain)]


def _scan_of(work: Callable[[], object]) -> Callable[[], float]:
    """A clock for the search that `work` makes, which is run again with the same arguments."""
    with mock.patch.object(batches, "rank_among", wraps=batches.rank_among) as search:
        work()
    search.assert_called_once()
    return partial(seconds, lambda: batches.rank_among(*search.call_args.args))
