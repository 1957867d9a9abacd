"""Finding each question's shortlist in one scan, and putting it in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from threading import Event
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordturn.casing import KEYS
from wordturn.methods.consensus.features import ShortlistBatch, describe
from wordturn.methods.consensus.network import fitted_network
from wordturn.methods.consensus.survey import Survey, blocks, has_vector
from wordturn.methods.reranker import Analogies
from wordturn.search import (
    NO_ROW,
    Form,
    Found,
    Machine,
    Queries,
    Sets,
    nearest_rows,
    rank_answers,
    single_threaded_blas,
)
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints, lengths, unit
from wordturn.vectors import Vectors, subset

Item = TypeVar("Item")
Result = TypeVar("Result")

SHORTLIST = 32
ONE_PAIR_SHORTLIST = 16
"""One example seldom shows a word further down to be right, and datasets ask very many such."""
_NEAREST_EXAMPLES = 16
"""So many examples, those whose sources are nearest to c, are consulted one by one."""
_KNOWN_TARGETS = 6
"""The targets of so many of the nearest examples are always shortlisted."""
_QUERY_WEIGHTS = ((1.0, -0.4, 0.4), (1.0, -1.0, 2.2))
"""The weights of c, the mean source and the mean target in each query that feeds the shortlist.
The first stays near c, and orders the words past the shortlist. The second seeks the targets' kind.
"""
_LEAST = np.finfo(float).tiny
"""The score of a word that is listed but given no chance."""
_SCAN_VALUES = 2**22
_BATCH_VALUES = 2**20


@dataclass
class Shortlister:
    """Makes the shortlists of some questions. NO_ROW stands for a word that has no vector."""

    survey: Survey
    words: Ints
    sets: Ints
    barred: Sets
    candidates: Ints
    """The only rows that may answer, in ascending order."""

    def __post_init__(self) -> None:
        self._searched, count = self.survey.stored, len(self.candidates)
        self._padded = np.append(self.candidates, NO_ROW)
        if not count == len(self._searched) == self.candidates[-1] + 1:
            self._searched = subset(self.survey.vectors, self.candidates)

    def by_length(self, asked: Bools) -> list[tuple[Ints, int]]:
        """The asked questions that have examples, grouped by the length of shortlist they get."""
        examples = self.survey.set_sizes[self.sets]
        return [
            (np.flatnonzero(asked & (examples == 1)), ONE_PAIR_SHORTLIST),
            (np.flatnonzero(asked & (examples > 1)), SHORTLIST),
        ]

    def scans(
        self, asked: Ints, length: int, k: int = 1, answers: Sets | None = None
    ) -> Iterator[tuple[list[ShortlistBatch], Found]]:
        """For each scan that these questions need, their shortlists in small batches.

        With them comes what their first query found: `k` unbarred rows, and the answers' ranks.
        """
        sets = self.sets[asked]
        order = asked[np.lexsort([sets, self.survey.set_sizes[sets]])]
        for block in blocks(len(order), max(self._searched.dimensions, 256), _SCAN_VALUES):
            chosen = order[block]
            batches = in_threads(self._begun, self._batches(chosen, length), self.survey.machine)
            barred = self.barred.take(chosen)
            sought = answers.take(chosen) if answers else None
            found = self._search(self._queries(batches), barred, max(k, length), sought)

            # The nearest examples' targets come first, and then the queries' lists in turn.
            known = np.concatenate([batch.rows for batch in batches])
            is_barred = barred.holds(np.arange(len(chosen))[:, None], known)
            known[is_barred | (self._places(known) == NO_ROW)] = NO_ROW
            lists = found.top_rows[:, :length].reshape(len(_QUERY_WEIGHTS), len(chosen), length)
            offered = np.hstack([known, lists.transpose(1, 2, 0).reshape(len(chosen), -1)])
            rows = first_kept(offered, _is_new(offered), length)
            ends = np.cumsum([len(batch.words) for batch in batches])
            parts = zip(batches, np.split(rows, ends[:-1]), strict=True)
            yield [batch._replace(rows=own) for batch, own in parts], found[: len(chosen)]

    def _batches(self, chosen: Ints, length: int) -> list[Ints]:
        """Consecutive groups of these questions, each small and with sets of one size."""
        sizes, batches = self.survey.set_sizes[self.sets[chosen]], []
        for group in np.split(chosen, np.flatnonzero(np.diff(sizes)) + 1):
            # A question holds its shortlist's vectors, and a share of its examples'.
            sets = self.sets[group]
            examples_each = self.survey.set_sizes[np.unique(sets)].sum() // len(group)
            values_each = (length + 6 * examples_each) * max(self._searched.dimensions, 256)
            batches += [group[block] for block in blocks(len(group), values_each, _BATCH_VALUES)]
        return batches

    def _begun(self, questions: Ints) -> ShortlistBatch:
        """Shortlists that hold only the targets of each question's nearest examples."""
        survey, words = self.survey, self.words[questions]
        sets, summary_of = np.unique(self.sets[questions], return_inverse=True)
        summaries = survey.summaries(sets)
        nearest = summaries.pairs[summary_of, :_NEAREST_EXAMPLES]
        if nearest.shape[1] > 1:
            c = survey.directions(words)
            for place, pairs in enumerate(summaries.pairs):
                own = summary_of == place
                cosines = (c[own, None] @ survey.sides[0, pairs].T)[:, 0]
                nearest[own] = pairs[np.argsort(-cosines, kind="stable")[:, :_NEAREST_EXAMPLES]]
        targets = survey.pairs[nearest, 1]
        known = first_kept(targets, targets != NO_ROW, _KNOWN_TARGETS)
        count = len(self.candidates)
        return ShortlistBatch(questions, words, summaries, summary_of, nearest, known, count)

    def _queries(self, batches: list[ShortlistBatch]) -> Queries:
        """Every question's first query, and then every second one."""
        words = np.concatenate([batch.words for batch in batches])
        distinct, word_of = np.unique(words, return_inverse=True)
        sources = np.concatenate([batch.summaries.probes["sources"] for batch in batches])
        targets = np.concatenate([batch.summaries.probes["targets"] for batch in batches])
        probes = np.vstack([self.survey.directions(distinct), sources, targets])
        starts = accumulate(
            (len(batch.summaries.pairs) for batch in batches), initial=len(distinct)
        )
        source_of = np.concatenate(
            [x.summary_of + n for x, n in zip(batches, starts, strict=False)]
        )
        slots = np.column_stack([word_of, source_of, source_of + len(sources)])
        # The scan pays for each probe, and one word is often an example and is asked about too.
        first: dict[bytes, int] = {}
        slots = np.array([first.setdefault(x.tobytes(), n) for n, x in enumerate(probes)])[slots]

        weights = lengths(probes)[slots] * np.array(_QUERY_WEIGHTS)[:, None]
        weights[:, (words == NO_ROW) | (len(self.candidates) == 0)] = np.nan
        slots = np.tile(slots, (len(_QUERY_WEIGHTS), 1))
        forms = np.full(len(slots), Form.LINEAR)
        queries = Queries(np.nan_to_num(unit(probes)), slots, weights.reshape(-1, 3), forms)
        return queries.take(np.arange(len(queries)))  # This drops the probes that are not used.

    def _search(self, queries: Queries, barred: Sets, depth: int, answers: Sets | None) -> Found:
        """Each query's best rows that are not barred, and for the first ones the answers' ranks."""
        barred = Sets.join([barred] * len(_QUERY_WEIGHTS))
        most_barred = int(np.bincount(barred.queries, minlength=1).max())
        kept = min(depth + most_barred, max(len(self.candidates), 1))
        machine = self.survey.machine
        if answers is None:
            found = nearest_rows(self._searched, queries, kept, machine)
        else:
            sought = Sets.of(answers.queries, self._places(answers.rows), len(queries))
            passed = Sets.of(barred.queries, self._places(barred.rows), len(queries))
            found = rank_answers(self._searched, queries, sought, passed, kept, machine)
        rows = self._padded[found.top_rows]
        allowed = ~barred.holds(np.arange(len(rows))[:, None], rows)
        scores = first_kept(found.top_scores, allowed, depth, -np.inf)
        return Found(first_kept(rows, allowed, depth), scores, found.rank, found.answer_score)

    def _places(self, rows: Ints) -> Ints:
        """Where these rows are among the candidates, or NO_ROW."""
        places = np.searchsorted(self.candidates, rows)
        return np.where((self._padded[places] == rows) & (rows != NO_ROW), places, NO_ROW)


