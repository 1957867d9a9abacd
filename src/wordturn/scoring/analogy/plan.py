"""What to measure, whichever the vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.names import MethodsLike, get_baseline, get_methods
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.scoring.settings import Settings
from wordturn.scoring.vocabulary import Vocabulary


@dataclass(frozen=True)
class Plan:
    datasets: Sequence[Dataset]
    methods: Sequence[MethodRecord]
    baseline: MethodRecord
    protocol: Protocol
    vocabulary: Vocabulary
    top: int
    raw: bool
    explains: bool = True
    """Whether errors are given their kinds."""

    @property
    def examples(self) -> int | None:
        return self.baseline.examples

    @property
    def ks(self) -> list[int]:
        """The k for which top-k is reported, from 1 up."""
        return sorted({1, 10, self.top})


def make_plan(datasets: Sequence[Dataset], methods: MethodsLike, settings: Settings) -> Plan:
    check_count("k", settings.k, MAX_TOP)
    check_count("examples", settings.examples)
    named = get_methods(methods)
    *chosen, baseline = (
        replace(method, examples=settings.examples)
        for method in (*named, get_baseline(settings.baseline, named))
    )
    return Plan(
        datasets, chosen, baseline, settings.protocol, settings.vocabulary, settings.k, settings.raw
    )
