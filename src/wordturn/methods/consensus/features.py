"""What the network is told about each word w of a shortlist: cosines, and no coordinate.

The question is about the word c, and a : b is an example. A *flat* product leaves out the
vocabulary's dominant axes. A *turn* is the cosine between two steps, such as w − c and b − a.

Products are stacked, one of a fixed shape for each question. BLAS rounds differently as a shape
changes, so this keeps an answer the same alone and within a batch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from wordturn.methods.consensus.survey import ExampleSummaries, Survey
from wordturn.search import NO_ROW, Sets
from wordturn.support.arrays import Bools, Floats, Ints

_CHECKED_EXAMPLES = 6
_CHECKED_NEIGHBOURS = 10
_SHARPNESS = 10
_FAR = np.float32(-4)
"""Below any product, for what must not win a maximum."""

Named = dict[str, Any]


class Features(NamedTuple):
    words: Floats
    """Shape (questions, shortlist, word features)."""
    questions: Floats
    """Shape (questions, question features)."""
    listed: Floats
    """1 for a word of the shortlist, and 0 for its padding."""

    @classmethod
    def of(
        cls, words: Mapping[str, Any], questions: Mapping[str, Any], listed: Bools
    ) -> "Features":
        """Gather named features. Each broadcasts over the shortlists, or over the questions."""
        by_word = np.empty((len(words), *listed.shape), np.float32)
        by_question = np.empty((len(questions), len(listed)), np.float32)
        for table, named in ((by_word, words), (by_question, questions)):
            for place, values in enumerate(named.values()):
                table[place] = values
        by_word *= listed
        return cls(
            np.ascontiguousarray(by_word.transpose(1, 2, 0)),
            np.ascontiguousarray(by_question.T),
            listed.astype(np.float32),
        )


class ShortlistBatch(NamedTuple):
    """Some questions whose sets of examples have one size, and the words that may answer them."""

    questions: Ints
    """Their places among all the questions."""
    words: Ints
    """The row of each one's c."""
    summaries: ExampleSummaries
    summary_of: Ints
    nearest: Ints
    """The places in the survey of the examples whose sources are nearest to c, in that order."""
    rows: Ints
    """A line for each question, padded with NO_ROW."""
    candidates: int
    """The number of words that could have been shortlisted."""

    def of_set(self, place: int) -> "ShortlistBatch":
        """Only the questions that have this one of the summaries."""
        own = self.summary_of == place
        return self._replace(
            questions=self.questions[own],
            words=self.words[own],
            summary_of=self.summary_of[own],
            nearest=self.nearest[own],
            rows=self.rows[own],
        )


def describe(survey: Survey, shortlists: ShortlistBatch) -> Features:
    """The features of every shortlisted word, and of every question."""
    rows, summaries, own = shortlists.rows, shortlists.summaries, shortlists.summary_of
    listed = rows != NO_ROW
    # In each question's stack of vectors c comes first.
    stack = survey.directions(np.column_stack([shortlists.words, rows]))
    dominant = stack @ survey.axes
    probes = np.stack(list(summaries.probes.values()), axis=1)
    dominant_probes = probes @ survey.axes
    products = probes[own] @ stack.mT
    flat_products = products - dominant_probes[own] @ dominant.mT
    along = {name: products[:, n] for n, name in enumerate(summaries.probes)}
    along |= {f"flat {name}": flat_products[:, n] for n, name in enumerate(summaries.probes)}

    cosines = stack @ stack.mT
    flat = cosines - dominant @ dominant.mT
    flat_lengths = np.sqrt(np.maximum(flat.diagonal(axis1=1, axis2=2), 1e-4))
    flat /= flat_lengths[:, :, None] * flat_lengths[:, None]
    flat_squares = np.vecdot(probes, probes) - np.vecdot(dominant_probes, dominant_probes)
    step_squares = flat_squares[own, list(summaries.probes).index("agreed step")]
    step_lengths = np.sqrt(np.maximum(step_squares, 1e-4))

    wc = cosines[:, 0, 1:]
    by_example, about_examples = _against_examples(survey, shortlists.nearest, stack, wc)
    sources, targets = map(Sets.from_table, np.moveaxis(survey.pairs[summaries.pairs], 2, 0))
    word_features = {
        "w·c": wc,
        "flat w·c": flat[:, 0, 1:],
        "flat |w|": flat_lengths[:, 1:],
        "|w·c − a·b|": np.abs(wc - summaries.features["a·b"][own, None]),
        "is an example's source": sources.holds(own[:, None], rows),
        "is an example's target": targets.holds(own[:, None], rows),
        "log rank of w·c": _log_ranks(np.where(listed, wc, _FAR)),
        **{f"w·{name}": values[:, 1:] for name, values in along.items()},
        **by_example,
        **_against_rivals(flat, along["flat agreed step"] / flat_lengths, step_lengths, listed),
    }
    question_features = {
        **{name: values[own] for name, values in summaries.features.items()},
        **about_examples,
        "log candidates": np.log(np.clip(shortlists.candidates, 1, 400_000)),
        "share listed": listed.mean(axis=1),
        "flat |c|": flat_lengths[:, 0],
        **{f"c·{name}": values[:, 0] for name, values in along.items()},
    }
    return Features.of(word_features, question_features, listed)


