"""Datasets as people type them: lists of tuples, mappings of such lists, and data frames."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from wordturn.errors import ArgumentError
from wordturn.questions import Builder, Dataset
from wordturn.support.wording import some

_ROLES = (("a", "b", "c", "d"), ("source", "target"))


def is_frame(given: Any) -> bool:
    return hasattr(given, "itertuples") and hasattr(given, "columns")


def rows_of(given: Any) -> Any:
    """A data frame's rows as tuples. Anything else is returned as it is."""
    if not is_frame(given):
        return given
    roles = next((list(names) for names in _ROLES if set(names) <= set(given.columns)), None)
    frame = given[roles] if roles else given
    if (blank := frame.isna().any(axis=1)).any():
        raise ArgumentError(
            f"Row {blank.idxmax()} of the data frame has a missing value. Fill it in or drop it. "
            "pandas reads words such as 'null' as missing, unless keep_default_na=False."
        )
    return list(frame.itertuples(index=False, name=None))


def each_source(given: Any) -> list[Any]:
    """The datasets in an argument that may be one or several. One may itself be a list of rows."""
    if isinstance(given, Mapping) or is_frame(given) or not is_list(given):
        return [given]
    listed = list(given)
    if holds_choices(listed):
        return [listed]
    first = listed[0] if listed else None
    is_row = is_list(first) and not is_frame(first) and not isinstance(first, Mapping)
    if is_row:
        listed[0] = first = list(listed[0])
    return [listed] if is_row and first and isinstance(first[0], str) else listed


def holds_ratings(given: Any) -> bool:
    """Whether these are rows of two words and a number."""
    if is_frame(given):
        return given.shape[1] == 3 and given.dtypes.iloc[2].kind in "fiu"
    first: Any = given[0] if isinstance(given, list | tuple) and given else ()
    return is_list(first) and len(first) == 3 and isinstance(first[2], Real)


def holds_choices(given: Any) -> bool:
    """Whether these are records of multiple-choice questions."""
    first = given[0] if isinstance(given, list | tuple) and given else None
    keys = given.columns if is_frame(given) else first if isinstance(first, Mapping) else ()
    return "stem" in keys and "choice" in keys


def read(given: Any) -> Dataset:
    """Questions, or pairs of which every two make a question, with or without categories."""
    builder = Builder()
    for category, rows in _categories(given).items():
        if not is_list(rows):
            raise ArgumentError(f"Expected a list of questions for {category!r}; got {rows!r}.")
        widths = set()
        for row in rows.items() if isinstance(rows, Mapping) else rows_of(rows):
            widths.add(_add(builder, str(category), row))
        if len(widths) > 1:
            raise ArgumentError(f"{category!r} mixes questions and pairs. Keep the two apart.")
        builder.add_category(str(category))
    return builder.build("questions")


def _categories(given: Any) -> Mapping[Any, Any]:
    if is_frame(given) and "category" in given.columns:
        rows_of(given[["category"]])
        groups = given.groupby("category", sort=False, observed=True)
        return {name: _narrow(rows.drop(columns="category")) for name, rows in groups}
    if isinstance(given, Mapping) and not all(isinstance(x, str) for x in given.values()):
        return given
    if not is_list(given):
        raise ArgumentError(
            "Expected a dataset's name or path, a list of (a, b, c, d) tuples or of pairs, a "
            f"mapping from categories to such lists, or a data frame; got {type(given).__name__}."
        )
    return {"all": _narrow(given) if is_frame(given) else given}


def _narrow(frame: Any) -> Any:
    rows = rows_of(frame)
    if rows and len(rows[0]) not in (2, 4):
        raise ArgumentError(
            "Expected a data frame with two or four columns of words, and perhaps one named "
            f"'category'; got {some(list(map(str, frame.columns)), 8)}. Choose with frame[[...]]."
        )
    return rows


def _add(builder: Builder, category: str, row: Any) -> int:
    cells = list(row) if is_list(row) else []
    if len(cells) == 2 and is_list(cells[1]):
        width = 2
        cells = [cells[0], *cells[1]]
    else:
        width = len(cells)
    if width not in (2, 4) or len(cells) < 2 or not all(isinstance(x, str) for x in cells):
        raise ArgumentError(
            f"Expected four words, or a pair of words, in each row of {category!r}; got {row!r}."
        )
    source, *others = map(str, cells)
    if width == 4:
        builder.add_question(category, source, *others)
    else:
        builder.add_pair(category, source, tuple(others))
    return width


def is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | os.PathLike)
