"""Several sets of vectors side by side: their names, and the words that they share."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.datasets.memory import is_frame
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.support.wording import distinct_names
from wordturn.vectors import Vectors, amended, subset

SystemsLike = VectorsLike | Iterable[VectorsLike] | Mapping[str, VectorsLike]


def load_systems(given: SystemsLike, loading: Loading) -> list[Vectors]:
    """One set of vectors, a list of them, or a mapping from names to them, under distinct names."""
    listed: Any = [given] if _is_one(given) else given
    sources = listed.values() if isinstance(listed, Mapping) else listed
    systems = [as_vectors(source, loading) for source in sources]
    names = list(map(str, listed)) if isinstance(listed, Mapping) else _short_names(systems)
    return [
        amended(system, name=name)
        for system, name in zip(systems, distinct_names(names), strict=True)
    ]


def common_words(systems: Sequence[Vectors], case: Case) -> tuple[list[Vectors], int]:
    """Each cut down to the words that all have, and how many those are under the case rule.

    A row stays if its own word is among them, or any of its aliases.
    """
    keyed = [_keys_and_rows(system, case) for system in systems]
    common = set(keyed[0][0]).intersection(*(keys for keys, _ in keyed[1:]))
    kept = [{row for key, row in zip(*own, strict=True) if key in common} for own in keyed]
    return [
        subset(system, np.array(sorted(rows), np.int64))
        for system, rows in zip(systems, kept, strict=True)
    ], len(common)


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
    short = [system.name.rpartition("/")[2] for system in systems]
    full = [
        f"{files[0].parent.name}/{system.name}"
        if files and files[0].name == system.name
        else system.name
        for system in systems
        for files in [system.origin.files]
    ]
    return [
        name if short.count(name) == full.count(long) else long
        for name, long in zip(short, full, strict=True)
    ]


def _keys_and_rows(system: Vectors, case: Case) -> tuple[list[str], list[int]]:
    row_of = {word: row for row, word in enumerate(system.words)}
    aliases = system.origin.aliases or {}
    row_of |= {alias: row_of[word] for alias, word in aliases.items() if word in row_of}
    return list(map(KEYS[case], row_of)), list(row_of.values())
