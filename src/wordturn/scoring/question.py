"""One question, with one example pair or several, and each method's answers to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordturn.datasets.memory import rows_of
from wordturn.dialect import option
from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.reranker import Analogies
from wordturn.protocol import Protocol
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, Ranking, input_notes, rankings
from wordturn.scoring.fitting import Fitter
from wordturn.scoring.settings import Settings
from wordturn.search import NO_ROW, Queries, Sets, nearest_rows
from wordturn.support.arrays import Ints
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
    vectors: Vectors,
    question: Question,
    methods: Sequence[MethodRecord],
    k: int,
    settings: Settings,
) -> Answers:
    """Each method's best `k` words. Raises `UndefinedError` if no method has any."""
    check_count("k", k, MAX_TOP)
    rows = require_rows(vectors, question.words, settings.protocol.case)
    barred = barred_for(vectors, question, settings.protocol)
    ranked = _rank(vectors, methods, rows[:-1].reshape(-1, 2), rows[-1:], barred, k, settings)
    if not any(ranked.values()):
        raise UndefinedError(
            f"{' and '.join(method.name for method in methods)} cannot answer for "
            f"{some(question.words)}: two of the vectors are opposite or cancel out. "
            "Try another method."
        )
    _warn_of_copies(
        vectors, {one.rows[0] for one in ranked.values() if one and one.rows}, barred[0]
    )
    return Answers(str(question), ranked, _notes(ranked) + input_notes(vectors, rows.tolist()))


def _rank(
    vectors: Vectors,
    methods: Sequence[MethodRecord],
    pairs: Ints,
    c: Ints,
    barred: Ints,
    k: int,
    settings: Settings,
) -> dict[str, Ranking | None]:
    """Each method's ranking, or None where it is undefined. Those with a query share one scan."""
    machine = settings.machine
    kept = min(k + barred.size, len(vectors))
    ranked: dict[str, Ranking | None] = {method.name: None for method in methods}
    if scanned := [method for method in methods if method.reranker is None]:
        fitter = Fitter(vectors, settings.protocol, machine)
        queries = Queries.join([fitter.queries(method, pairs, c) for method in scanned])
        listed = rankings(vectors, nearest_rows(vectors, queries, kept, machine), k, barred)
        for place in np.flatnonzero(queries.defined):
            ranked[scanned[place].name] = listed[place]
    for method in methods:
        if method.reranker is not None:
            found = method.reranker(
                vectors,
                Analogies.sharing(c, pairs),
                barred=Sets.from_table(barred),
                k=kept,
                machine=machine,
            )
            (ranked[method.name],) = rankings(vectors, found, k, barred)
    return ranked


def _warn_of_copies(vectors: Vectors, winners: set[int], barred: Ints) -> None:
    for winner in sorted(winners):
        for row in barred[(vectors.matrix[barred] == vectors.matrix[winner]).all(axis=1)][:1]:
            warn(
                f"The answer {quoted(vectors.words[winner])} is an exact copy of the input "
                f"{quoted(vectors.words[row])}: {vectors.name} gives both one vector, so barring "
                "the input did nothing. If it was exported from a model whose words share rows, "
                "such as spaCy's, load that model."
            )


def _notes(ranked: Mapping[str, Ranking | None]) -> list[str]:
    notes = []
    passed_over: dict[str, list[str]] = {}
    for name, ranking in ranked.items():
        if ranking is None:
            notes.append(
                f"{name} is undefined here: two of the vectors are opposite or cancel out."
            )
            continue
        if ranking.passed_over:
            passed_over.setdefault(ranking.passed_over.word, []).append(name)
    notes += [
        f"{quoted(word)} is barred, but scores highest by {', '.join(names)}. "
        f"{option('bar', 'none')} lets inputs win."
        for word, names in passed_over.items()
    ]
    return notes
