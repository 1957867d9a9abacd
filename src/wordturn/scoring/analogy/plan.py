"""What to measure, whichever the vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wordturn.dialect import option
from wordturn.errors import ArgumentError
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.names import MethodsLike, get_baseline, get_method, get_methods
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.scoring.settings import Settings
from wordturn.scoring.vocabulary import Vocabulary

_ONE_PAIR_BASELINE = "offset"
LEARNED_BASELINE = "average:fraction=fit"
"""The plain mean offset is often too short, which would flatter any method beside it."""


@dataclass(frozen=True)
class Plan:
    datasets: Sequence[Dataset]
    methods: Sequence[MethodRecord]
    baseline: MethodRecord
    """For the methods that are given one example pair."""
    learned_baseline: MethodRecord
    """For the learned methods, which are asked other questions."""
    protocol: Protocol
    vocabulary: Vocabulary
    top: int
    raw: bool
    explains: bool = True
    """Whether errors are given their kinds, which costs a search for the neighbours of each c."""

    @property
    def examples(self) -> int | None:
        return self.learned_baseline.examples

    @property
    def ks(self) -> list[int]:
        """The k for which top-k is reported, from 1 up."""
        return sorted({1, 10, self.top})

    @property
    def families(self) -> list[list[MethodRecord]]:
        """The methods that are asked the same questions: those of one pair, then the learned."""
        one_pair = [method for method in self.methods if not method.is_learned]
        learned = [method for method in self.methods if method.is_learned]
        return [family for family in (one_pair, learned) if family]

    def baseline_for(self, method: MethodRecord) -> MethodRecord:
        return self.learned_baseline if method.is_learned else self.baseline

    def with_learned_baseline(self) -> "Plan":
        """Add the learned methods' baseline as the last method, so that they can be tested."""
        has_learned = any(method.is_learned for method in self.methods)
        if not has_learned or self.learned_baseline in self.methods:
            return self
        return replace(self, methods=[*self.methods, self.learned_baseline])

    def without_users_code(self) -> "Plan":
        """The plan as a result keeps it. A user's function may not pickle, and results must."""
        return replace(
            self,
            methods=[replace(method, custom=None) for method in self.methods],
            baseline=replace(self.baseline, custom=None),
            learned_baseline=replace(self.learned_baseline, custom=None),
        )


def make_plan(datasets: Sequence[Dataset], methods: MethodsLike, settings: Settings) -> Plan:
    check_count("k", settings.k, MAX_TOP)
    check_count("examples", settings.examples)
    named = get_methods(methods)
    baseline, learned_baseline = _baselines(named, settings)
    return Plan(
        datasets=datasets,
        methods=[replace(method, examples=settings.examples) for method in named],
        baseline=baseline,
        learned_baseline=replace(learned_baseline, examples=settings.examples),
        protocol=settings.protocol,
        vocabulary=settings.vocabulary,
        top=settings.k,
        raw=settings.raw,
    )


def _baselines(
    methods: Sequence[MethodRecord], settings: Settings
) -> tuple[MethodRecord, MethodRecord]:
    """One for each family of methods. A baseline that is named replaces that of its own family."""
    if settings.baseline is None:
        return get_baseline(_ONE_PAIR_BASELINE, methods), get_baseline(LEARNED_BASELINE, methods)
    named = get_baseline(settings.baseline, methods)
    if not settings.examples and all(one.is_learned != named.is_learned for one in methods):
        raise ArgumentError(
            f"The baseline {named.name} cannot be compared with {methods[0].name}: one is given a "
            "single example pair, and the other learns from a whole category. "
            f"{option('examples', 'N')} asks both the same questions."
        )
    if named.is_learned or settings.examples:
        return get_method(_ONE_PAIR_BASELINE), named
    return named, get_baseline(LEARNED_BASELINE, methods)
