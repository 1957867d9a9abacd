"""Work that is harder than Google's questions on ordinary vectors, each against an easier twin."""

import subprocess
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import workload
from measure import WORDTURN, duration, medians, run, seconds, table

import wordturn as wt
from wordturn.search import Machine, Queries, nearest_rows

MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"
FILLED = 10_000
CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Peru": "Lima", "Iran": "Tehran", "Cuba": "Havana"}

Timer = Callable[[], float]


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", wt.WordturnWarning)
    table(["Work", "Time", "Against", "Its time", "Ratio"], map(_row, _cases(folder)))
    table(["Work", "Time"], ([name, duration(seconds(work))] for name, work in _large(folder)))


def _row(case: tuple[str, Timer, str, Timer]) -> list[str]:
    name, timer, other, twin = case
    ours, theirs = medians(5, {"ours": timer, "theirs": twin}).values()
    return [name, duration(ours), other, duration(theirs), f"{ours / theirs:.1f}×"]


def _warm(task: Callable[..., object], *arguments: object) -> Timer:
    task(*arguments)
    return partial(seconds, partial(task, *arguments))


def _cases(folder: Path) -> Iterator[tuple[str, Timer, str, Timer]]:
    real, small = workload.spacy(folder), wt.load(MINILM)
    words, units = real.words[:100_000], workload.units(real.matrix[:100_000])
    axis = workload.units(np.random.default_rng(0).standard_normal((1, real.dimensions), "f4"))
    cone, spread = (_warm(wt.evaluate, wt.Vectors(words, x)) for x in (units + 70 * axis, units))
    yield "`paper` where two words' cosine is 0.9998", cone, "The same, spread out", spread
    bats = _warm(wt.evaluate, real, wt.load_dataset("bats"))
    yield "`paper` on BATS, 5× the questions", bats, "Google's", _warm(wt.evaluate, real)
    consensus, offset = (_warm(wt.evaluate, small, "google", m) for m in ("consensus", "offset"))
    yield "`consensus` on MiniLM's table", consensus, "`offset`", offset
    command = partial(run, [*WORDTURN, "evaluate"], stderr=subprocess.DEVNULL)
    command()
    whole, call = lambda: command().seconds, _warm(wt.evaluate, small)
    yield "The command `wordturn evaluate`", whole, "Its call of `evaluate`", call
    for name, vectors in (("`en_core_web_lg`", real), ("MiniLM's table", small)):
        asked = vectors.words[5000 : 5000 + FILLED]
        queries = Queries.toward(workload.units(wt.Relation(vectors, CAPITALS).apply(asked)))
        plain = _warm(nearest_rows, vectors, queries, 10, Machine())
        filled = _warm(wt.fill, vectors, CAPITALS, asked)
        yield f"`fill` of {FILLED:,} words, {name}", filled, "A plain scan for as many", plain


def _large(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    real = workload.spacy(folder)
    pairs = list(zip(real.words[1000:3000], real.words[3000:5000], strict=True))
    yield "`regularity` of 2,000 pairs", partial(wt.regularity, real, pairs)
    wide = workload.widened(real, 5000, 4096)
    fit = partial(wt.Relation, wide, pairs, "orthogonal")
    yield "An orthogonal `Relation` of 2,000 pairs in 4,096 dimensions", fit
