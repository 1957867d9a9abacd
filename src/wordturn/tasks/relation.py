"""`Relation`: a map from sources to targets, fitted to example pairs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.geometry import finite_vectors
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.maps import FITS, Kind, Map, Offset
from wordturn.report.answers import Neighbour, Neighbours
from wordturn.scoring.question import PairsLike, read_pairs
from wordturn.scoring.vocabulary import CandidatesLike, read_candidates, vocabulary
from wordturn.search import Machine, Queries, Sets, rank_answers
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.support.wording import counted
from wordturn.tasks.nearest import nearest
from wordturn.vectors import Vectors, require_rows


class Relation:
    """What takes the first word of each pair to the second, fitted to their unit vectors.

    ``relation ** 0.5`` goes half way, and ``relation ** 2`` applies it twice.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    pairs : list of (str, str), or dict
        One example or many.
    kind : {"offset", "rotation", "orthogonal"}
        The mean of the pairs' offsets; the turn, in one plane, from their mean source to their mean
        target; or the orthogonal map that fits them best and is nearest to the identity.
    compose : bool
        Make a vector for a word that has no row, from its tokens, n-grams or words.
    candidates : path or iterable of str, optional
        The only words, besides those of the pairs, that can be answers.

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
        kind: Kind = "offset",
        *,
        compose: bool = False,
        candidates: CandidatesLike = None,
    ) -> None:
        if kind not in FITS:
            raise ArgumentError(f"kind must be one of {', '.join(FITS)}; got {kind!r}.")
        self._pairs, self._kind, self._fraction = read_pairs(pairs), kind, 1.0
        self._stored, self._compose = as_vectors(vectors, Loading()), compose
        self._candidates = read_candidates(candidates)
        vectors, rows = self._look_up_pairs()
        self._whole = self._map = FITS[kind](*unit(vectors.matrix[rows.T]))

    def apply(self, given: str | Sequence[str] | ArrayLike) -> Floats:
        """Map words or vectors.

        Parameters
        ----------
        given : str, list of str, or array_like of shape (..., d)
            A word stands for its unit vector. An array is taken as it is, and the result is not
            normalised, so that `inv` undoes this exactly.

        Returns
        -------
        ndarray of shape (d,) for a word, (n, d) for a list of words, or else the array's shape

        Examples
        --------
        >>> Relation({"a": [1, 0], "b": [0, 2]}, [("a", "b")]).apply("a").tolist()
        [0.0, 1.0]
        """
        if isinstance(given, str):
            moved: Floats = self.apply([given])[0]
            return moved
        if isinstance(given, Sequence) and (words := [x for x in given if isinstance(x, str)]):
            if len(words) < len(given):
                raise ArgumentError("Expected words or vectors, but not both in one list.")
            vectors = self._vocabulary(words)
            return self._map.apply(unit(vectors.matrix[require_rows(vectors, words)]))
        array, dimensions = finite_vectors(given, "a vector to map"), self._stored.dimensions
        if array.shape[-1] != dimensions:
            raise ArgumentError(f"Expected shape (..., {dimensions}); got {array.shape}.")
        _warn_if_too_long(self._map, array)
        return self._map.apply(array)

    def solve(self, word: str, k: int = 10) -> list[Neighbour]:
        """The words nearest to where `word` is taken. Only `word` itself is left out.

        Parameters
        ----------
        word : str
        k : int
            How many words to give.

        Returns
        -------
        list of Neighbour
            The nearest first.
        """
        found = nearest(self._vocabulary([word]), self.apply(word), k, exclude=[word])
        return Neighbours(found, f"{word} by {self._describe()}")

    def accuracy(self, k: int = 1) -> float:
        """The share of sources whose target is found by a relation fitted to the other pairs.

        All the pairs of a source are held out together, and any of its targets is right. Only the
        source is barred, as in `evaluate` for the learned methods.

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
        sources, targets = unit(vectors.matrix[rows.T])
        asked, owners = np.unique(rows[:, 0], return_inverse=True)
        if len(asked) < 2:
            raise ArgumentError(
                "Held-out accuracy needs pairs with two sources or more: one to test, and the rest "
                "to fit."
            )
        predictions = np.full((len(asked), vectors.dimensions), np.nan)
        with progress.task("Holding out each pair", len(asked)) as advance:
            for held, prediction in enumerate(predictions):
                others = owners != held
                with suppress(UndefinedError):  # A source with no prediction counts as wrong.
                    fitted = FITS[self._kind](sources[others], targets[others]) ** self._fraction
                    prediction[:] = fitted.apply(sources[~others][0])
                advance(1)
        answers, barred = Sets.of(owners, rows[:, 1], len(asked)), Sets.from_table(asked[:, None])
        queries = Queries.toward(unit(predictions))
        return float(
            (rank_answers(vectors, queries, answers, barred, 1, Machine()).rank <= k).mean()
        )

    def inv(self) -> "Relation":
        """The relation that undoes this one, from the targets to the sources.

        Returns
        -------
        Relation
        """
        return self**-1

    def __pow__(self, fraction: float) -> "Relation":
        if not np.isfinite(fraction):
            raise ArgumentError(f"The fraction of a relation must be finite; got {fraction}.")
        changed = copy(self)
        if fraction < 0:
            changed._pairs = [(target, source) for source, target in self._pairs]
            changed._whole = self._whole**-1
        changed._fraction = self._fraction * abs(fraction)
        changed._map = changed._whole**changed._fraction
        return changed

    def __repr__(self) -> str:
        return f"<Relation: {self._describe()}, in {self._stored.name}>"

    def _describe(self) -> str:
        part = "" if self._fraction == 1 else f"{self._fraction:g} × "
        name = "orthogonal map" if self._kind == "orthogonal" else self._kind
        (a, b), *others = self._pairs
        more = f" and {counted(len(others), 'more pair')}" if others else ""
        return f"{part}the {name} of {a} : {b}{more}"

    def _vocabulary(self, words: Iterable[str] = ()) -> Vectors:
        wanted = [*(word for pair in self._pairs for word in pair), *words]
        return vocabulary(self._stored, wanted, compose=self._compose, candidates=self._candidates)

    def _look_up_pairs(self) -> tuple[Vectors, Ints]:
        vectors = self._vocabulary()
        rows = require_rows(vectors, [word for pair in self._pairs for word in pair])
        return vectors, rows.reshape(-1, 2)


def _warn_if_too_long(fitted: Map, array: Floats) -> None:
    """Stored vectors are often several times longer than the unit vectors that were fitted."""
    longest = lengths(array).max(initial=0)
    if isinstance(fitted, Offset) and longest > 2 + lengths(fitted.step):
        warn(
            f"An offset is fitted to unit vectors, so it hardly turns one of length {longest:.3g}. "
            "Pass the word itself, or scale the vector to length 1."
        )
