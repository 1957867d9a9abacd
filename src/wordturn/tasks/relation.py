"""`Relation`: a map from sources to targets, fitted to example pairs."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import compress
from typing import TYPE_CHECKING, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.formats import VectorsLike
from wordturn.geometry import finite_vectors
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.consensus.either import by_consensus
from wordturn.methods.consensus.learned import Questions
from wordturn.methods.maps import KINDS, Fit, Kind, Map, Offset
from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.report import arrows
from wordturn.report.answers import Neighbours
from wordturn.scoring import barring
from wordturn.scoring.answers import Answers, rankings
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VariantOptions
from wordturn.scoring.question import PairsLike, read_pairs
from wordturn.scoring.settings import resolve_options
from wordturn.search import NO_ROW, Queries, Sets, nearest_rows, rank_answers
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.support.files import PathLike
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, find_rows, require_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure
_KINDS = (*KINDS, "consensus")


@explicit
class Relation:
    """What takes the first word of each pair to the second, fitted to their unit vectors.

    ``relation ** 0.5`` goes half way, and ``relation ** 2`` applies it twice.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    pairs : list of (str, str), or dict
        One example or many.
    kind : {"offset", "rotation", "orthogonal", "consensus"}
        The mean of the pairs' offsets; the turn, in one plane, from their mean source to their mean
        target; or the orthogonal map that fits them best and is nearest to the identity.
        `consensus` is the most accurate, but it weighs words and has no map, so it cannot be
        applied to a vector or raised to a power other than −1.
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
        kind: Kind | Literal["consensus"] = "offset",
        *,
        bar: str | None = None,
        **options: Unpack[VariantOptions],
    ) -> None:
        if kind not in _KINDS:
            raise ArgumentError(f"kind must be one of {', '.join(_KINDS)}; got {kind!r}.")
        self._pairs, self._kind, self._fraction = read_pairs(pairs), kind, 1.0
        self._settings = resolve_options({**options, "bar": "c" if bar is None else bar})
        self._only_listed = bar is None
        self._stored = self._settings.load(vectors)
        vectors, rows = self._look_up_pairs()
        self._whole: Map = _NoMap()
        if kind != "consensus":
            self._whole = Fit(kind, *unit(vectors.matrix[rows.T])).without()
        self._map = self._whole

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
            return self._map.apply(unit(vectors.matrix[self._rows(vectors, words)]))
        array, dimensions = finite_vectors(given, "a vector to map"), self._stored.dimensions
        if array.shape[-1] != dimensions:
            raise ArgumentError(f"Expected shape (..., {dimensions}); got {array.shape}.")
        _warn_if_too_long(self._map, array)
        return self._map.apply(array)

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
        words, shared = list(word), self._vocabulary()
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
        groups = [np.flatnonzero(owners == source) for source in range(len(asked))]
        rules, machine = self._settings.protocol, self._settings.machine
        c = barring.rows_barred_by(vectors, [self._pairs[pair][0] for pair in first], rules)
        barred = Sets.from_table(barring.barred(rules.bar, c[:, :0], c[:, :0], c))
        answers = Sets.of(owners, rows[:, 1], len(asked))
        if self._kind == "consensus":
            others = [np.delete(rows, held, axis=0) for held in groups]
            taught = Questions(asked, others, np.arange(len(asked)))
            found = by_consensus(vectors, taught, barred, 1, machine, answers)
        else:
            fit = Fit(self._kind, *unit(vectors.matrix[rows.T]))
            queries = Queries.toward(fit.held_out(groups, self._fraction))
            found = rank_answers(vectors, queries, answers, barred, 1, machine)
        return float((found.rank <= k).mean())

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

    def _solved(
        self, vectors: Vectors, words: list[str], k: int, source: object
    ) -> list[Neighbours]:
        if not words:
            return []
        rules, machine, asked = (
            self._settings.protocol,
            self._settings.machine,
            self._rows(vectors, words),
        )
        # Unlike the other inputs, which all the words share, each word bars its own rows.
        inputs = [word for pair in self._pairs for word in pair]
        lines = barring.rows_barred_by(vectors, inputs, rules)
        c = barring.rows_barred_by(vectors, words, rules)
        shared = barring.barred(rules.bar, lines[::2], lines[1::2], lines[::2, :0])
        always = np.setdiff1d(np.append(shared, self._unlisted(vectors)), NO_ROW)
        own = barring.barred(rules.bar, c[:, :0], c[:, :0], c)
        barred = np.hstack([np.tile(always, (len(words), 1)), own])
        kept = min(k + barred.shape[1], len(vectors))
        if self._kind == "consensus":
            taught = Questions.sharing(asked, lines[:, 0].reshape(-1, 2))
            found = by_consensus(vectors, taught, Sets.from_table(barred), kept, machine)
        else:
            points = self._map.apply(unit(vectors.matrix[asked]))
            for word in compress(words, np.vecdot(points, points) < NEGLIGIBLE):
                raise UndefinedError(
                    f"{self._describe()} takes {word!r} to zero. Try another kind."
                )
            found = nearest_rows(vectors, Queries.toward(unit(points)), kept, machine)
        answers = (
            Answers(f"{word} by {self._describe()}", {self._kind: ranking}, [])
            for word, ranking in zip(words, rankings(vectors, found, k, barred), strict=True)
        )
        return [Neighbours(source, vectors, one, rules, pairs=self._pairs) for one in answers]

    def _describe(self) -> str:
        part = "" if self._fraction == 1 else f"{self._fraction:g} × "
        name = "orthogonal map" if self._kind == "orthogonal" else self._kind
        (a, b), *others = self._pairs
        more = f" and {counted(len(others), 'more pair')}" if others else ""
        return f"{part}the {name} of {a} : {b}{more}"

    def _vocabulary(self, words: Iterable[str] = ()) -> Vectors:
        wanted = [*(word for pair in self._pairs for word in pair), *words]
        return self._settings.vocabulary.for_search(self._stored, wanted, typed=True)

    def _rows(self, vectors: Vectors, words: Sequence[str]) -> Ints:
        return require_rows(vectors, words, self._settings.protocol.case)

    def _look_up_pairs(self) -> tuple[Vectors, Ints]:
        vectors = self._vocabulary()
        rows = self._rows(vectors, [word for pair in self._pairs for word in pair])
        return vectors, rows.reshape(-1, 2)

    def _unlisted(self, vectors: Vectors) -> Ints:
        """The rows that are in the vocabulary only as inputs, unless `bar` decides about those."""
        if not (self._only_listed and (listed := self._settings.vocabulary.candidates)):
            return np.empty(0, np.int64)
        rows = find_rows(vectors, listed.words, self._settings.protocol.case)
        return np.setdiff1d(np.arange(len(vectors)), list(rows.values()))


class _NoMap:
    """Stands for the map that `consensus` lacks."""

    def apply(self, vectors: ArrayLike) -> Floats:
        raise ArgumentError(
            "consensus weighs words, and maps no vector. Use solve, or another kind."
        )

    def __pow__(self, fraction: float) -> "_NoMap":
        if abs(fraction) != 1:
            raise ArgumentError("consensus has no map to repeat or to cut short. Use another kind.")
        return self


def _warn_if_too_long(fitted: Map, array: Floats) -> None:
    """Stored vectors are often several times longer than the unit vectors that were fitted."""
    longest = lengths(array).max(initial=0)
    if isinstance(fitted, Offset) and longest > 2 + lengths(fitted.step):
        warn(
            f"An offset is fitted to unit vectors, so it hardly turns one of length {longest:.3g}. "
            "Pass the word itself, or scale the vector to length 1."
        )
