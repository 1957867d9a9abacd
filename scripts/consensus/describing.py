"""Putting episodes to the shortlister, and keeping each question's features and right answers."""

from typing import NamedTuple

import numpy as np

from scripts.consensus.sources import fold
from wordturn.methods.consensus import features
from wordturn.methods.consensus.shortlists import SHORTLIST, Shortlister
from wordturn.methods.consensus.survey import Survey
from wordturn.search import NO_ROW, Machine, Sets
from wordturn.tasks.fill.guessing import Guesser
from wordturn.vectors import find_rows, find_variants

MACHINE = Machine(1)


class Drawn(NamedTuple):
    """Each array has an entry for each question. The first three are its `Features`."""

    words: np.ndarray
    questions: np.ndarray
    listed: np.ndarray
    right: np.ndarray

    @classmethod
    def join(cls, parts):
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def _calls(episodes):
    """The places of episodes that can be asked together, and their closed list if they have one."""
    is_closed = np.array([one.setting == "closed list" for one in episodes])
    yield np.flatnonzero(~is_closed), None
    for place in np.flatnonzero(is_closed):
        yield [place], episodes[place].words


def _asked(episodes, places):
    """Those episodes' words, the place of each one's episode, and each one's answers."""
    entries = [(word, place, own) for place in places for word, own in episodes[place].asked]
    words, sets, answers = zip(*entries, strict=True)
    return list(words), np.array(sets), answers


def describe_with_spelling(vectors, episodes, random):
    """Ask as `fill` does. An answer is right in any case."""
    guesser = Guesser(vectors, [one.examples for one in episodes], "fold", MACHINE)
    for places, listed in _calls(episodes):
        words, sets, answers = _asked(episodes, places)
        for batch in guesser.describe(words, sets, listed):
            sought = [set(map(fold, answers[place])) for place in batch.questions]
            right = [
                [word in own for word in line]
                for line, own in zip(batch.shortlists.words, sought, strict=True)
            ]
            yield _stored(batch.features, np.array(right))


def describe_without_spelling(vectors, episodes, random):
    """Ask as `evaluate` does, under any rule for barring. Only the answer's own row is right."""

    def rows_of(words):
        return [row_of.get(word, NO_ROW) for word in words]

    every = {w for one in episodes for s, own in one.asked for w in (s, *own)}
    every |= {w for one in episodes for pair in one.examples for w in pair}
    row_of = find_rows(vectors, every.union(*(one.words for one in episodes)))
    variants = find_variants(vectors, every, "fold")
    examples = [np.array(list(map(rows_of, one.examples))) for one in episodes]
    survey = Survey(vectors, examples, MACHINE)

    def barred(word, episode):
        inputs = [word]
        if episode.setting == "answers barred":  # It is as if the vectors lacked them.
            inputs += dict(episode.asked)[word]
        if len(episode.examples) < 4 and random.random() < 0.7 and word != episode.examples[0][0]:
            inputs += [word for pair in episode.examples for word in pair]
        if episode.setting == "no change" or random.random() < 0.05:
            return []
        if random.random() < 0.2:
            return rows_of(inputs)
        return [row for word in inputs for row in variants.get(word, ())]

    for places, listed in _calls(episodes):
        words, sets, answers = _asked(episodes, places)
        rows = np.array(rows_of(words))
        bars = Sets.from_lists([barred(w, episodes[n]) for w, n in zip(words, sets, strict=True)])
        sought = Sets.from_lists(list(map(rows_of, answers)))
        candidates = np.setdiff1d(rows_of(listed), NO_ROW) if listed else np.arange(len(vectors))
        shortlister = Shortlister(survey, rows, sets, bars, candidates)
        for asked, length in shortlister.by_length(rows != NO_ROW):
            for batches, _ in shortlister.scans(asked, length):
                for batch in batches:
                    right = sought.holds(batch.questions[:, None], batch.rows)
                    yield _padded(_stored(features.describe(survey, batch), right))


def _stored(described, right):
    return Drawn(*(array.astype(np.float16) for array in described), right)


def _padded(drawn):
    """Short lists are made as long as the others, so that they can share a batch."""
    padding = [(0, 0), (0, SHORTLIST - drawn.right.shape[1])]
    return drawn._replace(
        words=np.pad(drawn.words, [*padding, (0, 0)]),
        listed=np.pad(drawn.listed, padding),
        right=np.pad(drawn.right, padding),
    )
