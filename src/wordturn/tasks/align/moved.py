"""Which words are used differently by two models of one language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.dialect import for_caller
from wordturn.errors import ArgumentError, UnknownWordError
from wordturn.report import figures
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, label
from wordturn.search import Machine, paired_dots
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import counted, quoted, shortened, some, suggestion
from wordturn.tasks.align.pairs import shared_rows
from wordturn.tasks.align.self_learning import fit_projections, nearest
from wordturn.tasks.align.sides import COMMON, Sides
from wordturn.vectors import Vectors, find_rows, require_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NEIGHBOURS = 10

_PEERS = 300
"""About how many words of like frequency show what distance is usual."""
_LEAST_SPREAD = 0.01
"""Added to the peers' spread, so that a trifle does not stand out between near copies."""
_SHOWN = 20
_LIST_WIDTH = 24
"""Two lists of this many characters fit a terminal beside the other columns."""
_BLOCK = 4096


class MovedRow(TypedDict):
    word: str
    shift: float
    """How far `distance` exceeds that of words about as common, in their standard deviations."""
    distance: float
    """One less the cosine of the word's two vectors, in the space that the models share."""
    overlap: float
    """The share of its nearest words that stayed."""
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Movement:
    rows: list[MovedRow]
    changes: Floats
    """For each row, how its cosine changed with each word of `before` and then of `after`."""
    shared: int
    lost: list[str]
    gained: list[str]


class Moved(Report[MovedRow]):
    """A row for each word, the most moved first. `Alignment.moved` returns one.

    The rows have `word`, `shift`, `distance`, the `overlap` of its neighbours, and those
    neighbours `before` and `after`.

    Attributes
    ----------
    lost, gained : list of str
        The words that only the first model has, and those that only the second has.
    """

    _row_keys = tuple(MovedRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        movement: Movement,
        facts: Sequence[tuple[str, str]],
    ) -> None:
        self.lost, self.gained, self._changes = movement.lost, movement.gained, movement.changes
        facts = [*facts, ("Shared", counted(movement.shared, "word"))]
        for name, words in [("Lost", self.lost), ("Gained", self.gained)]:
            examples = f", such as {', '.join(map(quoted, words[:3]))}" if words else ""
            facts.append((name, counted(len(words), "word") + examples))
        super().__init__(
            signature,
            inputs,
            movement.rows,
            Layout(facts),
            shared=movement.shared,
            lost=len(self.lost),
            gained=len(self.gained),
        )

    def plot(self, word: str | None = None, path: PathLike | None = None) -> "Figure":
        """Draw a word between its old and new neighbours.

        Parameters
        ----------
        word : str, optional
            A word of `rows`. The default is the one that moved most.
        path : path, optional
            Also save the figure, as `.png`, `.svg` or `.pdf`.
        """
        if path is not None:
            figures.format_of(path)
            check_destination(path, self._inputs)
        place = 0 if word is None else self._place_of(word)
        row = self.rows[place]
        neighbours = [*row["before"], *row["after"]]
        figure = _draw(row, dict(zip(neighbours, self._changes[place].tolist(), strict=False)))
        figures.add_warnings(figure, self.warnings)
        if path is not None:
            figures.save(figure, path)
        return figure

    def _place_of(self, word: str) -> int:
        words = [row["word"] for row in self.rows]
        if word in words:
            return words.index(word)
        fold = KEYS["fold"]
        for place, other in enumerate(words):
            if fold(other) == fold(word):
                return place
        advice = suggestion(word, words) or " Ask for it by name, with moved([word])."
        raise UnknownWordError(f"{quoted(word)} is not among these rows.{advice}")

    def _layout(self, most: int | None = None) -> Layout:
        lines = [
            [
                row["word"],
                f"{row['shift']:.1f}",
                f"{row['overlap']:.0%}",
                _first_words(row["before"]),
                _first_words(row["after"]),
            ]
            for row in self.rows[:most]
        ]
        columns = [label("word"), Column("shift"), Column("overlap")]
        columns += [label("nearest before"), label("nearest after")]
        note = (
            "Shift is how much further a word moved than others about as common, in standard "
            f"deviations. Overlap is the share of its {NEIGHBOURS} nearest words that stayed."
        )
        if len(lines) < len(self.rows):
            saving = for_caller(command="--save FILE", python="save(path)")
            note += f" These are the first {len(lines)} of {len(self.rows):,}; {saving} writes all."
        table = Table("The words that moved most", columns, lines, note)
        return replace(super()._layout(), tables=[table])

    def _brief(self) -> Layout:
        return self._layout(_SHOWN)


