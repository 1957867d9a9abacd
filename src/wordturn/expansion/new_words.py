"""Vectors for words that a vocabulary lacks, built from analogies in which they come fourth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordturn.errors import CoverageError
from wordturn.methods import Method, predict
from wordturn.questions import Dataset, words_of
from wordturn.search import Machine, Queries, Sets, rank_answers
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, mean_or_none, unit
from wordturn.vectors import Vectors, find_rows


@dataclass(frozen=True)
class Clues:
    """Analogies whose first three words are known, sorted by their fourth."""

    words: list[str]
    word_of: Ints
    rows: Ints
    """The rows of a, b and c."""
    skipped: Counter[str]
    """How many analogies were of no use, by reason."""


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


def build(vectors: Vectors, clues: Clues, method: Method) -> Built:
    """Each word's mean direction, at the geometric mean of the lengths |c|·|b|/|a|."""
    size = len(clues.words)
    directions, log_lengths, counts = (
        np.zeros((size, vectors.dimensions)),
        np.zeros(size),
        np.zeros(size, int),
    )
    for part in np.array_split(np.arange(len(clues.rows)), len(clues.rows) // 4096 + 1):
        a, b, c = vectors.matrix[clues.rows[part].T]
        predictions = predict(method, unit(a), unit(b), unit(c))
        defined = ~np.isnan(predictions[:, 0])
        owners = clues.word_of[part][defined]
        np.add.at(directions, owners, predictions[defined])
        np.add.at(
            log_lengths,
            owners,
            np.log(lengths(c[defined]) * lengths(b[defined]) / lengths(a[defined])),
        )
        np.add.at(counts, owners, 1)
    shares = np.maximum(counts, 1)
    agreement = lengths(directions) / shares
    directions[agreement < 1e-6] = np.nan
    return Built(unit(directions) * np.exp(log_lengths / shares)[:, None], counts, agreement)


def hold_out(
    vectors: Vectors, clues: Clues, methods: Sequence[Method], machine: Machine
) -> list[dict[str, Any]]:
    """Rebuild each known word without its own vector, and see how near each method lands."""
    row_of = find_rows(vectors, clues.words)
    rows = np.array([row_of[word] for word in clues.words])
    truth = vectors.matrix[rows].astype(np.float64)
    truth[~has_direction(lengths(truth))] = np.nan
    rebuilt = [build(vectors, clues, method).vectors for method in methods]
    # A prediction stays near the c that it started from, so that word is no rival.
    barred = Sets.of(clues.word_of, clues.rows[:, 2], len(rows))
    found = rank_answers(
        vectors,
        Queries.toward(unit(np.concatenate(rebuilt))),
        Sets.join([Sets.from_table(rows[:, None])] * len(methods)),
        Sets.join([barred] * len(methods)),
        1,
        machine,
    )
    return [
        {
            "method": method.name,
            "words": len(rows),
            "undefined": int(np.isnan(guess + truth)[:, 0].sum()),
            "mean_similarity": mean_or_none(np.vecdot(unit(guess), unit(truth))),
            "relative_error": mean_or_none(lengths(guess - truth) / lengths(truth)),
            "accuracy_at_1": float((ranks <= 1).mean()),
            "accuracy_at_10": float((ranks <= 10).mean()),
            "mrr": float((1 / ranks).mean()),
        }
        for method, guess, ranks in zip(
            methods, rebuilt, found.rank.reshape(len(methods), -1), strict=True
        )
    ]
