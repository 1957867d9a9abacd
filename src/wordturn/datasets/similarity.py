"""Word-similarity sets: two words and a rating in each row."""

import math
import os
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from statistics import fmean

import numpy as np

from wordturn.datasets import catalogue
from wordturn.errors import (
    ArgumentError,
    FileError,
    KeepsWarnings,
    WordturnError,
    keeps_warnings,
    muted,
    warn,
)
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike
from wordturn.support.wording import quoted, suggestion
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import as_number
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import split_hints
from wordturn.tabular.reader import TableFile, open_table

_SHAPE = Shape("rated pairs", (2, 3))
_NO_RATING = ("", "NA")
_TAG = re.compile(r"(?<=.)-[a-z]$")


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(KeepsWarnings):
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


@keeps_warnings
def load_ratings(source: RatingsLike, *, skip_bad_lines: bool = False) -> Ratings:
    """Read a word-similarity set.

    Parameters
    ----------
    source : str, path or iterable
        `wordsim353`, `simlex999`, `men`, `rare-words` or `simverb`; a table with two words and a
        rating in each row; or (word, word, rating) tuples. `file.csv::columns=2,3,5-17` names the
        two words and several raters, whose mean is the rating.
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
    table = open_table(source, _SHAPE)
    columns = table.schema.chosen() or _only_rating_columns(table)
    if len(columns) < 3:
        cause = "expected two columns of words and one of ratings"
        raise table.schema.unclear(cause, "Name those three", rating_columns(table)[:3])
    bad = BadLines(str(path), skip_bad_lines)
    pairs = []
    values = []
    # Of several raters, any may have skipped a pair.
    for record, (first, second, *cells) in table.rows(columns, 3 if len(columns) == 3 else 2, bad):
        try:
            values.append(_mean_rating(cells))
            pairs.append((first, second))
        except BadLineError as error:
            bad.add(record.line, error)
    skipped = bad.finish()
    if not pairs:
        raise FileError(f"{path} has no rated pairs. Write two words and a number on each line.")
    return Ratings(
        path.stem,
        tuple(pairs),
        np.array(values),
        files=(path,),
        skipped_lines=skipped,
        encoding_advice=table.encoding_advice,
    )


def is_ratings(source: object) -> bool:
    """Whether a name, file or object is a similarity set, rather than a set of analogies."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Ratings)
    if source in catalogue.CATALOGUE:
        return catalogue.CATALOGUE[str(source)].kind == "similarity"
    # Whichever loader then reads the file gives its warnings and errors.
    with suppress(WordturnError), muted():
        table = open_table(source, _SHAPE)
        columns = table.schema.chosen() or rating_columns(table)
        return len(columns) >= 3 and table.schema.kinds[columns[2]] in ("whole", "decimal")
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


def rating_columns(table: TableFile) -> list[int]:
    """The two columns of words, then those that could be the rating. Empty for other tables."""
    schema = table.schema
    words = table.word_columns([2])
    text = schema.of_kind("text")
    is_question = len(words) != 2 and len(text) > 3 and text[3] == text[0] + 3
    if len(text) < 2 or not schema.numbers or is_question:
        return []
    if len(words) != 2:  # Words vary more than labels do, such as SimVerb's parts of speech.
        words = sorted(sorted(text, key=lambda n: -len(set(schema.columns[n])))[:2])
    if named := [n for n in schema.named(headers.RATING) if n in schema.numbers]:
        return [*words, named[0]]
    # A mean has decimals where votes have none. Names such as `rater3` show that none is a mean.
    numbered = [n for n in schema.numbers if schema.header[n][-1:].isdigit()]
    decimals = schema.of_kind("decimal")
    if len(decimals) == 1 and decimals[0] not in numbered:
        return [*words, *decimals]
    if len(numbered) > 1:
        return [*words, *numbered]
    return [*words, *([n for n in schema.numbers if n > min(words)] or schema.numbers)]


def _only_rating_columns(table: TableFile) -> list[int]:
    columns = rating_columns(table)
    if len(columns) > 3:
        raise table.schema.unclear(
            "several columns could be the rating",
            "Name the two words and then the rating. If each rater has a column, name them all "
            "to take their mean",
            columns,
            words=2,
        )
    return columns


def _mean_rating(cells: list[str]) -> float:
    given = [cell for cell in cells if cell not in _NO_RATING] or cells[:1]
    for cell in given:
        if not math.isfinite(as_number(cell)):
            raise BadLineError(f"the rating {quoted(cell)} is not a number")
    return fmean(map(as_number, given))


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