def find_moved(sides: Sides, asked: Sequence[str] | None, case: Case, machine: Machine) -> Movement:
    """Measure the `asked` words, or else the commonest of those that both models have."""
    source, target = sides.source.vectors, sides.target.vectors
    if not sides.are_one_language:
        raise ArgumentError(
            f"Words can be said to move only within one language, and most of the commonest words "
            f"of {source.name} and {target.name} differ. Translate them instead."
        )
    pairs = sides.ranks_of(shared_rows(source, target, case))
    # A word is as noisy as it is in the model where it is rarer.
    pairs = pairs[np.argsort(pairs.max(axis=1), kind="stable")]
    # A centre that counted a lost or new word would make every other word seem to move.
    sides = sides._replace(
        source=sides.source.centred_on(pairs[:COMMON, 0]),
        target=sides.target.centred_on(pairs[:COMMON, 1]),
    )
    words = [sides.target.words[rank] for rank in pairs[:, 1].tolist()]
    common: Ints = np.arange(min(len(pairs), COMMON))
    places = common if asked is None else _places_of(sides, pairs, asked, case)
    distances = _distances(sides, pairs[: max(COMMON, places.max() + _PEERS)])
    shifts = _shifts(distances)
    places = places[np.argsort(-shifts[places], kind="stable")]

    # Neighbours come from the common shared words, so that a lost or new word changes no list.
    kept = np.union1d(common, places)
    own = np.searchsorted(kept, places)
    names = [words[place] for place in kept.tolist()]
    old, new = sides.source.centred(pairs[kept, 0]), sides.target.centred(pairs[kept, 1])
    with progress.task("Finding neighbours"):
        before, after = _neighbours([old, new], own, names, case, machine)
    others = np.hstack([before, after])
    owners = np.repeat(own, others.shape[1])
    changes = paired_dots(new, owners, others.ravel()) - paired_dots(old, owners, others.ravel())
    rows: list[MovedRow] = [
        {
            "word": words[place],
            "shift": float(shifts[place]),
            "distance": float(distances[place]),
            "overlap": len(set(were) & set(are)) / max(len(were), 1),
            "before": [names[other] for other in were],
            "after": [names[other] for other in are],
        }
        for place, were, are in zip(places.tolist(), before.tolist(), after.tolist(), strict=True)
    ]
    lost = _lacking(target, sides.source.words, case)
    gained = _lacking(source, sides.target.words, case)
    return Movement(rows, changes.reshape(others.shape), len(pairs), lost, gained)


def _places_of(sides: Sides, pairs: Ints, words: Sequence[str], case: Case) -> Ints:
    require_rows(sides.source.vectors, words, case)
    ranks = sides.target.rank_of_row[require_rows(sides.target.vectors, words, case)]
    place_of = {rank: place for place, rank in enumerate(pairs[:, 1].tolist())}
    if unpaired := [word for word, rank in zip(words, ranks, strict=True) if rank not in place_of]:
        raise UnknownWordError(f"The models do not both have a row for {some(unpaired)}.")
    return np.unique([place_of[rank] for rank in ranks])


