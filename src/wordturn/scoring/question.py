"""One question, with one example pair or several, and each method's answers to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordturn.casing import KEYS
from wordturn.datasets.memory import rows_of
from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord, weigh_vectors
from wordturn.methods.consensus.reranking import depth, reranked
from wordturn.methods.learned import Examples
from wordturn.methods.names import get_method
from wordturn.protocol import Protocol
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, Ranking, composed_note, rankings
from wordturn.scoring.settings import Settings
from wordturn.search import NO_ROW, Found, Machine, Queries, Sets, nearest_rows
from wordturn.support.arrays import Ints, unit
from wordturn.support.wording import quoted, some
from wordturn.vectors import Vectors, require_rows

PairsLike = Iterable[Sequence[str]] | Mapping[str, str]

_PAIRS_IN_TITLE = 3


class Question(NamedTuple):
    """Example pairs (a, b), and the word c to apply them to."""

    pairs: list[tuple[str, str]]
    c: str

    @property
    def words(self) -> list[str]:
        return [*(word for pair in self.pairs for word in pair), self.c]

    def __str__(self) -> str:
        shown = ", ".join(f"{a} : {b}" for a, b in self.pairs[:_PAIRS_IN_TITLE])
        hidden = len(self.pairs) - _PAIRS_IN_TITLE
        return f"{shown}{f' and {hidden:,} more' if hidden > 0 else ''} :: {self.c} : ?"


def read_pairs(given: PairsLike) -> list[tuple[str, str]]:
    """Example pairs, from a list or data frame of them, or a mapping from sources to targets."""
    expected = "Expected pairs of words, as in [('man', 'woman'), ('boy', 'girl')]"
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise ArgumentError(f"{expected}; got {given!r}.")
    listed: Iterable[Any] = given.items() if isinstance(given, Mapping) else rows_of(given)
    pairs = []
    for pair in listed:
        words = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(words) != 2 or not all(isinstance(word, str) for word in words):
            raise ArgumentError(f"{expected}; got {pair!r} for a pair.")
        pairs.append((str(words[0]), str(words[1])))
    if not pairs:
        raise ArgumentError(f"{expected}; got none.")
    return pairs


def barred_for(vectors: Vectors, question: Question, rules: Protocol) -> Ints:
    """One line of distinct rows. The letter a bars every pair's source, and b every target."""
    lines = barring.rows_barred_by(vectors, question.words, rules)
    inputs = (part.reshape(1, -1) for part in (lines[:-1:2], lines[1::2], lines[-1]))
    return np.setdiff1d(barring.barred(rules.bar, *inputs), NO_ROW)[None]


def answer(
    vectors: Vectors, question: Question, methods: Sequence[MethodRecord], k: int, given: Settings
) -> Answers:
    """Each method's best `k` words. Raises `UndefinedError` if no method has any."""
    check_count("k", k, MAX_TOP)
    rows, machine = require_rows(vectors, question.words, given.protocol.case), given.machine
    inputs = rows[:-1:2], rows[1::2], rows[-1:]
    barred = barred_for(vectors, question, given.protocol)
    queries = Queries.join([_query(vectors, method, *inputs) for method in methods])
    if not queries.defined.any():
        raise UndefinedError(
            f"{' and '.join(method.name for method in methods)} cannot answer for "
            f"{some(question.words)}: two of the vectors are opposite or cancel out. "
            "Try another method."
        )
    kept = min(max(k + barred.size, depth(methods)), len(vectors))
    found = nearest_rows(vectors, queries, kept, machine)
    _rerank(vectors, methods, rows, found, Sets.from_table(barred), machine)
    listed = zip(methods, rankings(vectors, found, k, barred), queries.defined, strict=True)
    ranked = {method.name: ranking if defined else None for method, ranking, defined in listed}
    _warn_of_copies(
        vectors, {one.rows[0] for one in ranked.values() if one and one.rows}, barred[0]
    )
    notes = _notes(ranked, [vectors.words[row] for row in barred[0]])
    return Answers(str(question), ranked, notes + composed_note(vectors, rows.tolist()))


def _query(
    vectors: Vectors, method: MethodRecord, sources: Ints, targets: Ints, c: Ints
) -> Queries:
    if method.reorders and len(sources) > 1:
        raise ArgumentError(
            f"{method.name} takes one example pair; got {len(sources)}. For several, choose a "
            "method such as average."
        )
    if method.kind == "offset" and len(sources) > 1:
        method = get_method("average")
    if method.is_learned:
        # c joins as a last pair, which is held out of its own fit, so its target is never read.
        examples = Examples(vectors, np.append(sources, c), np.append(targets, c), slice(-1, None))
        learned: Queries = method.function(examples)
        return learned
    means = np.array([unit(vectors.matrix[rows]).mean(axis=0) for rows in (sources, targets, c)])
    probes = unit(means)
    weights = weigh_vectors(method, *probes[:, None])
    return Queries(probes, np.array([[0, 1, 2]]), weights, np.array([method.form]))


def _rerank(
    vectors: Vectors,
    methods: Sequence[MethodRecord],
    rows: Ints,
    found: Found,
    barred: Sets,
    machine: Machine,
) -> None:
    """Replace, in `found`, the list of each method that reorders what the scan finds."""
    for place, method in enumerate(methods):
        if method.reorders:
            own = found[place : place + 1]
            better = reranked(vectors, method, rows[None], own, barred, machine)
            own.top_rows[:], own.top_scores[:] = better.top_rows, better.top_scores


def _warn_of_copies(vectors: Vectors, winners: set[int], barred: Ints) -> None:
    for winner in sorted(winners):
        for row in barred[(vectors.matrix[barred] == vectors.matrix[winner]).all(axis=1)][:1]:
            warn(
                f"The answer {quoted(vectors.words[winner])} is an exact copy of the input "
                f"{quoted(vectors.words[row])}: {vectors.name} gives both one vector, so barring "
                "the input did nothing. If it was exported from a model whose words share rows, "
                "such as spaCy's, load that model."
            )


def _notes(ranked: Mapping[str, Ranking | None], barred: Sequence[str]) -> list[str]:
    fold, notes = KEYS["fold"], []
    inputs = {fold(word): word for word in barred}
    passed_over: dict[str, list[str]] = {}
    variants: dict[str, str] = {}
    for name, ranking in ranked.items():
        if ranking is None:
            notes.append(
                f"{name} is undefined here: two of the vectors are opposite or cancel out."
            )
            continue
        if ranking.passed_over:
            passed_over.setdefault(ranking.passed_over.word, []).append(name)
        variants |= {w: inputs[fold(w)] for w, _ in ranking.best[:1] if fold(w) in inputs}
    notes += [
        f"{quoted(word)} is barred, but scores highest by {', '.join(names)}. "
        "--bar none lets inputs win."
        for word, names in passed_over.items()
    ]
    return notes + [
        f"The answer {quoted(winner)} is the input {quoted(word)} in another case. "
        "--skip-variants passes over it."
        for winner, word in variants.items()
    ]
