"""The tables for `solve`, `expand`, `align` and `info`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from wordturn.evaluation.solving import Neighbour
from wordturn.evaluation.summary import Row
from wordturn.formats import writing
from wordturn.report.base import Content, Layout, Report
from wordturn.report.table import Column, Table, decimal, label, percent
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import counted, some
from wordturn.vectors import Origin, Vectors, trusted

_MOST_WORDS_SHOWN = 20


class Expansion(Report):
    """A vocabulary with words added, and a report on how they were made."""

    def __init__(self, content: Content, original: Vectors, added: Vectors) -> None:
        super().__init__(content)
        self._original = original
        self.added = added
        """The new words alone."""

    @cached_property
    def vectors(self) -> Vectors:
        """The original words, unchanged, and then the new ones."""
        old, new = self._original, self.added
        matrix = np.concatenate([old.matrix, new.matrix])
        return trusted(
            old.words + new.words, matrix, old.name, Origin(files=tuple(self._content.inputs))
        )

    def save_vectors(self, path: PathLike) -> None:
        """Write `vectors` as `wt.save` would, without holding them all in memory."""
        check_destination(path, self._content.inputs)
        writing.write(path, [self._original, self.added], writing.choose_format(path))


class Alignment(Expansion):
    """The target vocabulary with the source's words mapped in, and the map's precision."""

    def __init__(self, content: Content, target: Vectors, added: Vectors, matrix: Floats) -> None:
        super().__init__(content, target, added)
        self.matrix = matrix
        """The orthogonal W for which `source[word] @ W` lies in the target's space."""


def describe(vectors: Vectors) -> str:
    return f"{vectors.name}, {len(vectors):,} words × {vectors.dimensions}"


def solution_layout(
    words: Sequence[str], answers: Mapping[str, Sequence[Neighbour] | None]
) -> Layout:
    # The headings are the methods' alone, so each pair of columns is as narrow as its words.
    columns = [
        c for name in answers for c in (Column("word", name, numeric=False), Column("score", name))
    ]
    ranked = zip_longest(*(found or [] for found in answers.values()))
    rows = [
        [
            str(place),
            *(cell for n in line for cell in ((n.word, decimal(n.score)) if n else ("", ""))),
        ]
        for place, line in enumerate(ranked, 1)
    ]
    notes = [
        f"{name} is undefined here: two of the vectors are opposite or cancel out."
        for name, found in answers.items()
        if found is None
    ]
    return Layout(
        [], [Table("{} : {} :: {} : ?".format(*words), [Column(""), *columns], rows)], notes
    )


def expansion_layout(vectors: Vectors, rows: Sequence[Row], skipped: Counter[str]) -> Layout:
    lines = [
        [r["word"], f"{r['analogies']:,}", decimal(r["agreement"]), r["nearest"]]
        for r in rows[:_MOST_WORDS_SHOWN]
    ]
    note = "Agreement is 1 when all of a word's predictions point the same way."
    if len(rows) > len(lines):
        note += f" These are the first {len(lines)}; the JSON has all."
    columns = [label("word"), Column("analogies"), Column("agreement"), label("nearest known word")]
    title = f"{counted(len(rows), 'new word')}, by {rows[0]['method']}"
    return Layout(
        [("Vectors", describe(vectors)), *_skipped(skipped)], [Table(title, columns, lines, note)]
    )


def holdout_layout(vectors: Vectors, rows: Sequence[Row], skipped: Counter[str]) -> Layout:
    lines = [
        [
            row["method"],
            decimal(row["mean_similarity"]),
            decimal(row["relative_error"]),
            percent(row["accuracy_at_1"]),
            percent(row["accuracy_at_10"]),
            decimal(row["mrr"]),
            f"{row['undefined']:,}",
        ]
        for row in rows
    ]
    titles = ["cosine", "relative error", "top-1", "top-10", "MRR", "undefined"]
    note = (
        "Each word is rebuilt from analogies that do not use its vector. Top-k is how often the "
        "true vector is among the k nearest to the rebuilt one, the analogies' third words aside."
    )
    title = f"{counted(rows[0]['words'], 'known word')}, removed and rebuilt"
    table = Table(title, [label("method"), *map(Column, titles)], lines, note)
    return Layout([("Vectors", describe(vectors)), *_skipped(skipped)], [table])


def alignment_layout(
    source: Vectors, target: Vectors, rows: Sequence[Row], about: Mapping[str, Any]
) -> Layout:
    facts = [
        ("Source", describe(source)),
        ("Target", describe(target)),
        (
            "Pairs",
            f"{about['usable_pairs']:,} usable of {about['pairs']:,}: {about['training_pairs']:,} "
            f"to fit the map, and {about['test_pairs']:,} held out",
        ),
    ]
    lines = [
        [r["retrieval"], percent(r["precision_at_1"]), percent(r["precision_at_10"])] for r in rows
    ]
    title = f"Finding the translations of {counted(rows[0]['words'], 'held-out word')}"
    table = Table(title, [label("by"), Column("precision at 1"), Column("precision at 10")], lines)
    notes = [
        f"Source words are mapped in as {about['prefix']}WORD, by a map refitted to every usable "
        "pair."
    ]
    if about["training_pairs"] < min(source.dimensions, target.dimensions):
        notes.append(
            "With fewer pairs than dimensions the best map is not unique; between spaces of one "
            "dimension, this is the one nearest the identity."
        )
    if source.dimensions > target.dimensions:
        notes.append(
            "The source has more dimensions than the target, so the map also shortens vectors."
        )
    return Layout(facts, [table], notes)


def info_layout(row: Row) -> Layout:
    words, capitals = row["words"], row["words_with_capitals"]
    casing = (
        "no capitals"
        if not capitals
        else f"{counted(capitals, 'word')} with capitals ({capitals / words:.1%})"
    )
    norms = [f"{row[f'{which}_norm'] or 0:.4g}" for which in ("least", "median", "greatest")]
    facts = [
        ("Name", row["name"]),
        ("Format", row["format"]),
        (
            "Size",
            f"{words:,} words × {row['dimensions']:,} dimensions, "
            f"{row['matrix_bytes'] / 1e6:,.1f} MB",
        ),
        ("Duplicates", f"{row['duplicates']:,} left out"),
        ("Zero vectors", f"{row['zero_vectors']:,}"),
        ("Not finite", f"{row['non_finite_vectors']:,}"),
        ("Lengths", "least {}, median {}, greatest {}".format(*norms)),
        ("Casing", f"{casing}; {row['case_variants']:,} differ from an earlier word only in case"),
        ("First words", some(row["first_words"], len(row["first_words"]))),
    ]
    return Layout(facts, [])


def _skipped(skipped: Counter[str]) -> list[tuple[str, str]]:
    return [
        ("Skipped", f"{counted(count, 'question')}: {reason}") for reason, count in skipped.items()
    ]
