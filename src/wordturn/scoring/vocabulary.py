"""What `compose=` and `candidates=` mean, for every task that looks words up."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wordturn.casing import Case
from wordturn.encoders import with_words
from wordturn.errors import ArgumentError
from wordturn.support.files import PathLike
from wordturn.tabular import read_words
from wordturn.tabular.hints import split_hints
from wordturn.vectors import Vectors, amended


@dataclass(frozen=True)
class WordList:
    words: list[str]
    files: tuple[Path, ...] = ()


CandidatesLike = PathLike | Iterable[str] | WordList | None


def vocabulary(
    vectors: Vectors,
    words: Iterable[str],
    case: Case = "fold",
    *,
    compose: bool = False,
    candidates: CandidatesLike = None,
) -> Vectors:
    """The vectors in which a task looks up `words`, and among which it finds its answers."""
    if (listed := read_candidates(candidates)) is None:
        return with_words(vectors, words, case, compose=compose)
    chosen = with_words(vectors, words, case, compose=compose, candidates=listed.words)
    return amended(chosen, files=(*chosen.origin.files, *listed.files))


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