def rerank(
    vectors: Vectors,
    questions: Analogies,
    *,
    barred: Sets,
    k: int,
    machine: Machine,
    answers: Sets | None = None,
    candidates: Ints | None = None,
) -> Found:
    """`consensus` as a `Reranker`. Its network sees the vectors, and not their spelling or order.

    A shortlisted word scores the chance that it is right, allowing that none may be. The other
    words follow in the order of the scan, with the least positive score.
    """
    count = len(questions.words)
    found = Found(
        top_rows=np.full((count, k), NO_ROW),
        top_scores=np.full((count, k), -np.inf),
        rank=np.full(count, np.inf),
        answer_score=np.full(count, np.nan),
    )
    if not count:
        return found
    candidates = np.arange(len(vectors)) if candidates is None else np.unique(candidates)
    survey = Survey(vectors, questions.examples, machine)
    shortlister = Shortlister(survey, questions.words, questions.sets, barred, candidates)
    groups = shortlister.by_length(has_vector(vectors, questions.words))

    def probabilities(batch: ShortlistBatch) -> Floats:
        chances = _chances(survey, batch)
        advance(len(chances))
        return chances

    total = sum(len(asked) for asked, _ in groups)
    with progress.task("Ordering shortlists", total, shown=count > 1) as advance:
        for asked, length in groups:
            for batches, scanned in shortlister.scans(asked, length, k, answers):
                chances = np.concatenate(in_threads(probabilities, batches, machine))
                _record(found, survey, batches, chances, scanned, answers)
    return found


