"""What to measure, whichever the vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.names import MethodLike, MethodsLike, get_baseline, get_methods
from wordturn.protocol import Protocol, get_protocol
from wordturn.questions import Dataset
from wordturn.scoring.vocabulary import CandidatesLike, WordList, read_candidates


@dataclass(frozen=True)
class Plan:
    datasets: Sequence[Dataset]
    methods: Sequence[MethodRecord]
    baseline: MethodRecord
    protocol: Protocol
    top: int = 10
    raw: bool = False
    compose: bool = False
    candidates: WordList | None = None

    @property
    def ks(self) -> list[int]:
        """The k for which top-k is reported, from 1 up."""
        return sorted({1, 10, self.top})


def make_plan(
    datasets: DatasetLike | Iterable[DatasetLike],
    methods: MethodsLike,
    protocol: str | Protocol,
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    raw: bool = False,
    *,
    compose: bool = False,
    candidates: CandidatesLike = None,
    sample: int | None = None,
    skip_bad_lines: bool = False,
    **rules: Any,
) -> Plan:
    check_count("k", k, MAX_TOP)
    changed, chosen = get_protocol(protocol, limit, **rules), get_methods(methods)
    against = get_baseline(baseline, chosen)
    loaded = load_datasets(datasets, sample=sample, skip_bad_lines=skip_bad_lines)
    return Plan(loaded, chosen, against, changed, k, raw, compose, read_candidates(candidates))