def _against_examples(
    survey: Survey, nearest: Ints, stack: Floats, wc: Floats
) -> tuple[Named, Named]:
    """Features of the words, and of the questions, from the nearest examples one by one."""
    a, b = survey.sides[0, nearest], survey.sides[1, nearest]
    ca, wa = np.split(a @ stack.mT, [1], axis=2)
    cb, wb = np.split(b @ stack.mT, [1], axis=2)
    ab = np.vecdot(a, b)[..., None]
    turns = (wb - wa - cb + ca) / _distance(ab) / _distance(wc)[:, None]
    # These are two ways to weigh the examples: by nearness to c, and so that their a's make c.
    nearby = _softmax(_SHARPNESS * ca, axis=1).mT
    ridge = np.eye(nearest.shape[1], dtype=np.float32) / 2
    regressed = np.linalg.solve(a @ a.mT + ridge, ca).mT

    # If w − c were the relation's step, it should lead from each a to b, and to no other neighbour.
    # Kenya : Kenyan leads from Brazil to Brazilian, so it does not fit Brazil : Portuguese.
    checked = slice(_CHECKED_EXAMPLES)
    best_rival = _best_rival_turn(survey, nearest[:, checked], stack, (wa - ca)[:, checked])
    margins = turns[:, checked] - best_rival / _distance(wc)[:, None]
    word_features = {
        "greatest w·a": wa.max(axis=1),
        "greatest w·b": wb.max(axis=1),
        "least w·b": wb.min(axis=1),
        "w·nearby a": (nearby @ wa)[:, 0],
        "w·nearby b": (nearby @ wb)[:, 0],
        "w·regressed a": (regressed @ wa)[:, 0],
        "w·regressed b": (regressed @ wb)[:, 0],
        "mean turn": turns.mean(axis=1),
        "greatest turn": turns.max(axis=1),
        "least turn": turns.min(axis=1),
        "nearby turn": (nearby @ turns)[:, 0],
        "mean margin of b": margins.mean(axis=1),
        "least margin of b": margins.min(axis=1),
    }
    question_features = {
        "nearby a·b": (nearby @ ab)[:, 0, 0],
        "greatest c·a": ca.max(axis=(1, 2)),
        "greatest c·b": cb.max(axis=(1, 2)),
    }
    return word_features, question_features


def _best_rival_turn(survey: Survey, examples: Ints, stack: Floats, on_a: Floats) -> Floats:
    """For each example and word, the greatest (w − c)·(n − a) / |n − a| over a's neighbours n.

    `on_a` is (w − c)·a. A neighbour that is nearly b, such as b in another case, is no rival.
    """
    distinct, places = np.unique(examples, return_inverse=True)
    rows = survey.neighbours[distinct, 0, :_CHECKED_NEIGHBOURS]
    rivals = survey.directions(rows)
    na, nb = np.vecdot(rivals, survey.sides[:2, distinct, None])
    scale = np.where((rows == NO_ROW) | (nb > 0.9), 0, 1 / _distance(na))
    places = places.reshape(examples.shape)
    products = rivals[places].reshape(len(stack), -1, stack.shape[2]) @ stack.mT
    products = products.reshape(*examples.shape, rows.shape[1], -1)
    turns = (products[..., 1:] - products[..., :1] - on_a[:, :, None]) * scale[places][..., None]
    return np.asarray(turns.max(axis=2))


def _against_rivals(cosines: Floats, on_step: Floats, step_lengths: Floats, listed: Bools) -> Named:
    """Check each word backwards: does another word of the shortlist lead to it better than c?

    The matrices have a row for each source s and a column for each target w. The first is c's.
    """
    present = np.column_stack([np.ones(len(listed), bool), listed])
    is_pair = present[:, :, None] & present[:, None] & ~np.eye(cosines.shape[1], dtype=bool)
    penalty = np.where(is_pair, np.float32(0), _FAR)
    backward = cosines - on_step[:, :, None] + penalty  # s·(w − step)
    progress = on_step / step_lengths[:, None]
    turns = (progress[:, None] - progress[:, :, None]) / _distance(cosines)
    fits = np.maximum(turns * np.maximum(cosines, 0) + penalty, 0)[:, 1:, 1:]

    # The shortlist's own pairs that fit the step best show what the step looks like near c.
    strengths = np.square(np.square(fits))
    local_step = strengths.sum(axis=1) - strengths.sum(axis=2)
    local_step /= strengths.sum(axis=(1, 2))[:, None] + 1e-4
    evenly = listed / np.maximum(listed.sum(axis=1, keepdims=True), 1)
    near_c = _softmax(_SHARPNESS * (cosines[:, 0, 1:] + penalty[:, 0, 1:]), axis=1)
    means = np.stack([local_step, evenly, near_c], axis=1, dtype=np.float32) @ cosines[:, 1:, 1:]
    return {
        "c's lead as a source": np.minimum(backward[:, 0, 1:] - backward[:, 1:, 1:].max(axis=1), 1),
        "c's share as a source": _softmax(_SHARPNESS * backward[:, :, 1:], axis=1)[:, 0],
        "greatest w·s": np.maximum((cosines + penalty)[:, 1:, 1:].max(axis=1), 0),
        "best fit as a target": fits.max(axis=1),
        "best fit as a source": fits.max(axis=2),
        "flat turn": turns[:, 0, 1:],
        "w·local step": means[:, 0],
        "w·shortlist": means[:, 1],
        "w·near c": means[:, 2],
    }


def _log_ranks(values: Floats) -> Floats:
    """The log of each value's rank in its line, from the highest."""
    return np.asarray(np.log1p((values[:, None] > values[:, :, None]).sum(axis=2)))


def _distance(cosines: Floats) -> Floats:
    return np.sqrt(np.maximum(2 - 2 * cosines, 1e-3))


def _softmax(values: Floats, axis: int) -> Floats:
    """The values are bounded, so they need no shift."""
    odds = np.exp(values)
    return np.asarray(odds / odds.sum(axis=axis, keepdims=True))
