"""Word-similarity sets: two words and a rating in each row."""

import math
import os
import re
import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path

import numpy as np

from wordturn.datasets import catalogue
from wordturn.errors import ArgumentError, FileError, WordturnWarning, warn
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike
from wordturn.support.text import Line
from wordturn.support.wording import quoted, suggestion
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.cells import NUMBER
from wordturn.tabular.hints import split_hints
from wordturn.tabular.table import Table
from wordturn.tabular.words import open_file, read_rows, word_columns

_TAG = re.compile(r"(?<=.)-[a-z]$")


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Pairs of words, and how similar people found each pair."""

    name: str
    pairs: tuple[tuple[str, str], ...]
    ratings: Floats
    credit: str | None = None
    """Who made it. Only a set that was loaded by name has this."""
    files: tuple[Path, ...] = ()
    skipped_lines: int = 0
    encoding_advice: str = ""
    """What to add to a message about missing words, if the file's encoding was guessed."""

    def __repr__(self) -> str:
        return f"<Ratings {self.name!r}: {len(self.pairs):,} pairs>"


RatingsLike = PathLike | Ratings | Iterable[tuple[str, str, float]]


def load_ratings(source: RatingsLike, *, skip_bad_lines: bool = False) -> Ratings:
    """Read a word-similarity set.

    Parameters
    ----------
    source : str, path or iterable
        `wordsim353`, `simlex999`, `men`, `rare-words` or `simverb`; a table with two words and a
        rating in each row; or (word, word, rating) tuples.
    skip_bad_lines : bool
        Pass over the lines that cannot be read, with a warning, instead of refusing the file.

    Returns
    -------
    Ratings

    Examples
    --------
    >>> load_ratings([("cat", "tiger", 7.35), ("cat", "car", 0.9)])
    <Ratings 'ratings': 2 pairs>
    """
    if isinstance(source, Ratings):
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_tuples(source)
    known = catalogue.names("similarity")
    if source in known:
        ratings = load_ratings(catalogue.locate(str(source)), skip_bad_lines=skip_bad_lines)
        return replace(ratings, name=str(source), credit=catalogue.CATALOGUE[str(source)].credit)
    path = split_hints(source)[0]
    if not os.path.exists(path):
        raise FileError(
            f"There is no file or similarity set {os.fspath(source)!r}."
            f"{suggestion(str(source), known)} Give a path, or one of {', '.join(known)}."
        )
    table, lines = _open(source)
    columns = table.chosen() or rating_columns(table)
    if len(columns) != 3:
        cause = "expected two columns of words and one of ratings"
        raise table.unclear(cause, "Name those three", rating_columns(table)[:3])
    bad, pairs, values = BadLines(str(path), skip_bad_lines), [], []
    for number, (first, second, cell) in read_rows(table, lines, columns, 3, bad):
        if math.isfinite(value := _number(cell)):
            pairs.append((first, second))
            values.append(value)
        else:
            bad.add(number, f"the rating {quoted(cell)} is not a number")
    skipped = bad.finish()
    if not pairs:
        raise FileError(f"{path} has no rated pairs. Write two words and a number on each line.")
    return Ratings(path.stem, tuple(pairs), np.array(values), None, (path,), skipped)


def is_ratings(source: object) -> bool:
    """Whether a name, file or object is a similarity set, rather than a set of analogies."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Ratings)
    if source in catalogue.CATALOGUE:
        return catalogue.CATALOGUE[str(source)].kind == "similarity"
    # Whichever loader then reads the file gives its warnings and errors.
    with suppress(FileError), warnings.catch_warnings(action="ignore", category=WordturnWarning):
        table = _open(source)[0]
        columns = table.chosen() or rating_columns(table)
        return len(columns) >= 3 and table.kinds[columns[2]] in ("whole", "decimal")
    return False


def without_unknown_tags(data: Ratings, vocabulary: Container[str]) -> Ratings:
    """Drop the part of speech from words such as MEN's `sun-n`, unless the vectors are tagged."""
    words = {word for pair in data.pairs for word in pair}
    if not all(map(_TAG.search, words)):
        return data
    if 2 * sum(word in vocabulary for word in words) > sum(
        _TAG.sub("", word) in vocabulary for word in words
    ):
        return data
    pairs = tuple((_TAG.sub("", first), _TAG.sub("", second)) for first, second in data.pairs)
    warn(
        f"{data.name}: every word ends in a part of speech, which the vectors lack, so the tags "
        f"were dropped: {quoted(data.pairs[0][0])} was scored as {quoted(pairs[0][0])}."
    )
    return replace(data, pairs=pairs)


def rating_columns(table: Table) -> list[int]:
    """The two columns of words, then those that could be the rating. Empty for other tables."""
    words, text = word_columns(table, [2]), table.of_kind("text")
    if len(text) < 2 or not table.numbers or (len(words) != 2 and text[3:4] == [text[0] + 3]):
        return []  # Four words in a row are a question.
    if len(words) != 2:  # Words vary more than labels do, such as SimVerb's parts of speech.
        words = sorted(sorted(text, key=lambda n: -len(set(table.columns[n])))[:2])
    named = [n for n in table.named(names.RATING) if n in table.numbers]
    return [*words, *(named[:1] or table.of_kind("decimal") or table.numbers)]


def _open(source: PathLike) -> tuple[Table, Iterator[Line]]:
    return open_file(source, [2, 3], "rated pairs")


def _number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else math.nan


def _from_tuples(rows: Iterable[tuple[str, str, float]]) -> Ratings:
    pairs: list[tuple[str, str]] = []
    values: list[float] = []
    for row in rows if isinstance(rows, Iterable) else [rows]:
        match row:
            case str(first), str(second), value if isinstance(value, Real) and math.isfinite(value):
                pairs.append((first, second))
                values.append(float(value))
            case _:
                raise ArgumentError(f"Expected (word, word, rating) tuples; got {row!r}.")
    if not pairs:
        raise ArgumentError("Expected (word, word, rating) tuples; got none.")
    return Ratings("ratings", tuple(pairs), np.array(values))
