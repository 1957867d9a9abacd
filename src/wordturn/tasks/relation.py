"""`Relation`: a map from sources to targets, fitted to example pairs."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import (
    ArgumentError,
    KeepsWarnings,
    UndefinedError,
    keeps_warnings,
    warnings_kept_by,
)
from wordturn.formats import VectorsLike
from wordturn.geometry import finite_vectors
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.learners import Learner, MeanRotation, Procrustes
from wordturn.methods.names import get_method
from wordturn.methods.reranker import Analogies
from wordturn.report import arrows
from wordturn.report.answers import Neighbours
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, rankings
from wordturn.scoring.fitting import Fitted, Fitter, toward
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VariantOptions
from wordturn.scoring.question import PairsLike, read_pairs
from wordturn.scoring.settings import resolve_options
from wordturn.search import NO_ROW, Found, Sets, nearest_rows, rank_answers
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.support.files import PathLike
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, find_rows, require_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_METHOD_OF_KIND = {"offset": "average", "orthogonal": "procrustes"}


@explicit
class Relation(KeepsWarnings):
    """What takes the first word of each pair to the second, fitted to their unit vectors.

    ``relation ** 0.5`` goes half way, and ``relation ** 2`` twice as far.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    pairs : list of (str, str), or dict
        One example or many.
    kind : str or learner
        ``"offset"`` adds the mean of the pairs' offsets, and ``"linear"`` corrects that by a ridge
        regression. ``"rotation"`` turns in one plane, from the mean source to the mean target, and
        ``"orthogonal"`` is the orthogonal map that fits best. ``"consensus"`` is the most accurate,
        but it only ranks words, so it has no `apply` and no power other than −1. Any learned
        method is a kind too, as is an object with ``fit(sources, targets)`` and
        ``predict(sources)``.
    bar : str, optional
        The inputs that cannot be answers, as for `solve`. By default that is the word asked about,
        and with `candidates`, any word of the pairs that is not listed.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> female = Relation(toy, [("man", "woman")], kind="rotation")
    >>> female.solve("king")[0].word, female.inv().solve("queen")[0].word
    ('queen', 'king')
    >>> (female**2).apply([1, 0, 0]).round(12).tolist()
    [0.0, 1.0, 0.0]
    """

    def __init__(
        self,
        vectors: VectorsLike,
        pairs: PairsLike,
        kind: str | Learner = "offset",
        *,
        bar: str | None = None,
        **options: Unpack[VariantOptions],
    ) -> None:
        self._pairs = read_pairs(pairs)
        self._whole = _method_for(kind)
        self._kind = kind if isinstance(kind, str) else self._whole.name
        self._power = 1.0
        self._settings = resolve_options({**options, "bar": "c" if bar is None else bar})
        self._only_listed = bar is None
        with warnings_kept_by(self):
            self._stored = self._settings.load(vectors)
            self._fit()

    def apply(self, given: str | Sequence[str] | ArrayLike) -> Floats:
        """Map words or vectors.

        Parameters
        ----------
        given : str, list of str, or array_like of shape (..., d)
            A word stands for its unit vector. An array is taken as it is, and the result is not
            normalised, so that `inv` undoes an offset or a turn exactly. Only a turn takes vectors
            of any length; the other kinds need them near length 1.

        Returns
        -------
        ndarray of shape (d,) for a word, (n, d) for a list of words, or else the array's shape

        Examples
        --------
        >>> Relation({"a": [1, 0], "b": [0, 2]}, [("a", "b")]).apply("a").tolist()
        [0.0, 1.0]
        """
        if self._fitted is None:
            raise ArgumentError(
                f"{self._kind} ranks words, and maps no vector. Use solve, or another kind."
            )
        if isinstance(given, str):
            moved: Floats = self.apply([given])[0]
            return moved
        if isinstance(given, Sequence) and (words := [x for x in given if isinstance(x, str)]):
            if len(words) < len(given):
                raise ArgumentError("Expected words or vectors, but not both in one list.")
            vectors = self._vocabulary(words)
            return self._fitted.predict(unit(vectors.matrix[self._rows(vectors, words)]))
        array = finite_vectors(given, "a vector to map")
        dimensions = self._stored.dimensions
        if array.shape[-1] != dimensions:
            raise ArgumentError(f"Expected shape (..., {dimensions}); got {array.shape}.")
        longest = lengths(array).max(initial=0)
        if not self._fitted.learner.turns and longest > self._longest_input:
            raise ArgumentError(
                f"This relation was fitted to vectors of length 1, so it cannot map one of length "
                f"{longest:.3g}. Pass the word itself, or scale the vector to length 1."
            )
        return self._fitted.predict(array.reshape(-1, dimensions)).reshape(array.shape)

    @overload
    def solve(self, word: str, k: int = 10) -> Neighbours: ...  # type: ignore[overload-overlap]

    @overload
    def solve(self, word: Iterable[str], k: int = 10) -> list[Neighbours]: ...

    def solve(self, word: str | Iterable[str], k: int = 10) -> Neighbours | list[Neighbours]:
        """The words nearest to where `word` is taken.

        Parameters
        ----------
        word : str, or list of str
            A list is answered in one pass, and each word as it would be alone. An unknown word
            raises an error; `fill` goes on without it.
        k : int
            How many words to give.

        Returns
        -------
        list of Neighbour, or for a list of words a list of those
            The nearest first. It is also a `Report`.
        """
        check_count("k", k, MAX_TOP)
        if isinstance(word, str):
            return self._solved(self._vocabulary([word]), [word], k, self._stored)[0]
        words = list(word)
        shared = self._vocabulary()
        known = list(find_rows(shared, words, self._settings.protocol.case))
        solved = dict(zip(known, self._solved(shared, known, k, shared), strict=True))
        # A word that must be added to the vocabulary would become an answer for the others.
        return [solved[one] if one in solved else self.solve(one, k) for one in words]

    def accuracy(self, k: int = 1) -> float:
        """The share of sources whose target is found by a relation fitted to the other pairs.

        All the pairs of a source are held out together, and any of its targets is right. As in
        `evaluate` for the learned methods, the other pairs' words are never barred.

        Parameters
        ----------
        k : int
            The target must be among this many best words.

        Returns
        -------
        float
            From 0 to 1.
        """
        check_count("k", k, MAX_TOP)
        vectors, rows = self._look_up_pairs()
        asked, first, owners = np.unique(rows[:, 0], return_index=True, return_inverse=True)
        if len(asked) < 2:
            raise ArgumentError(
                "Held-out accuracy needs pairs with two sources or more: one to test, and the rest "
                "to fit."
            )
        protocol = self._settings.protocol
        machine = self._settings.machine
        sources = [self._pairs[pair][0] for pair in first]
        barred = Sets.from_table(barring.barred_as_c(vectors, sources, protocol))
        answers = Sets.of(owners, rows[:, 1], len(asked))
        if (rerank := self._method.reranker) is not None:
            others = [rows[owners != source] for source in range(len(asked))]
            questions = Analogies(asked, others, np.arange(len(asked)))
            found = rerank(vectors, questions, barred=barred, k=1, machine=machine, answers=answers)
        else:
            queries = self._fitter(vectors).held_out(self._method, rows, owners).take(first)
            found = rank_answers(vectors, queries, answers, barred, 1, machine)
        return float((found.rank <= k).mean())

    @keeps_warnings
    def plot(self, path: PathLike | None = None, *, shuffled: bool = False) -> "Figure":
        """Draw the pairs as arrows, beside the cosines between their offsets.

        Parameters
        ----------
        path : path, optional
            Also write the figure as `.png`, `.svg` or `.pdf`.
        shuffled : bool
            Draw each source with another's target too, to show how much the plane flatters.

        Returns
        -------
        matplotlib.figure.Figure
        """
        return arrows.draw(*self._look_up_pairs(), shuffled, path)

    def inv(self) -> "Relation":
        """The relation from the targets to the sources, fitted in the same way.

        It undoes an offset, a rotation or an orthogonal map exactly.

        Returns
        -------
        Relation
        """
        return self**-1

    def __pow__(self, power: float) -> "Relation":
        if not np.isfinite(power):
            raise ArgumentError(f"The fraction of a relation must be finite; got {power}.")
        changed = copy(self)
        if power < 0:
            changed._pairs = [(target, source) for source, target in self._pairs]
        changed._power = self._power * abs(power)
        changed._fit()
        return changed

    def __repr__(self) -> str:
        return f"<Relation: {self._describe()}, in {self._stored.name}>"

    def _fit(self) -> None:
        vectors, rows = self._look_up_pairs()
        self._method = _raised(self._whole, self._power)
        self._fitted: Fitted | None = None
        if self._method.predicts_vector:
            self._fitted = self._fitter(vectors).fit(self._method, rows)
            # Stored vectors are often several times longer than the unit vectors that were fitted.
            sources, targets = unit(vectors.matrix[rows.T])
            step = abs(self._fitted.fraction) * lengths(targets - sources).mean()
            self._longest_input = 2 + step

    def _fitter(self, vectors: Vectors) -> Fitter:
        return Fitter(vectors, self._settings.protocol, self._settings.machine)

    def _solved(
        self, vectors: Vectors, words: list[str], k: int, source: object
    ) -> list[Neighbours]:
        if not words:
            return []
        barred = self._barred(vectors, words)
        found = self._search(vectors, words, barred, min(k + barred.shape[1], len(vectors)))
        answers = (
            Answers(f"{word} by {self._describe()}", {self._kind: ranking}, [])
            for word, ranking in zip(words, rankings(vectors, found, k, barred), strict=True)
        )
        return [self._report(source, vectors, one) for one in answers]

    @keeps_warnings
    def _report(self, source: object, vectors: Vectors, answers: Answers) -> Neighbours:
        return Neighbours(source, vectors, answers, self._settings.protocol, pairs=self._pairs)

    def _barred(self, vectors: Vectors, words: list[str]) -> Ints:
        """A line for each word: the rows that the pairs bar for all, then those of the word."""
        protocol = self._settings.protocol
        lines = barring.rows_barred_by(vectors, self._pair_words(), protocol)
        by_pairs = barring.barred(protocol.bar, lines[::2], lines[1::2], lines[::2, :0])
        always = np.setdiff1d(np.append(by_pairs, self._unlisted(vectors)), NO_ROW)
        own = barring.barred_as_c(vectors, words, protocol)
        return np.hstack([np.tile(always, (len(words), 1)), own])

    def _search(self, vectors: Vectors, words: list[str], barred: Ints, k: int) -> Found:
        asked = self._rows(vectors, words)
        pairs = self._rows(vectors, self._pair_words()).reshape(-1, 2)
        machine = self._settings.machine
        if (rerank := self._method.reranker) is not None:
            questions = Analogies.sharing(asked, pairs)
            return rerank(vectors, questions, barred=Sets.from_table(barred), k=k, machine=machine)
        if self._fitted is None:
            queries = self._fitter(vectors).queries(self._method, pairs, asked)
        else:
            queries = toward(self._fitted.predict(unit(vectors.matrix[asked])))
        if not queries.defined.all():
            word = words[queries.defined.argmin()]
            raise UndefinedError(f"{self._describe()} takes {word!r} to zero. Try another kind.")
        return nearest_rows(vectors, queries, k, machine)

    def _describe(self) -> str:
        part = "" if self._power == 1 else f"{self._power:g} × "
        name = f"{self._kind} map" if self._kind in ("orthogonal", "linear") else self._kind
        (a, b), *others = self._pairs
        more = f" and {counted(len(others), 'more pair')}" if others else ""
        return f"{part}the {name} of {a} : {b}{more}"

    def _pair_words(self) -> list[str]:
        return [word for pair in self._pairs for word in pair]

    def _vocabulary(self, words: Iterable[str] = ()) -> Vectors:
        wanted = [*self._pair_words(), *words]
        return self._settings.vocabulary.for_search(self._stored, wanted, typed=True)

    def _rows(self, vectors: Vectors, words: Sequence[str]) -> Ints:
        return require_rows(vectors, words, self._settings.protocol.case)

    def _look_up_pairs(self) -> tuple[Vectors, Ints]:
        vectors = self._vocabulary()
        return vectors, self._rows(vectors, self._pair_words()).reshape(-1, 2)

    def _unlisted(self, vectors: Vectors) -> Ints:
        """The rows that are in the vocabulary only as inputs, unless `bar` decides about those."""
        if not (self._only_listed and (listed := self._settings.vocabulary.candidates)):
            return np.empty(0, np.int64)
        rows = find_rows(vectors, listed.words, self._settings.protocol.case)
        return np.setdiff1d(np.arange(len(vectors)), list(rows.values()))


def _method_for(kind: str | Learner) -> MethodRecord:
    if kind == "rotation":
        return MethodRecord("rotation", "learner", custom=MeanRotation())
    expected = (
        "kind must be offset, rotation, orthogonal, linear, consensus, another learned method, "
        "or an object that has fit and predict"
    )
    try:
        method = get_method(_METHOD_OF_KIND.get(kind, kind) if isinstance(kind, str) else kind)
    except ArgumentError as error:
        raise ArgumentError(f"{expected}. {error}") from None
    if not method.needs_fitting and method.reranker is None:
        raise ArgumentError(f"{expected}; got {method.name}, which is made for one pair.")
    return method


def _raised(method: MethodRecord, power: float) -> MethodRecord:
    """The method that goes `power` times as far. A turn scales its angle in each plane."""
    if power == 1:
        return method
    if not method.predicts_vector or method.fraction == "fit":
        raise ArgumentError(
            f"{method.name} has no fixed step to repeat or to cut short. Use another kind."
        )
    if isinstance(method.custom, MeanRotation):
        return replace(method, custom=MeanRotation(power))
    if method.kind == "procrustes":
        return replace(method, custom=Procrustes(power))
    return replace(method, fraction=power * method.fraction)
