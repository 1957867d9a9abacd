"""The vocabulary that a task works on: the stored rows or a chosen few, then composed ones."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import cast

import numpy as np

from wordturn.casing import KEYS, Case, kinship
from wordturn.dialect import option
from wordturn.errors import CoverageError, warn
from wordturn.support.arrays import Bools, Floats, Ints, has_direction, lengths
from wordturn.support.stacked import Stacked
from wordturn.support.wording import counted, some
from wordturn.vectors import (
    Composer,
    Vectors,
    amended,
    find_phrases,
    find_respelled,
    find_rows,
    subset,
    trusted,
)

_ALIKE = 1e-4
"""Rows that differ by less than this share of their length differ only by rounding."""


@dataclass(frozen=True)
class PhraseComposer:
    """The mean of the stored vectors of a phrase's words, all of which must be known."""

    vectors: Vectors
    case: Case
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        rows_of = find_phrases(self.vectors, words, self.case)
        made = np.full((len(words), self.vectors.dimensions), np.nan, np.float32)
        for vector, word in zip(made, words, strict=True):
            if word in rows_of:
                vector[:] = self.vectors.matrix[rows_of[word]].mean(axis=0)
        return made


def with_words(
    vectors: Vectors,
    words: Iterable[str],
    case: Case = "fold",
    *,
    compose: bool = False,
    candidates: Sequence[str] | None = None,
    typed: bool = False,
) -> Vectors:
    """The vectors in which a task should look up `words`. Any limit is applied before this.

    With `compose`, or from an encoder, each word that has no row under the case rule gets one at
    the end, if it can be composed. With `candidates`, those and `words` are the whole vocabulary.
    A space is then fitted again, on the candidates alone. The candidates, and `words` if the user
    `typed` them, are composed as they are spelled rather than take another case.
    """
    words = set(words)
    own = [*_as_spelled(vectors, words, typed), *(candidates or ())]
    compose = compose or _is_encoder(vectors)
    if candidates is None:
        return _composed(vectors, words, own, case) if compose else vectors
    space = vectors.origin.space
    source = space.untransformed(vectors) if space else vectors
    chosen = _chosen(source, words, own, case, compose)
    chosen = amended(chosen, candidates=len(candidates))
    _check_candidates(chosen, candidates, case, compose)
    if space is None:
        return chosen
    return space.refitted(chosen, _chosen(source, (), candidates, case, compose))


def only_words(
    vectors: Vectors, words: Iterable[str], case: Case = "fold", *, compose: bool = False
) -> Vectors:
    """`with_words`, where `words` are the whole vocabulary, and a space is fitted on them."""
    words = set(words)
    own = _as_spelled(vectors, words, typed=False)
    space = vectors.origin.space
    source = space.untransformed(vectors) if space else vectors
    chosen = _chosen(source, words, own, case, compose or _is_encoder(vectors))
    if not len(chosen):
        return vectors  # The task will refuse these, and say what they lack.
    return space.refitted(chosen, chosen) if space else chosen


def for_pairs(
    vectors: Vectors,
    words: Collection[str],
    case: Case = "fold",
    *,
    compose: bool = False,
    typed: bool = False,
) -> Vectors:
    """`with_words` for a task that searches nothing, so that an encoder encodes only `words`."""
    if _is_encoder(vectors):
        vectors = _only(vectors, find_rows(vectors, words, case))
    return with_words(vectors, words, case, compose=compose, typed=typed)


def are_composed(vectors: Vectors, rows: Ints) -> Bools:
    """Whether each row was composed. Such rows come after all the others."""
    return rows >= len(vectors) - len(vectors.origin.composed)


def _is_encoder(vectors: Vectors) -> bool:
    composer = vectors.origin.composer
    return composer is not None and composer.always


