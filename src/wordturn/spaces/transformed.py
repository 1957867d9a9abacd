"""Vectors that are other vectors, put through some steps."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import cast

import numpy as np

from wordturn.errors import FileError, UndefinedError
from wordturn.signature import describe_data
from wordturn.spaces.steps import Map, Step
from wordturn.support import cache, progress
from wordturn.support.arrays import Floats, has_direction, lengths
from wordturn.support.files import PARTIAL_SUFFIX
from wordturn.vectors import (
    Composer,
    MappedMatrix,
    OptionalComposer,
    Origin,
    Vectors,
    amended,
    head,
    lazy,
    subset,
    trusted,
)

_BLOCK_VALUES = 2**18


def transformed(
    vectors: Vectors, steps: Sequence[Step] = (), limit: int | None = None, *, mapped: bool = False
) -> Vectors:
    """The first `limit` words, after any steps that they have and then these, all fitted on them.

    Nothing is computed until the matrix is needed. With `mapped`, it goes to a file for workers.
    """
    name = "::".join([vectors.name, *map(str, steps)])
    if isinstance(space := vectors.origin.space, _Space):
        is_cut = limit is not None and len(vectors) > limit
        needs_file = mapped and not space.mapped
        if not (steps or is_cut or needs_file):
            return vectors
        vectors = space.untransformed(vectors)
        steps = [*space.steps, *steps]
    vectors = head(vectors, limit)
    if not steps:
        return vectors
    source = amended(vectors, name=name)
    return _Space(tuple(steps), source, source, mapped).vectors()


@dataclass(frozen=True, eq=False)
class _Space:
    """A `Space` that is fitted when it first maps a row."""

    steps: tuple[Step, ...]
    source: Vectors
    basis: Vectors
    """The words on which the steps are fitted."""
    mapped: bool

    def __str__(self) -> str:
        steps = ",".join(map(str, self.steps))
        return describe_data(f"space[{steps};{len(self.basis)}]", self.basis.words)

    @property
    def is_fitted(self) -> bool:
        return any(step.is_fitted for step in self.steps)

    def vectors(self) -> Vectors:
        source = self.source
        composer = source.origin.composer
        origin = replace(
            source.origin,
            mapped=None,
            digest=None,
            attachments={},
            composer=self.composing(composer) if composer else None,
            space=self,
        )
        vectors = lazy(source.words, self._dimensions, self._compute, source.name, origin)
        vectors.lexicon = source.lexicon
        return vectors

    def untransformed(self, vectors: Vectors) -> Vectors:
        return amended(
            self._source_rows(vectors.words), name=vectors.name, files=vectors.origin.files
        )

    def refitted(self, source: Vectors, basis: Vectors) -> Vectors:
        return replace(self, source=source, basis=basis).vectors()

    def composing(self, composer: Composer) -> Composer:
        return _MappedComposer(composer, self)

    def map(self, rows: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return _through(self._maps, rows).astype(rows.dtype)

    @property
    def _dimensions(self) -> int:
        dimensions = self.source.dimensions
        for step in self.steps:
            dimensions = step.width(dimensions)
        return dimensions

    @cached_property
    def _maps(self) -> list[Map]:
        maps: list[Map] = []
        for step in self.steps:
            maps.append(step.fit(partial(self._usable_rows, maps, step)))
        return maps

    def _usable_rows(self, earlier: Sequence[Map], step: Step) -> Iterator[Floats]:
        found = False
        for block in _blocks(self.basis.matrix, f"Fitting ::{step}"):
            rows = _through(earlier, block)
            if (usable := has_direction(lengths(rows))).any():
                found = True
                yield rows if usable.all() else rows[usable]
        if not found:
            raise UndefinedError(
                f"{self.source.name}: every vector that ::{step} would be fitted on is zero or "
                "not finite."
            )

    def _source_rows(self, words: list[str]) -> Vectors:
        """The source's rows for those of the words that it has."""
        if words is self.source.words or words[: len(self.source)] == self.source.words:
            return self.source
        kept = set(words)
        return subset(self.source, np.flatnonzero([word in kept for word in self.source.words]))

    def _compute(self, words: list[str]) -> Vectors:
        rows = self._source_rows(words).matrix
        shape = (len(words), self._dimensions)
        if words:
            _ = self._maps  # The fit has progress bars of its own, so it comes first.
        blocks = map(self.map, _blocks(rows, "Transforming"))
        if self.mapped and words:
            return _in_file(words, blocks, shape)
        matrix = np.empty(shape, rows.dtype)
        start = 0
        for block in blocks:
            matrix[start : start + len(block)] = block
            start += len(block)
        return trusted(words, matrix, self.source.name, Origin())


@dataclass(frozen=True)
class _MappedComposer:
    """Composes from the rows as they were, since rounding a mean is not averaging rounded rows."""

    composer: Composer
    space: _Space

    @property
    def always(self) -> bool:
        return self.composer.always

    def __call__(self, words: Sequence[str]) -> Floats:
        return self.space.map(self.composer(words))

    def knows(self, words: Sequence[str]) -> list[bool]:
        return cast(OptionalComposer, self.composer).knows(words)


def _blocks(matrix: Floats, description: str) -> Iterator[Floats]:
    size = _BLOCK_VALUES // matrix.shape[1] + 1
    with progress.task(description, len(matrix), shown=len(matrix) > size) as advance:
        for start in range(0, len(matrix), size):
            block = np.asarray(matrix[start : start + size])
            yield block
            advance(len(block))


def _through(maps: Sequence[Map], rows: Floats) -> Floats:
    """Float64 rows after each map. One that is zero, or not finite, stays so."""
    rows = rows.astype(np.float64)
    for step in maps:
        length = lengths(rows)
        unusable = ~has_direction(length)
        rows[unusable] = 0
        rows = step(rows)
        rows[unusable] = np.where(length[unusable, None] == 0, 0, np.nan)
    return rows


def _in_file(words: list[str], blocks: Iterable[Floats], shape: tuple[int, int]) -> Vectors:
    """Write the rows to a file in the cache, which goes when they do."""
    folder = cache.shelf("stores").absolute()
    header = os.urandom(64)  # By this, a worker knows that it has opened the right file.
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # With this name, the cache removes the file of a process that was killed.
        file = tempfile.NamedTemporaryFile(dir=folder, prefix=".", suffix=PARTIAL_SUFFIX)  # noqa: SIM115
        file.write(header)
        file.writelines(np.ascontiguousarray(block, "<f4").data for block in blocks)
        file.flush()
    except OSError as error:
        raise FileError(
            f"The workers need the transformed vectors in {folder}, which cannot be written "
            f"({error.strerror}). Set WORDTURN_CACHE to a shared folder with free space."
        ) from error
    matrix = np.memmap(file.name, "<f4", "r", len(header), shape)
    weakref.finalize(matrix.base, file.close)
    origin = Origin(mapped=MappedMatrix(Path(file.name), len(header), shape, header))
    return trusted(words, matrix, file.name, origin)
