"""What `case=`, `compose=`, `candidates=` and `within=` mean, for every task."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from wordturn.casing import Case
from wordturn.dialect import option
from wordturn.encoders import for_pairs, only_words, with_words
from wordturn.errors import ArgumentError, warn
from wordturn.spaces import cone
from wordturn.support.files import PathLike
from wordturn.tabular.hints import split_hints
from wordturn.tabular.word_lists import read_words
from wordturn.vectors import Vectors, amended, find_respelled, find_rows


@dataclass(frozen=True)
class WordList:
    words: list[str]
    files: tuple[Path, ...] = ()


CandidatesLike = PathLike | Iterable[str] | WordList | None
Within = Literal["dataset", "category"]


@dataclass(frozen=True)
class Vocabulary:
    """Which words a task works on."""

    case: Case = "fold"
    compose: bool = False
    candidates: WordList | None = None
    within: Within | None = None
    warns_of_cone: bool = True

    def __post_init__(self) -> None:
        if self.within not in (None, *get_args(Within)):
            raise ArgumentError(
                f"{option('within', 'SCOPE')} takes dataset or category; got {self.within!r}."
            )
        if self.within and self.candidates:
            raise ArgumentError(
                f"Give {option('within', 'SCOPE')} or {option('candidates', 'FILE')}, but not both."
            )

    def for_search(self, vectors: Vectors, words: Iterable[str], typed: bool = False) -> Vectors:
        """The vectors in which a task looks up `words`, and among which it finds its answers.

        Words that the user `typed` keep their spelling where they can be composed.
        """
        words = set(words)
        listed = self.candidates
        if self.within:
            return self._noticed(only_words(vectors, words, self.case, compose=self.compose), words)
        candidates = listed.words if listed else None
        chosen = with_words(
            vectors, words, self.case, compose=self.compose, candidates=candidates, typed=typed
        )
        if listed:
            chosen = amended(chosen, files=(*chosen.origin.files, *listed.files))
        return self._noticed(chosen, words.union(candidates or ()))

    def for_closed_set(
        self, vectors: Vectors, words: Collection[str]
    ) -> tuple[Vectors, dict[str, int] | None]:
        """`for_search`, and the rows of the candidates, for a method that learns from other words.

        A table therefore stays whole. An encoder or a fitted space works on the listed words.
        """
        chosen = self.for_search(vectors, words, typed=True)
        if self.candidates is None:
            return chosen, None
        composer = vectors.origin.composer
        listed = self.candidates.words
        if not (_is_fitted(vectors) or (composer and composer.always)):
            whole = replace(self, candidates=None, warns_of_cone=False)
            chosen = whole.for_search(vectors, [*words, *listed], typed=True)
        return chosen, find_rows(chosen, listed, self.case)

    def for_pairs(self, vectors: Vectors, words: Collection[str], typed: bool = False) -> Vectors:
        """The vectors for a task that only compares `words` with each other."""
        if (self.candidates or self.within) and _is_fitted(vectors):
            return self.for_search(vectors, words, typed)
        chosen = for_pairs(vectors, words, self.case, compose=self.compose, typed=typed)
        return self._noticed(chosen, words)

    def is_idle(self, systems: Iterable[Vectors]) -> bool:
        """Whether candidates were named that would change nothing for `for_pairs`."""
        return bool(self.candidates or self.within) and not any(map(_is_fitted, systems))

    def warn_if_listed(self, task: str, *systems: Vectors) -> None:
        """For a task that uses `for_pairs` alone."""
        if self.is_idle(systems):
            warn(f"{task} searches for no answer, so the list of candidates changes nothing.")

    def _noticed(self, vectors: Vectors, words: Iterable[str]) -> Vectors:
        if self.warns_of_cone and (notice := cone.notice(vectors)):
            warn(notice)
        respelled = find_respelled(vectors, words, self.case)
        return (
            vectors
            if respelled == vectors.origin.respelled
            else amended(vectors, respelled=respelled)
        )


def _is_fitted(vectors: Vectors) -> bool:
    return bool((space := vectors.origin.space) and space.is_fitted)


def read_candidates(given: CandidatesLike) -> WordList | None:
    if given is None or isinstance(given, WordList):
        return given
    if isinstance(given, str | os.PathLike):
        listed = WordList(read_words(given), (split_hints(given)[0],))
        name = os.fspath(given)
    else:
        listed = WordList(list(given))
        name = "The list of candidates"
    if not listed.words or not all(isinstance(word, str) for word in listed.words):
        raise ArgumentError(f"{name} must hold one word or more, and nothing but words.")
    return listed
