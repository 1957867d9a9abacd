"""Building a word's vector from the analogies in which it comes fourth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordturn.errors import CoverageError
from wordturn.methods.base import MethodRecord, predict
from wordturn.questions import Dataset, words_of
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, find_rows, origin_of


@dataclass(frozen=True)
class Clues:
    """Analogies whose first three words are known, sorted by their fourth."""

    words: list[str]
    word_of: Ints
    rows: Ints
    """The rows of a, b and c."""
    skipped: Counter[str]
    """How many analogies were of no use, by reason."""

    @property
    def facts(self) -> list[tuple[str, str]]:
        return [("Skipped", f"{counted(n, 'question')}: {why}") for why, n in self.skipped.items()]


@dataclass(frozen=True)
class Built:
    vectors: Floats
    """NaN for a word that no analogy could predict."""
    analogies: Ints
    agreement: Floats
    """The length of the mean of a word's unit predictions: 1 if they all coincide."""


def gather(vectors: Vectors, datasets: Sequence[Dataset], *, held_out: bool) -> Clues:
    """The analogies for unknown fourth words, or with `held_out` for known ones."""
    row_of = find_rows(vectors, set().union(*map(words_of, datasets)))
    rows: dict[str, list[tuple[int, int, int]]] = {}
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
                word = dataset.pairs[asked].targets[0] if d is None else vectors.words[d]
                rows.setdefault(word, []).append((a, b, c))
    if not rows:
        reasons = "; ".join(f"in {count:,}, {reason}" for reason, count in skipped.items())
        wanted = "four known words" if held_out else "three known words and then a new one"
        raise CoverageError(
            f"No analogy is of use with {vectors.name}: {reasons}. Each needs {wanted}."
        )
    word_of = np.repeat(np.arange(len(rows)), [len(clues) for clues in rows.values()])
    return Clues(list(rows), word_of, np.concatenate(list(rows.values())), skipped)


def build(vectors: Vectors, clues: Clues, method: MethodRecord) -> Built:
    """Each word's mean direction, at the geometric mean of the lengths |c|·|b|/|a|."""
    size = len(clues.words)
    directions = np.zeros((size, vectors.dimensions))
    log_lengths, counts = np.zeros(size), np.zeros(size, int)
    for part in np.array_split(np.arange(len(clues.rows)), len(clues.rows) // 4096 + 1):
        a, b, c = vectors.matrix[clues.rows[part].T]
        predictions = predict(method, unit(a), unit(b), unit(c))
        defined = ~np.isnan(predictions[:, 0])
        owners = clues.word_of[part][defined]
        np.add.at(directions, owners, predictions[defined])
        length = lengths(c[defined]) * lengths(b[defined]) / lengths(a[defined])
        np.add.at(log_lengths, owners, np.log(length))
        np.add.at(counts, owners, 1)
    shares = np.maximum(counts, 1)
    agreement = lengths(directions) / shares
    directions[agreement < 1e-6] = np.nan
    return Built(unit(directions) * np.exp(log_lengths / shares)[:, None], counts, agreement)


def provenance(vectors: Vectors, datasets: Sequence[Dataset]) -> tuple[str, list[Path]]:
    """A report's signature and input files."""
    files = [*origin_of(vectors).files, *(file for dataset in datasets for file in dataset.files)]
    return sign(vectors=describe_vectors(vectors), data=describe_datasets(datasets)), files
