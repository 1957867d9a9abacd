"""Finding, for each question, the few words among which the judge chooses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordturn.methods.consensus.learned.clues import Clues, clues, nearest_examples
from wordturn.methods.consensus.learned.lessons import Lesson, Study
from wordturn.methods.consensus.surroundings import batches, in_threads, own_rows
from wordturn.search import NO_ROW, Form, Machine, Queries, Sets, nearest_rows
from wordturn.support.arrays import Bools, Floats, Ints, lengths, unit
from wordturn.vectors import Vectors, subset

Part = TypeVar("Part")

SHORTLIST = 48
AIMS = ((1.0, 0.4, 0.0), (1.0, 1.0, 1.2))
"""The weights of c, the step and the mean target in each query that feeds the shortlist."""
_DEPTH = 32
_KNOWN_TARGETS = 6
_SCAN_VALUES = 2**21
_CLUE_VALUES = 2**14


class Questions(NamedTuple):
    """Words whose targets are sought, each with one of several sets of examples."""

    words: Ints
    examples: Sequence[Ints]
    """Each set is the rows of one or more pairs, with shape (pairs, 2)."""
    sets: Ints
    """For each word, the place of its set."""

    @classmethod
    def sharing(cls, words: Ints, examples: Ints) -> "Questions":
        return cls(words, [examples], np.zeros(len(words), np.int64))


@dataclass(frozen=True)
class Search:
    """Questions, and what they all share."""

    questions: Questions
    barred: Sets
    study: Study
    searched: Vectors
    rows: Ints
    """The row in the whole vocabulary of each that is searched."""
    closed: bool
    machine: Machine

    @classmethod
    def of(
        cls,
        vectors: Vectors,
        studied: Study,
        questions: Questions,
        barred: Sets,
        machine: Machine,
        candidates: Ints | None = None,
    ) -> "Search":
        closed, searched = candidates is not None, own_rows(vectors)
        rows = np.arange(len(searched)) if candidates is None else np.unique(candidates)
        barred |= Sets.from_table(questions.words[:, None])
        searched = subset(vectors, rows) if closed else searched
        return cls(questions, barred, studied, searched, rows, closed, machine)

    def chunks(self, asked: Ints) -> list[Ints]:
        """The questions of each scan, with those of one set together."""
        order = asked[np.argsort(self.questions.sets[asked], kind="stable")]
        return [order[part] for part in batches(len(order), self.searched.dimensions, _SCAN_VALUES)]

    def shortlists(
        self, chosen: Ints, use: Callable[[Clues], Part]
    ) -> tuple[Queries, Ints, list[Part]]:
        """A chunk's queries and shortlists, and the `use` of consecutive batches of their clues."""
        words, barred = self.questions.words[chosen], self.barred.take(chosen)
        sets, lesson_of = np.unique(self.questions.sets[chosen], return_inverse=True)
        examples = [self.questions.examples[one] for one in sets]
        lessons = in_threads(self.study.lesson, examples, self.machine)
        c = self.study.around.directions(words)
        queries = self._queries(c, lessons, lesson_of)
        scanned = self._scan(queries, barred)
        rows = np.empty((len(words), SHORTLIST), np.int64)

        def work(batch: Ints) -> Part:
            lesson = lessons[lesson_of[batch[0]]]
            nearest = nearest_examples(self.study, lesson, c[batch])
            known = self.study.pairs[nearest[:, :_KNOWN_TARGETS], 1]
            refused = barred.holds(batch[:, None], known)
            if self.closed:
                refused |= self.places(known) == NO_ROW
            offered = np.hstack([np.where(refused, NO_ROW, known), scanned[batch]])
            rows[batch] = first_kept(offered, _is_new(offered), SHORTLIST)
            about = words[batch], nearest, rows[batch], len(self.rows)
            return use(clues(self.study, lesson, *about))

        runs = np.split(np.arange(len(words)), np.flatnonzero(np.diff(lesson_of)) + 1)
        parts = [run[part] for run in runs for part in batches(len(run), c.shape[1], _CLUE_VALUES)]
        return queries, rows, in_threads(work, parts, self.machine)

    def places(self, rows: Ints) -> Ints:
        """Where these rows are among the searched ones, or NO_ROW."""
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, places, NO_ROW)

    def _queries(self, c: Floats, lessons: Sequence[Lesson], lesson_of: Ints) -> Queries:
        """For each of AIMS, a query for each question. They share c, which is the scan's cost."""
        sides = np.array([lesson.probes[:2] for lesson in lessons])
        probes = np.concatenate([c, sides[:, 1] - sides[:, 0], sides[:, 1]])
        first = len(c) + lesson_of
        slots = np.column_stack([np.arange(len(c)), first, first + len(lessons)])
        weights = np.concatenate([lengths(probes)[slots] * aim for aim in AIMS])
        forms = np.full(len(weights), Form.LINEAR)
        return Queries(np.nan_to_num(unit(probes)), np.tile(slots, (len(AIMS), 1)), weights, forms)

    def _scan(self, queries: Queries, barred: Sets) -> Ints:
        """Each question's best rows that are not barred, taking from its queries in turn."""
        depth = min(_DEPTH + np.bincount(barred.queries).max(), len(self.rows))
        places = nearest_rows(self.searched, queries, int(depth), self.machine).top_rows
        rows = np.where(places == NO_ROW, NO_ROW, self.rows[places])
        owners = np.tile(np.arange(barred.count), len(AIMS))[:, None]
        rows = first_kept(rows, ~barred.holds(owners, rows), _DEPTH)
        return (
            rows.reshape(len(AIMS), barred.count, -1).transpose(1, 2, 0).reshape(barred.count, -1)
        )


def first_kept(
    table: NDArray[Any], kept: Bools, count: int, padding: float = NO_ROW
) -> NDArray[Any]:
    """The first `count` kept entries of each line."""
    places = kept.cumsum(axis=1) - 1
    kept = kept & (places < count)
    first = np.full((len(table), count), padding, table.dtype)
    first[np.nonzero(kept)[0], places[kept]] = table[kept]
    return first


def _is_new(rows: Ints) -> Bools:
    """Whether each entry is a row that its line has not had before."""
    order = np.argsort(rows, axis=1, kind="stable")
    new = np.empty(rows.shape, bool)
    changes = np.diff(np.take_along_axis(rows, order, axis=1), axis=1, prepend=NO_ROW) != 0
    np.put_along_axis(new, order, changes, axis=1)
    return new
