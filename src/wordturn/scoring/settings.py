"""The options of one call, gathered into the records that the lower layers take."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from wordturn.datasets import DatasetsLike, load_datasets
from wordturn.dialect import option
from wordturn.errors import ArgumentError
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.methods.names import MethodLike
from wordturn.protocol import Protocol, with_rules
from wordturn.questions import Dataset
from wordturn.scoring.options import EvaluationOptions, declared
from wordturn.scoring.vocabulary import Vocabulary, read_candidates
from wordturn.search import Machine
from wordturn.vectors import Vectors

_DEFAULTS = {name: option.default for name, option in declared(EvaluationOptions).items()}


@dataclass(frozen=True)
class Settings:
    loading: Loading
    vocabulary: Vocabulary
    protocol: Protocol
    machine: Machine
    sample: int | None
    examples: int | None
    baseline: MethodLike | None
    k: int
    raw: bool

    def load(self, source: VectorsLike) -> Vectors:
        return as_vectors(source, self.loading)

    def vectors_for(self, source: VectorsLike, words: Iterable[str]) -> Vectors:
        """The vectors in which to look up the `words` that a user typed, and to find answers."""
        return self.vocabulary.for_search(self.load(source), words, typed=True)

    def listed(self, source: VectorsLike) -> Vectors:
        """The vectors for a task that is asked about no word but the candidates."""
        chosen = self.vocabulary
        if chosen.candidates is None and (chosen.compose or chosen.case != "fold"):
            raise ArgumentError(
                f"There are no words to {'compose' if chosen.compose else 'look up'}. "
                f"List them with {option('candidates', 'FILE')}."
            )
        return self.vectors_for(source, ())

    def datasets(self, given: DatasetsLike) -> list[Dataset]:
        return load_datasets(given, sample=self.sample, skip_bad_lines=self.loading.skip_bad_lines)

    @property
    def signed(self) -> dict[str, str]:
        """What a signature with no protocol in it must add."""
        return {} if self.protocol.case == "fold" else {"case": self.protocol.case}


def resolve_options(options: Mapping[str, Any]) -> Settings:
    """Check the options and read any word list, so that a slip shows before a long load."""
    given = {**_DEFAULTS, **options}
    rules = {rule: value for rule, value in _for(Protocol, given).items() if value is not None}
    named = given["protocol"]
    protocol = with_rules(named if isinstance(named, Protocol) else Protocol.named(named), rules)
    machine = Machine(**_for(Machine, given))
    # Dask's workers read the vectors from a file, so that must be mapped.
    given |= {"limit": protocol.limit, "mapped": machine.client is not None}
    return Settings(
        loading=Loading(**_for(Loading, given)),
        vocabulary=Vocabulary(
            case=protocol.case,
            compose=given["compose"],
            candidates=read_candidates(given["candidates"]),
            within=given["within"],
        ),
        protocol=protocol,
        machine=machine,
        sample=given["sample"],
        examples=given["examples"],
        baseline=given["baseline"],
        k=given["k"],
        raw=given["raw"],
    )


def _for(record: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options for which a dataclass has a field."""
    return {field.name: given[field.name] for field in fields(record) if field.name in given}