def _chances(survey: Survey, batch: ShortlistBatch) -> Floats:
    """The chance that each shortlisted word is right.

    A composed phrase's own words are near it only because it was built from them. Their chance
    goes to "none of these", and the other words are weighed again without them as rivals.
    """
    chances = fitted_network().probabilities(describe(survey, batch))
    is_own = _own_words(survey, batch)
    if not is_own.any():
        return chances
    others = batch._replace(rows=np.where(is_own, NO_ROW, batch.rows))
    left = 1 - (chances * is_own).sum(axis=1, keepdims=True)
    return np.where(is_own, _LEAST, left * fitted_network().probabilities(describe(survey, others)))


def _own_words(survey: Survey, batch: ShortlistBatch) -> Bools:
    """Each composed phrase's own words, unless the examples are like `Boston Globe : Boston`."""
    words, fold = survey.vectors.words, KEYS["fold"]

    def is_part(row: int, phrase: int) -> bool:
        return row != NO_ROW and fold(words[row]) in fold(words[phrase]).split("_")

    is_own = np.zeros(batch.rows.shape, bool)
    for place in np.flatnonzero(batch.words >= len(survey.stored)):
        if not any(is_part(b, a) for a, b in survey.pairs[batch.nearest[place]]):
            is_own[place] = [is_part(row, batch.words[place]) for row in batch.rows[place]]
    return is_own


def _record(
    found: Found,
    survey: Survey,
    batches: list[ShortlistBatch],
    chances: Floats,
    scanned: Found,
    answers: Sets | None,
) -> None:
    """Write one scan's lists and ranks into `found`."""
    chosen = np.concatenate([batch.questions for batch in batches])
    rows = np.concatenate([batch.rows for batch in batches])
    order = np.argsort(-chances, axis=1, kind="stable")
    rows, chances = np.take_along_axis(rows, order, 1), np.take_along_axis(chances, order, 1)

    k = found.top_rows.shape[1]
    listed = np.hstack([rows, scanned.top_rows[:, :k]])
    scores = np.pad(chances, [(0, 0), (0, k)], constant_values=_LEAST)
    is_new = _is_new(listed)
    found.top_rows[chosen] = first_kept(listed, is_new, k)
    found.top_scores[chosen] = first_kept(scores, is_new, k, -np.inf)
    if answers is None:
        return

    right = answers.holds(chosen[:, None], rows)
    hit, first = right.any(axis=1), right.argmax(axis=1)
    found.rank[chosen[hit]] = first[hit] + 1
    found.answer_score[chosen[hit]] = chances[hit, first[hit]]
    missed = ~hit & np.isfinite(scanned.rank)
    found.rank[chosen[missed]] = scanned.rank[missed]
    found.answer_score[chosen[missed]] = _LEAST
    start = 0
    for batch in batches:
        own = slice(start, start + len(batch.words))
        scores = scanned.answer_score[own][missed[own]]
        found.rank[batch.questions[missed[own]]] += _overtaking(survey, batch, missed[own], scores)
        start = own.stop


def _overtaking(
    survey: Survey, batch: ShortlistBatch, missed: Bools, answer_scores: Floats
) -> Ints:
    """For answers that are not shortlisted, how many shortlisted words the scan put behind them."""
    rows, own, probes = batch.rows[missed], batch.summary_of[missed], batch.summaries.probes
    parts = survey.directions(batch.words[missed]), probes["sources"][own], probes["targets"][own]
    query = np.tensordot(_QUERY_WEIGHTS[0], parts, axes=1)
    vectors = survey.vectors.matrix[rows].astype(float)
    with np.errstate(invalid="ignore"):
        scores = np.vecdot(vectors, query[:, None]) / np.sqrt(np.vecdot(vectors, vectors))
    # A copy of the answer ties with it but for rounding, and the scan had it first.
    behind = scores < answer_scores[:, None] - 1e-12
    return np.asarray((behind & (rows != NO_ROW)).sum(axis=1))


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], machine: Machine
) -> list[Result]:
    """The work on each item, in order."""
    done: dict[int, Result] = {}

    def run(places: Iterator[int], stop: Event) -> None:
        with single_threaded_blas():
            done.update((place, work(items[place])) for place in places)

    with single_threaded_blas():
        machine.spread(run, range(len(items)))
    return [done[place] for place in range(len(items))]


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
