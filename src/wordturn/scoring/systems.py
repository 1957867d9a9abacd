"""Several sets of vectors side by side: their names, and what they share."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.datasets.memory import is_frame
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.scoring.suite import Scored
from wordturn.support.wording import distinct_names, listed
from wordturn.vectors import Vectors, amended, short_name, subset

SystemsLike = VectorsLike | Iterable[VectorsLike] | Mapping[str, VectorsLike]


def load_systems(given: SystemsLike, loading: Loading) -> list[Vectors]:
    """One set of vectors, a list of them, or a mapping from names to them, under distinct names."""
    several: Any = [given] if _is_one(given) else given
    sources = several.values() if isinstance(several, Mapping) else several
    systems = [as_vectors(source, loading) for source in sources]
    names = list(map(str, several)) if isinstance(several, Mapping) else _short_names(systems)
    return [
        amended(system, name=name)
        for system, name in zip(systems, distinct_names(names), strict=True)
    ]


def common_words(systems: Sequence[Vectors], case: Case) -> tuple[list[Vectors], int]:
    """Each cut down to the words that all have, and how many those are under the case rule.

    A row stays if its own word is among them, or any of its aliases.
    """
    entries = [_keys_and_rows(system, case) for system in systems]
    common = set.intersection(*(set(keys) for keys, _ in entries))
    cut = []
    for system, (keys, rows) in zip(systems, entries, strict=True):
        kept = {row for key, row in zip(keys, rows, strict=True) if key in common}
        cut.append(subset(system, np.array(sorted(kept), np.int64)))
    return cut, len(common)


def identical_groups(systems: Sequence[Scored]) -> list[list[str]]:
    """The names of the sets that were scored with the very same words and numbers."""
    by_content: dict[tuple[str, ...], list[str]] = {}
    for system in systems:
        parts = (system.evaluation, *system.measured)
        # An identity is a name, followed by the shape and the hashes.
        content = tuple(part.identity.removeprefix(system.name) for part in parts)
        by_content.setdefault(content, []).append(system.name)
    return [names for names in by_content.values() if len(names) > 1]


def describe_identical(systems: Sequence[Scored], scope: str = "") -> list[str]:
    return [
        f"{listed(names)} have identical vectors{scope}." for names in identical_groups(systems)
    ]


def _is_one(given: Any) -> bool:
    """One set of vectors can itself be a mapping, a pair or an iterable."""
    if is_frame(given) or isinstance(given, np.lib.npyio.NpzFile):
        return True
    if isinstance(given, Mapping):
        return _is_array(next(iter(given.values()), None))
    if isinstance(given, tuple):
        return len(given) == 2 and _is_array(given[1])
    if isinstance(given, str | Vectors) or not isinstance(given, Iterable):
        return True
    # spaCy's tables iterate over their words, and a SentenceTransformer over its modules.
    return any(hasattr(given, name) for name in ("vectors", "key2row", "encode"))


def _is_array(value: Any) -> bool:
    """Numbers, however deeply listed. A (words, matrix) pair begins with words instead."""
    if isinstance(value, list | tuple):
        return bool(value) and _is_array(value[0])
    kind = getattr(getattr(value, "dtype", None), "kind", "f")
    return isinstance(value, Number) or (
        hasattr(value, "ndim") and kind in "fiu" and not is_frame(value)
    )


def _short_names(systems: list[Vectors]) -> list[str]:
    """A file's or model's own name; where two are alike, with the folder or owner before it."""
    short = [short_name(system.name) for system in systems]
    full = [_full_name(system) for system in systems]
    return [
        name if short.count(name) == full.count(longer) else longer
        for name, longer in zip(short, full, strict=True)
    ]


def _full_name(system: Vectors) -> str:
    files = system.origin.files
    if files and files[0].name == system.name:
        return f"{files[0].parent.name}/{system.name}"
    return system.name


def _keys_and_rows(system: Vectors, case: Case) -> tuple[list[str], list[int]]:
    row_of = {word: row for row, word in enumerate(system.words)}
    aliases = system.origin.aliases or {}
    row_of |= {alias: row_of[word] for alias, word in aliases.items() if word in row_of}
    return list(map(KEYS[case], row_of)), list(row_of.values())
