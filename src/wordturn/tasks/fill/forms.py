"""What is to be filled in: examples and words, from lists, a data frame or a table."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordturn.datasets import memory
from wordturn.datasets.sheets import Sheet, read_sheet
from wordturn.errors import ArgumentError, FileError, warn
from wordturn.scoring.question import read_pairs
from wordturn.support.wording import counted
from wordturn.tabular.hints import split_hints


@dataclass(frozen=True)
class Form:
    examples: list[tuple[str, str]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    places: list[Any] | None = None
    """Each word's line in the table, or its label in the data frame."""
    sheet: Sheet | None = None
    files: tuple[Path, ...] = ()


def read_form(examples: Any, words: Any) -> Form:
    if isinstance(examples, str | os.PathLike):
        form, unit = _from_table(examples), "line"
    else:
        form, unit = _from_memory(examples), "row"
    if words is None:
        return form
    if form.words:
        raise ArgumentError(
            f"The examples have {counted(len(form.words), f'blank {unit}')} to fill in, and words "
            "are given too. Give one or the other."
        )
    labels = list(words.index) if hasattr(words, "iloc") else None
    if memory.is_frame(words) or not isinstance(words, Iterable):
        raise ArgumentError(f"Expected a list or column of words; got {type(words).__name__}.")
    listed = [words] if isinstance(words, str) else list(words)
    return Form(form.examples, list(map(_text, listed)), labels, files=form.files)


def _from_table(source: str | os.PathLike[str]) -> Form:
    sheet, path = read_sheet(source, widths=(2,)), split_hints(source)[0]
    if sheet.table.doubt:
        warn(sheet.table.doubt)
    first, second = sheet.pair
    for number, cells in sheet.rows.items():
        if sheet.table.separator == " " and any(cells[2:]):
            count = sum(map(bool, cells))
            raise FileError(
                f"{path}, line {number:,}: spaces part {count} words, so the pair is unclear. "
                "Put a phrase in double quotes, or a comma or tab between the columns."
            )
    rows = [(number, cells[first], [*cells, ""][second]) for number, cells in sheet.rows.items()]
    form = _sorted(rows, f"{path}, line")
    if not form.examples:
        raise FileError(f"{path} has no example. Fill in the second cell of a few rows.")
    return Form(form.examples, form.words, form.places, sheet, (path,))


def _from_memory(given: Any) -> Form:
    labels: Iterable[Any] | None = None
    if memory.is_frame(given):
        named = {"source", "target"} <= set(given.columns)
        frame = given[["source", "target"]] if named else given.iloc[:, :2]
        labels, given = frame.index, list(frame.itertuples(index=False, name=None))
    elif hasattr(given, "items"):
        given = list(given.items())
    if memory.is_list(given):
        given = [list(map(_text, row)) if memory.is_list(row) else row for row in given]
    pairs = read_pairs(given)
    places = range(len(pairs)) if labels is None else labels
    form = _sorted([(n, *pair) for n, pair in zip(places, pairs, strict=True)], "Row")
    if not form.examples:
        raise ArgumentError("There is no example. Give a few pairs that have both words.")
    return form


def _sorted(rows: Sequence[tuple[Any, ...]], where: str) -> Form:
    """Part (place, source, target) rows into the examples and those to fill in."""
    if lone := [place for place, source, target in rows if target and not source]:
        more = f", as are {len(lone) - 1:,} more" if lone[1:] else ""
        warn(f"{where} {lone[0]}: there is a target but no source. It is left as it is{more}.")
    blank = [(place, source) for place, source, target in rows if source and not target]
    examples = [(source, target) for _, source, target in rows if source and target]
    return Form(examples, [word for _, word in blank], [place for place, _ in blank])


def _text(cell: Any) -> Any:
    """A cell without the blanks around it. None, NaN and pandas' NA are empty."""
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or str(cell) in ("nan", "<NA>"):
        return ""
    raise ArgumentError(f"Expected a word or a blank; got {cell!r}. Turn numbers into text first.")
