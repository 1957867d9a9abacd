"""Refusing a score that rests on nothing, and warning of one that rests on little."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wordturn.datasets import Ratings
from wordturn.datasets.choices import Choices
from wordturn.dialect import option
from wordturn.errors import CoverageError, warn
from wordturn.protocol import Protocol
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, describe_missing

_LOW = 0.5


@dataclass(frozen=True)
class Coverage:
    """How much of a dataset some vectors cover."""

    dataset: str
    noun: str
    """What is counted, such as `question`."""
    covered: int
    total: int
    composable: int
    """How many would be covered if missing words were composed."""
    missing: Sequence[str]
    """The missing words, the most used first."""
    encoding_advice: str = ""
    """What the dataset says of its encoding, if that was guessed."""

    def require(self, vectors: Vectors, protocol: Protocol) -> None:
        if not self.covered:
            raise CoverageError(self._describe(vectors, protocol))

    def check(self, vectors: Vectors, protocol: Protocol) -> None:
        """`require`, and warn if under half is covered."""
        self.require(vectors, protocol)
        if self.covered < _LOW * self.total:
            warn(self._describe(vectors, protocol))

    def _describe(self, vectors: Vectors, protocol: Protocol) -> str:
        whole = f"the {counted(self.total, self.noun)} in {self.dataset}"
        share = f"none of {whole}, so there is no score"
        if self.covered:
            share = (
                f"only {self.covered:,} of {whole}, so its score says little about the whole set"
            )
        sentences = [
            f"{vectors.name} ({counted(len(vectors), 'word')}) covers {share}.",
            describe_missing(vectors, self.missing),
            self._remedy(protocol),
        ]
        return " ".join(filter(None, sentences))

    def _remedy(self, protocol: Protocol) -> str:
        if self.encoding_advice and not all(map(str.isascii, self.missing)):
            return self.encoding_advice
        if self.composable > self.covered:
            remedy = f"{option('compose')} would cover {self.composable:,}"
        else:
            remedy = f"Check that the vectors and the {self.noun}s are in one language"
            if protocol.case == "exact":
                remedy += ", in the same case"
        if protocol.limit is not None:
            remedy += ", or raise the limit"
        return f"{remedy}."


def coverage_of(
    data: Choices | Ratings, noun: str, covered: Bools, composable: Bools, missing: Iterable[str]
) -> Coverage:
    """From which of a dataset's items are covered, and which would be if words were composed."""
    return Coverage(
        dataset=data.name,
        noun=noun,
        covered=int(covered.sum()),
        total=len(covered),
        composable=int(composable.sum()),
        missing=list(missing),
        encoding_advice=data.encoding_advice,
    )
