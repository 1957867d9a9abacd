"""One question, with one example pair or several, and each method's answers to it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordturn.datasets.memory import rows_of
from wordturn.dialect import option
from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.consensus.either import by_consensus
from wordturn.methods.consensus.learned import Questions
from wordturn.methods.examples import query
from wordturn.protocol import Protocol
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, Ranking, input_notes, rankings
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
    rows, machine = require_rows(vectors, question.words, settings.protocol.case), settings.machine
    pairs, barred = rows[:-1].reshape(-1, 2), barred_for(vectors, question, settings.protocol)
    queries = Queries.join([query(vectors, method, pairs, rows[-1]) for method in methods])
    if not queries.defined.any():
        raise UndefinedError(
            f"{' and '.join(method.name for method in methods)} cannot answer for "
            f"{some(question.words)}: two of the vectors are opposite or cancel out. "
            "Try another method."
        )
    kept = min(k + barred.size, len(vectors))
    listed = rankings(vectors, nearest_rows(vectors, queries, kept, machine), k, barred)
    for place in (place for place, method in enumerate(methods) if method.reorders):
        taught = Questions.sharing(rows[-1:], pairs)
        found = by_consensus(vectors, taught, Sets.from_table(barred), kept, machine)
        (listed[place],) = rankings(vectors, found, k, barred)
    each = zip(methods, listed, queries.defined, strict=True)
    ranked = {method.name: ranking if defined else None for method, ranking, defined in each}
    _warn_of_copies(
        vectors, {one.rows[0] for one in ranked.values() if one and one.rows}, barred[0]
    )
    return Answers(str(question), ranked, _notes(ranked) + input_notes(vectors, rows.tolist()))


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
