"""Building a word's vector from the analogies in which it comes fourth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.dialect import option
from wordturn.encoders import are_composed
from wordturn.errors import CoverageError
from wordturn.methods.base import MethodRecord, predict
from wordturn.questions import Dataset, words_of
from wordturn.scoring.settings import Settings
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, describe_missing, find_rows, rows_if_composed


@dataclass(frozen=True)
class Clues:
    """Analogies whose first three words are known, sorted by their fourth."""

    words: list[str]
    word_of: Ints
    rows: Ints
    """The rows of a, b and c."""
    skipped: Counter[str]
    """How many analogies were of no use, by reason."""
    facts: list[tuple[str, str]]


@dataclass(frozen=True)
class Built:
    vectors: Floats
    """NaN for a word that no analogy could predict."""
    analogies: Ints
    composed: Ints
    """How many of a word's analogies have a composed word."""
    agreement: Floats
    """The length of the mean of a word's unit predictions: 1 if they all coincide."""


def given_words(vectors: Vectors, datasets: Sequence[Dataset], case: Case) -> set[str]:
    """The analogies' words, less those that are to be built."""
    words, fold = set().union(*map(words_of, datasets)), KEYS[case]
    known = find_rows(vectors, words, case).keys()
    asked = [data.pairs[index] for data in datasets for index in np.unique(data.questions[:, 1])]
    new = {fold(word) for pair in asked if known.isdisjoint(pair.targets) for word in pair.targets}
    return {word for word in words if fold(word) not in new}


def collect(vectors: Vectors, datasets: Sequence[Dataset], case: Case, *, held_out: bool) -> Clues:
    """The analogies for unknown fourth words, or with `held_out` for known ones."""
    words = set().union(*map(words_of, datasets))
    row_of = find_rows(vectors, words, case)
    rows, skipped = _sort(datasets, row_of, held_out)
    given, gained = words if held_out else given_words(vectors, datasets, case), 0
    if more := rows_if_composed(vectors, given, case):
        gained = skipped.total() - _sort(datasets, row_of | more, held_out)[1].total()
    remedy = ""
    if gained > 0:
        remedy = f"{option('compose')} would make use of {counted(gained, 'more question')}"
    if not rows:
        reasons = "; ".join(f"in {count:,}, {reason}" for reason, count in skipped.items())
        wanted = "four known words" if held_out else "three known words and then a new one"
        sentences = [
            f"No analogy is of use with {vectors.name}: {reasons}. Each needs {wanted}.",
            describe_missing(vectors, sorted(given - row_of.keys())),
            remedy and f"{remedy}.",
        ]
        raise CoverageError(" ".join(filter(None, sentences)))
    facts = [("Skipped", f"{counted(count, 'question')}: {why}") for why, count in skipped.items()]
    if lines := sum(dataset.skipped_lines for dataset in datasets):
        facts.append(("Skipped", counted(lines, "bad line")))
    if made := vectors.origin.composed:
        facts.append(("Composed", counted(len(made), "word")))
    if remedy:
        facts.append(("Missing", remedy))
    fourth = [word if isinstance(word, str) else vectors.words[word] for word in rows]
    word_of = np.repeat(np.arange(len(rows)), [len(clues) for clues in rows.values()])
    return Clues(fourth, word_of, np.concatenate(list(rows.values())), skipped, facts)


def _sort(
    datasets: Sequence[Dataset], row_of: Mapping[str, int], held_out: bool
) -> tuple[dict[str | int, list[tuple[int, int, int]]], Counter[str]]:
    """The rows of a, b and c by fourth word (its row, if it has one), and the questions skipped."""
    rows: dict[str | int, list[tuple[int, int, int]]] = {}
    skipped: Counter[str] = Counter()
    for dataset in datasets:
        sources = [row_of.get(pair.source) for pair in dataset.pairs]
        targets = [next((row_of[w] for w in p.targets if w in row_of), None) for p in dataset.pairs]
        for example, asked in dataset.questions.tolist():
            a, b, c, d = sources[example], targets[example], sources[asked], targets[asked]
            if a is None or b is None or c is None:
                skipped["one of the first three words is unknown"] += 1
            elif held_out and d is None:
                skipped["the fourth word is unknown"] += 1
            elif not held_out and d is not None:
                skipped["the fourth word is already known"] += 1
            elif d in (a, b, c):
                skipped["the fourth word is also among the first three"] += 1
            else:
                fourth = dataset.pairs[asked].targets[0] if d is None else d
                rows.setdefault(fourth, []).append((a, b, c))
    return rows, skipped


def build(vectors: Vectors, clues: Clues, method: MethodRecord) -> Built:
    """Each word's mean direction, at the geometric mean of the lengths |c|·|b|/|a|."""
    size = len(clues.words)
    directions = np.zeros((size, vectors.dimensions))
    log_lengths, counts, composed = np.zeros(size), np.zeros(size, int), np.zeros(size, int)
    for part in np.array_split(np.arange(len(clues.rows)), len(clues.rows) // 4096 + 1):
        a, b, c = vectors.matrix[clues.rows[part].T]
        predictions = predict(method, unit(a), unit(b), unit(c))
        defined = ~np.isnan(predictions[:, 0])
        owners = clues.word_of[part][defined]
        np.add.at(directions, owners, predictions[defined])
        length = lengths(c[defined]) * lengths(b[defined]) / lengths(a[defined])
        np.add.at(log_lengths, owners, np.log(length))
        np.add.at(counts, owners, 1)
        np.add.at(composed, owners, are_composed(vectors, clues.rows[part][defined]).any(axis=1))
    shares = np.maximum(counts, 1)
    agreement = lengths(directions) / shares
    directions[agreement < 1e-6] = np.nan
    made = unit(directions) * np.exp(log_lengths / shares)[:, None]
    return Built(made, counts, composed, agreement)


def provenance(
    vectors: Vectors, datasets: Sequence[Dataset], settings: Settings
) -> tuple[str, list[Path]]:
    """A report's signature and input files."""
    files = [*vectors.origin.files, *(file for dataset in datasets for file in dataset.files)]
    return sign(
        vectors=describe_vectors(vectors), data=describe_datasets(datasets), **settings.signed
    ), files
