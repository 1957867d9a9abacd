"""`solve`: the best words for one analogy."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from wordturn.dialect import for_caller
from wordturn.errors import ArgumentError
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike, get_methods
from wordturn.report.answers import Neighbours
from wordturn.scoring.keywords import GET_VECTORS, explicit
from wordturn.scoring.options import BarringOptions
from wordturn.scoring.question import PairsLike, Question, answer, read_pairs
from wordturn.scoring.settings import resolve_options


@explicit
def solve(
    vectors: VectorsLike,
    a: str | Sequence[str] | PairsLike,
    b: str | Sequence[str] | None = None,
    c: str | None = None,
    method: MethodsLike = "offset",
    k: int = 10,
    **options: Unpack[BarringOptions],
) -> Neighbours:
    """Answer a : b :: c : ?, from one example pair or several.

    Several are given as ``solve(vectors, pairs, c)``, or as two lists of words for `a` and `b`.
    In `bar`, the letter a then stands for every pair's source, and b for every target.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c : str
        The example pair, and the word to apply it to.
    method : str, Method or learner, or a list of them
        `consensus` and the learned methods learn from a list of pairs, as does any object with
        ``fit(sources, targets)`` and ``predict(sources)``. Any other method then takes the mean
        of their sources for a, and of their targets for b.
    k : int
        How many answers to give.

    Returns
    -------
    list of Neighbour
        The best first. It is also a `Report`, whose rows have the answers of every method.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> solve(toy, "man", "woman", "king", method="midpoint")[0].word
    'queen'
    >>> toy |= {"boy": [1, 0, -1], "girl": [1, 1, -1]}
    >>> solve(toy, [("man", "woman"), ("boy", "girl")], "king", method="average")[0].word
    'queen'
    """
    question = _read_question(vectors, a, b, c)
    methods = get_methods(method)
    settings = resolve_options(options)
    if isinstance(a, str) and (learned := [one.name for one in methods if one.is_learned]):
        several = for_caller(command="--pair A B for each", python="a list of pairs")
        raise ArgumentError(
            f"{learned[0]} learns from a whole category of pairs. Give several, with {several}."
        )
    table = settings.vectors_for(vectors, question.words)
    answers = answer(table, question, methods, k, settings)
    return Neighbours(
        vectors,
        table,
        answers,
        settings.protocol,
        question=[*question.pairs[0], question.c],
        pairs=question.pairs,
        undefined=[name for name, ranking in answers.rankings.items() if ranking is None],
    )


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def _read_question(vectors: Any, a: Any, b: Any, c: Any) -> Question:
    if all(isinstance(word, str) for word in (a, b, c)):
        return Question([(a, b)], c)
    if _is_list(a) and _is_list(b) and isinstance(c, str):
        sources, targets = list(a), list(b)
        if len(sources) != len(targets):
            raise ArgumentError(
                f"Expected as many words in b as in a; got {len(targets)} and {len(sources)}."
            )
        return Question(read_pairs(zip(sources, targets, strict=True)), c)
    # After a list of pairs, the word may come next in order, or be named as c.
    words = [word for word in (b, c) if word is not None]
    if _is_list(a) and len(words) == 1 and isinstance(words[0], str):
        return Question(read_pairs(a), words[0])
    if c is None and all(isinstance(word, str) for word in (vectors, a, b)):
        raise ArgumentError(
            f"Expected the vectors and then three words, as in wt.solve(vectors, {vectors!r}, "
            f"{a!r}, {b!r}). {GET_VECTORS}"
        )
    raise ArgumentError(
        "Expected three words, as in wt.solve(vectors, 'man', 'woman', 'king'), or pairs and one "
        "word, as in wt.solve(vectors, [('man', 'woman'), ('boy', 'girl')], 'king', "
        "method='average')."
    )
