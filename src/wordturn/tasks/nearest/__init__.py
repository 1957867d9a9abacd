"""`nearest`: the words nearest to a word, a sum of words or a vector."""

from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from wordturn.casing import Case
from wordturn.dialect import option
from wordturn.errors import ArgumentError, UndefinedError, UnknownWordError
from wordturn.formats import VectorsLike
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.report.answers import Neighbours
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, input_notes, nearest_to
from wordturn.scoring.keywords import GET_VECTORS, explicit
from wordturn.scoring.options import VariantOptions
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.support.arrays import Floats, Ints, as_array, has_direction, lengths, unit
from wordturn.tasks.nearest.expression import Term, parse, spell
from wordturn.vectors import Vectors, find_rows, require_rows

TermsLike = str | ArrayLike | Iterable[str | ArrayLike]

_METHOD = "offset"
"""A sum of unit vectors is the offset method, so its rows equal those of `solve`."""


class Sum(NamedTuple):
    """Signed words, and signed unit vectors that have no word."""

    terms: list[Term]
    arrays: Sequence[Floats] = ()

    @property
    def words(self) -> list[str]:
        return [term.word for term in self.terms]

    def __str__(self) -> str:
        return spell([*self.terms, *(Term(1, "a vector") for _ in self.arrays)])


@explicit
def nearest(
    vectors: VectorsLike,
    query: str | ArrayLike | None = None,
    k: int = 10,
    *,
    positive: TermsLike = (),
    negative: TermsLike = (),
    exclude: Iterable[str] = (),
    keep_inputs: bool = False,
    **options: Unpack[VariantOptions],
) -> Neighbours:
    """The `k` words with the highest cosine to a word, a sum of words or a vector.

    Every term is scaled to length 1 before it is added.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    query : str or array_like of shape (d,), optional
        A word, an expression such as ``"king - man + woman"``, or a vector. A word such as
        ``e-mail`` is not split if the vectors have it.
    k : int
        How many words to give.
    positive, negative : list of str or array_like
        Words or vectors to add and to subtract. These words are never read as expressions.
    exclude : iterable of str
        Further words to leave out.
    keep_inputs : bool
        Let the query's own words be answers. By default they are left out.

    Returns
    -------
    list of Neighbour
        The nearest first. It is also a `Report`.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> nearest(toy, "king - man + woman")[0].word
    'queen'
    >>> nearest(toy, positive=["queen", "man"], negative=["woman"])[0].word
    'king'
    >>> nearest(toy, [5, 0, 4], k=1)[0].word
    'king'
    """
    check_count("k", k, MAX_TOP)
    signed = [(1, x) for x in _listed(positive)] + [(-1, x) for x in _listed(negative)]
    if query is None and not signed:
        example = vectors if isinstance(vectors, str) and " " in vectors else "king - man + woman"
        raise ArgumentError(
            "Expected the vectors, and then a word, an expression, a vector or positive=, as in "
            f"wt.nearest(vectors, {example!r}). {GET_VECTORS}"
        )
    settings = resolve_options(options)
    table = settings.load(vectors)
    terms = []
    if isinstance(query, str):
        terms = _read_expression(table, query, settings)
    elif query is not None:
        signed.append((1, query))
    total = Sum(
        terms + [Term(sign, x) for sign, x in signed if isinstance(x, str)],
        [sign * _direction(x, table.dimensions) for sign, x in signed if not isinstance(x, str)],
    )
    table = settings.vocabulary.for_search(table, total.words, typed=True)
    excluded = _listed(exclude)
    rules = [f"bar={'none' if keep_inputs else 'inputs'}", *(f"exclude={w}" for w in excluded)]
    if settings.protocol.skip_variants:
        rules.append("skip-variants")
    rules += [f"case={case}" for case in settings.signed.values()]
    return Neighbours(
        vectors,
        table,
        _search(table, total, k, excluded, keep_inputs, settings),
        ",".join(rules),
        positive=[word for sign, word in total.terms if sign > 0],
        negative=[word for sign, word in total.terms if sign < 0],
    )


def _search(
    vectors: Vectors, total: Sum, k: int, excluded: list[str], keep_inputs: bool, settings: Settings
) -> Answers:
    rows = _rows_of(vectors, total.words, settings.protocol.case)
    signs = np.array([term.sign for term in total.terms])
    direction = signs @ unit(vectors.matrix[rows]) + sum(total.arrays)
    if direction @ direction < NEGLIGIBLE:
        raise UndefinedError(f"The terms of {total} cancel out, so no word is nearest to it.")
    left_out = excluded if keep_inputs else excluded + total.words
    barred = barring.rows_barred_by(vectors, left_out, settings.protocol)
    ranking = nearest_to(vectors, direction, k, barred, settings.machine)
    notes = input_notes(vectors, rows.tolist())
    if ranking.passed_over and len(rows) > 1 and not keep_inputs:
        word, score = ranking.passed_over
        notes.append(
            f"{word!r} is nearer, at {score:.3f}, but is left out. "
            f"{option('keep_inputs')} lists the expression's own words."
        )
    return Answers(f"Nearest to {total}", {_METHOD: ranking}, notes)


def _rows_of(vectors: Vectors, words: Sequence[str], case: Case) -> Ints:
    try:
        return require_rows(vectors, words, case).astype(np.int64)
    except UnknownWordError as error:
        if "-" not in next(word for word in words if not find_rows(vectors, [word], case)):
            raise
        raise UnknownWordError(f"{error} To subtract, put spaces around the minus.") from None


def _read_expression(vectors: Vectors, text: str, settings: Settings) -> list[Term]:
    composer = vectors.origin.composer
    case = settings.protocol.case
    composing = settings.vocabulary.compose or bool(composer and composer.always)
    # A lookup first checks that the word list has not changed, so the likely words share one.
    likely = {text, *text.split()}
    found = find_rows(vectors, likely, case)

    def known(word: str) -> bool:
        return word in (found if word in likely else find_rows(vectors, [word], case))

    return parse(text, known, composing)


def _listed(given: Any) -> list[Any]:
    """A list of words or vectors. One word, or one vector, stands for a list of one."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    listed = list(given)
    return [listed] if listed and isinstance(listed[0], Number) else listed


def _direction(given: Any, dimensions: int) -> Floats:
    expected = f"Expected a word, or a vector of shape ({dimensions},)"
    try:
        vector = np.asarray(as_array(given), np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{expected}: {error}.") from error
    if vector.shape != (dimensions,):
        raise ArgumentError(f"{expected}; got shape {vector.shape}.")
    if not has_direction(lengths(vector)):
        raise UndefinedError("The query vector is zero or not finite, so no word is nearest to it.")
    return unit(vector)
