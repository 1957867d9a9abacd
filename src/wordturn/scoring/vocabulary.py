"""What `case=`, `compose=` and `candidates=` mean, for every task that looks words up."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from wordturn.casing import Case
from wordturn.encoders import for_pairs, with_words
from wordturn.errors import ArgumentError, warn
from wordturn.support.files import PathLike
from wordturn.tabular import read_words
from wordturn.tabular.hints import split_hints
from wordturn.vectors import Vectors, amended


@dataclass(frozen=True)
class WordList:
    words: list[str]
    files: tuple[Path, ...] = ()


CandidatesLike = PathLike | Iterable[str] | WordList | None


@dataclass(frozen=True)
class Vocabulary:
    """Which words a task works on."""

    case: Case = "fold"
    compose: bool = False
    candidates: WordList | None = None

    def for_search(self, vectors: Vectors, words: Iterable[str]) -> Vectors:
        """The vectors in which a task looks up `words`, and among which it finds its answers."""
        if (listed := self.candidates) is None:
            return with_words(vectors, words, self.case, compose=self.compose)
        chosen = with_words(
            vectors, words, self.case, compose=self.compose, candidates=listed.words
        )
        return amended(chosen, files=(*chosen.origin.files, *listed.files))

    def for_pairs(self, vectors: Vectors, words: Collection[str]) -> Vectors:
        """The vectors for a task that only compares `words` with each other."""
        return for_pairs(vectors, words, self.case, compose=self.compose)

    def warn_if_listed(self, task: str) -> None:
        """For a task that uses `for_pairs` alone."""
        if self.candidates is not None:
            warn(f"{task} searches for no answer, so the list of candidates changes nothing.")


def read_candidates(given: CandidatesLike) -> WordList | None:
    if given is None or isinstance(given, WordList):
        return given
    if isinstance(given, str | os.PathLike):
        listed, name = WordList(read_words(given), (split_hints(given)[0],)), os.fspath(given)
    else:
        listed, name = WordList(list(given)), "The list of candidates"
    if not listed.words or not all(isinstance(word, str) for word in listed.words):
        raise ArgumentError(f"{name} must hold one word or more, and nothing but words.")
    return listed