def _distances(sides: Sides, pairs: Ints) -> Floats:
    projections = fit_projections(sides, pairs[:COMMON])
    distances = []
    for block in np.array_split(pairs, len(pairs) // _BLOCK + 1):
        before = unit(sides.source.centred(block[:, 0]) @ projections.source)
        after = unit(sides.target.centred(block[:, 1]) @ projections.target)
        distances.append(1 - np.nan_to_num(np.vecdot(before, after)).clip(-1, 1))
    return np.concatenate(distances)


def _shifts(distances: Floats) -> Floats:
    """Robust z-scores, each among the distances near it in the list: words about as common."""
    places = np.arange(len(distances))
    groups = np.array_split(places, len(places) // _PEERS + 1)

    def local_median(values: Floats) -> Floats:
        medians = [np.median(values[group]) for group in groups]
        return np.interp(places, [group.mean() for group in groups], medians)

    excess = distances - local_median(distances)
    # For normal data, the median deviation times this is the standard deviation.
    return excess / (1.4826 * local_median(abs(excess)) + _LEAST_SPREAD)


def _neighbours(
    matrices: Sequence[Floats], own: Ints, names: Sequence[str], case: Case, machine: Machine
) -> list[Ints]:
    """In each matrix, the rows nearest the `own` ones, less the same word in any case."""
    key = KEYS[case]
    numbers: dict[str, int] = {}
    family = np.array([numbers.setdefault(key(name), len(numbers)) for name in names])
    count = min(NEIGHBOURS, len(names) - np.bincount(family).max())
    lists = []
    for matrix in matrices:
        found = nearest(matrix[own], matrix, count + np.bincount(family).max(), machine).places
        last_if_same = np.argsort(family[found] == family[own, None], axis=1, kind="stable")
        lists.append(np.take_along_axis(found, last_if_same[:, :count], axis=1))
    return lists


def _lacking(vectors: Vectors, words: Sequence[str], case: Case) -> list[str]:
    known = find_rows(vectors, words, case)
    return [word for word in words if word not in known]


def _first_words(words: Sequence[str]) -> str:
    """As many as fit in a table's cell."""
    lists = [", ".join(words[:count]) for count in range(len(words), 0, -1)]
    return next((text for text in lists if len(text) <= _LIST_WIDTH), "".join(words[:1]))


def _draw(row: MovedRow, changes: dict[str, float]) -> "Figure":
    """The word in the middle, between the neighbours that it left and those that it neared."""
    before, after = set(row["before"]), set(row["after"])
    kinds = [
        ("a neighbour before", before - after, figures.COLOURS[0]),
        ("in both", before & after, figures.COLOURS[-1]),
        ("a neighbour after", after - before, figures.COLOURS[1]),
    ]
    heights = _heights(changes)
    reach = max([0.05, *map(abs, changes.values())])
    top = max([1, *map(abs, heights.values())])
    with figures.drawing([row["word"], *changes], 8, 1.8 + 0.55 * top) as figure:
        axes = figure.subplots()
        for name, members, colour in kinds:
            words = [word for word in changes if word in members]
            if words:
                xs, ys = [changes[word] for word in words], [heights[word] for word in words]
                axes.scatter(xs, ys, color=colour, label=name, zorder=3)
            for word in words:
                x, y = changes[word], heights[word]
                axes.plot([0, x], [0, y], color=colour, alpha=0.25, linewidth=1)
                axes.annotate(
                    shortened(word, 24),
                    (x, y),
                    xytext=(7 if x > 0 else -7, 0),
                    textcoords="offset points",
                    horizontalalignment="left" if x > 0 else "right",
                    verticalalignment="center",
                    color=colour,
                )
        axes.text(
            0,
            0,
            shortened(row["word"], 24),
            horizontalalignment="center",
            verticalalignment="center",
            fontsize=13,
            fontweight="bold",
            bbox={"boxstyle": "round", "facecolor": "white"},
            zorder=4,
        )
        axes.set(xlim=(-1.6 * reach, 1.6 * reach), ylim=(-top - 0.7, top + 0.7), yticks=[])
        axes.set_xlabel("← further now      change in cosine with the word      nearer now →")
        axes.set_title(f"Shift {row['shift']:.1f}; {row['overlap']:.0%} of its neighbours stayed")
        axes.spines[["left", "right", "top"]].set_visible(False)
        if changes:
            figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _heights(changes: dict[str, float]) -> dict[str, int]:
    """A line of its own for each word of a side: 1, −1, 2, −2 and so on, the most changed first."""
    heights = {}
    for is_nearer in (False, True):
        words = [word for word, change in changes.items() if (change > 0) == is_nearer]
        for number, word in enumerate(sorted(words, key=lambda word: -abs(changes[word]))):
            height = number // 2 + 1
            heights[word] = -height if number % 2 else height
    return heights
