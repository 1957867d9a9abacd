"""`solve`: the best words for one analogy."""

from collections.abc import Iterable, Sequence
from typing import Any

from wordturn.errors import ArgumentError, warn
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.methods.base import MethodRecord
from wordturn.methods.names import MethodLike, get_method
from wordturn.protocol import Protocol
from wordturn.report.answers import AnswerRow, Answers, Neighbour, as_list, as_report
from wordturn.report.base import Report
from wordturn.scoring.question import PairsLike, Question, answer, read_pairs, refuse_learned
from wordturn.scoring.vocabulary import CandidatesLike, vocabulary
from wordturn.search import Machine
from wordturn.support.wording import quoted
from wordturn.vectors import Vectors

__all__ = ["Neighbour", "solve", "solve_side_by_side"]


def solve(
    vectors: VectorsLike,
    a: str | Sequence[str] | PairsLike,
    b: str | Sequence[str] | None = None,
    c: str | None = None,
    method: MethodLike = "offset",
    k: int = 10,
    *,
    bar: str = "abc",
    skip_variants: bool = False,
    compose: bool = False,
    candidates: CandidatesLike = None,
    threads: int | None = None,
) -> list[Neighbour]:
    """Answer a : b :: c : ?, from one example pair or several.

    Several are given as ``solve(vectors, pairs, c)``, or as two lists of words for `a` and `b`.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c : str
        The example pair, and the word to apply it to.
    method : str or Method
        `average`, `lrcos` and `procrustes` learn from a list of pairs. Given several pairs, any
        other method takes the mean of their sources for a, and of their targets for b.
    k : int
        How many answers to give.
    bar : str
        The inputs that cannot be answers: some of the letters abc, or ``"none"``. The letter a
        bars every pair's source, and b every target.
    skip_variants : bool
        Also bar the words that differ from a barred input only in case.
    compose : bool
        Make a vector for an input that has no row, from its tokens, n-grams or words.
    candidates : path or iterable of str, optional
        The only words, besides the inputs, that can be answers.
    threads : int, optional
        The default is every core.

    Returns
    -------
    list of Neighbour
        The best first. A notebook shows the list as a table.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> solve(toy, "man", "woman", "king", method="midpoint")[0].word
    'queen'
    >>> toy |= {"boy": [1, 0, -1], "girl": [1, 1, -1]}
    >>> solve(toy, [("man", "woman"), ("boy", "girl")], "king", method="average")[0].word
    'queen'
    """
    question, methods = _read_question(a, b, c), [get_method(method)]
    if isinstance(a, str):
        refuse_learned(methods)
    rules, machine = Protocol(bar=bar, skip_variants=skip_variants), Machine(threads)
    table = vocabulary(
        as_vectors(vectors, Loading()), question.words, compose=compose, candidates=candidates
    )
    answers = answer(table, question, methods, k, rules, machine)
    _warn_of_copies(table, answers)
    return as_list(answers._replace(title=f"{answers.title} by {methods[0].name}"))


def solve_side_by_side(
    vectors: Vectors,
    question: Question,
    methods: Sequence[MethodRecord],
    k: int,
    rules: Protocol,
    *,
    compose: bool,
    candidates: CandidatesLike,
    threads: int | None,
) -> Report[AnswerRow]:
    """What the command shows: several methods' answers, with a signature."""
    table = vocabulary(vectors, question.words, compose=compose, candidates=candidates)
    answers = answer(table, question, methods, k, rules, Machine(threads))
    _warn_of_copies(table, answers)
    return as_report(
        table,
        answers,
        rules,
        question=[*question.pairs[0], question.c],
        pairs=question.pairs,
        undefined=[name for name, ranking in answers.rankings.items() if ranking is None],
    )


def _warn_of_copies(vectors: Vectors, answers: Answers) -> None:
    for winner, original in answers.copies.items():
        warn(
            f"The answer {quoted(winner)} is an exact copy of the input {quoted(original)}: "
            f"{vectors.name} gives both one vector, so barring the input did nothing. If it was "
            "exported from a model whose words share rows, such as spaCy's, load that model."
        )


def _read_question(a: Any, b: Any, c: Any) -> Question:
    if all(isinstance(word, str) for word in (a, b, c)):
        return Question([(a, b)], c)
    is_list = [isinstance(x, Iterable) and not isinstance(x, str) for x in (a, b)]
    if all(is_list) and isinstance(c, str):
        sources, targets = list(a), list(b)
        if len(sources) != len(targets):
            raise ArgumentError(
                f"Expected as many words in b as in a; got {len(targets)} and {len(sources)}."
            )
        return Question(read_pairs(zip(sources, targets, strict=True)), c)
    asked = c if b is None else b if c is None else None
    if is_list[0] and isinstance(asked, str):
        return Question(read_pairs(a), asked)
    raise ArgumentError(
        "Expected three words, as in solve(vectors, 'man', 'woman', 'king'), or pairs and one "
        "word, as in solve(vectors, [('man', 'woman'), ('boy', 'girl')], 'king', method='average')."
    )