def _as_spelled(vectors: Vectors, words: set[str], typed: bool) -> list[str]:
    """The words whose case is meant, so that a row in another case should not stand in for them.

    A dataset in one case throughout says nothing by it. One that has both `Vietnam` and `dong`
    does, and an encoder can follow it.
    """
    has_both_cases = any(map(str.islower, words)) and any(word != word.lower() for word in words)
    return sorted(words) if typed or (has_both_cases and _is_encoder(vectors)) else []


def _composed(vectors: Vectors, words: Iterable[str], own: Sequence[str], case: Case) -> Vectors:
    missing = _missing(vectors, sorted(set(words)), own, case)
    return _extended(vectors, missing, _composer(vectors, case))


def _chosen(
    vectors: Vectors, words: Iterable[str], own: Sequence[str], case: Case, compose: bool
) -> Vectors:
    # The task's words come first, so that their spelling is the one that is composed.
    wanted = [*sorted(set(words)), *own]
    missing = _missing(vectors, wanted, own, case) if compose else []
    row_of = find_rows(vectors, set(wanted).difference(missing), case)
    return _extended(_only(vectors, row_of), missing, _composer(vectors, case))


def _composer(vectors: Vectors, case: Case) -> Composer:
    if composer := vectors.origin.composer:
        return composer
    if space := vectors.origin.space:
        return space.composing(PhraseComposer(space.untransformed(vectors), case))
    return PhraseComposer(vectors, case)


def _only(vectors: Vectors, row_of: Mapping[str, int]) -> Vectors:
    return subset(vectors, np.array(sorted(set(row_of.values())), np.int64))


def _missing(vectors: Vectors, words: list[str], own: Sequence[str], case: Case) -> list[str]:
    """The first spelling of each word with no row, and the `own` words that no variant serves."""
    row_of = find_rows(vectors, words, case)
    first_spelling: dict[str, str] = {}
    stand_ins = {
        word: first_spelling.setdefault(KEYS[case](word), word)
        for word in words
        if word not in row_of
    }
    missing = list(first_spelling.values())
    composer = vectors.origin.composer
    # A phrase is composed from its words' rows, so that would keep no spelling.
    if case != "fold" or not own or composer is None:
        return missing
    stand_ins |= find_respelled(vectors, own, case)
    recased = [word for word in dict.fromkeys(own) if kinship(word, stand_ins.get(word, word))]
    if not recased:
        return missing
    # To an uncased model the two are one word, whose second row would only answer for the first.
    rows, others = np.split(composer(recased + [stand_ins[word] for word in recased]), 2)
    are_alike = lengths(rows - others) <= _ALIKE * lengths(rows)
    return [*missing, *compress(recased, has_direction(lengths(rows)) & ~are_alike)]


def _extended(vectors: Vectors, words: list[str], composer: Composer) -> Vectors:
    if not words:
        return vectors
    rows = composer(words)
    made = has_direction(lengths(rows))
    added = [word for word, ok in zip(words, made, strict=True) if ok]
    if not added:
        return vectors
    matrix = rows[made]
    if len(vectors):
        matrix = cast(Floats, Stacked([vectors.matrix, matrix]))
    origin = vectors.origin
    origin = replace(origin, composed=origin.composed.union(added))
    return trusted(vectors.words + added, matrix, vectors.name, origin)


def _check_candidates(
    vectors: Vectors, candidates: Sequence[str], case: Case, compose: bool
) -> None:
    found = find_rows(vectors, candidates, case)
    lost = [word for word in dict.fromkeys(candidates) if word not in found]
    remedy = "" if compose else f" {option('compose')} makes vectors for words that have none."
    if not found:
        raise CoverageError(
            f"{vectors.name} has none of the {counted(len(lost), 'candidate')} ({some(lost)}). "
            f"Check that the vectors and the word list are in one language.{remedy}"
        )
    if lost:
        warn(
            f"{vectors.name} has no vector for {len(lost):,} of the "
            f"{counted(len(found) + len(lost), 'candidate')} ({some(lost)}).{remedy}"
        )
