"""Tables of text, ready for any medium, and the way each kind of number is written."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from wordturn.dialect import for_caller
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, describe_respelled

ABSENT = "-"
DAGGER = "†"
BOLD_IS_BEST = "Bold is the best"
"""How a note explains `Best`. Plain text has no bold, and rewords it."""

Measure = Callable[[str], int]
"""The width of a cell's text."""

Row = Mapping[str, Any]
"""Any task's row, for code that reads it by keys that it computes."""


class Column(NamedTuple):
    title: str
    group: str = ""
    """A heading over this column and its neighbours of the same group."""
    numeric: bool = True
    marked: bool = False
    """Its cells may be `Best` or end in `DAGGER`, and their digits must still line up."""


class Best(str):
    """A cell that is shown in bold."""

    bold = True


def label(title: str) -> Column:
    return Column(title, numeric=False)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    note: str = ""
    keys: int = 1
    """The leading columns that name a row, repeated if the table is split."""
    label: str = ""
    """What a LaTeX document refers to it by, after `tab:`."""

    def groups(self) -> list[tuple[str, list[int]]]:
        """Runs of columns under one heading. A column with no group is a run of its own."""
        runs = groupby(range(len(self.columns)), lambda n: self.columns[n].group or n)
        return [(key if isinstance(key, str) else "", list(run)) for key, run in runs]

    def widths(self, measure: Measure, gap: int) -> list[int]:
        """Each column's width, in the medium's own unit."""
        return self._under_headings(self._cell_widths(measure), measure, gap)

    def split(self, width: int, measure: Measure, gap: int) -> Iterator["Table"]:
        """Pieces that each fit in `width`, cut between groups of columns where that is enough."""
        widths = self._cell_widths(measure)
        keys = list(range(self.keys))

        def fits(columns: list[int]) -> bool:
            piece = replace(self, columns=[self.columns[n] for n in keys + columns])
            own = piece._under_headings([widths[n] for n in keys + columns], measure, gap)
            return sum(own) + gap * (len(own) - 1) <= width

        pieces: list[list[int]] = [[]]
        for _, run in self.groups():
            others = [n for n in run if n >= self.keys]
            for part in [others] if fits(others) else [[n] for n in others]:
                if pieces[-1] and not fits(pieces[-1] + part):
                    pieces.append([])
                pieces[-1] += part
        for number, piece in enumerate(pieces):
            yield replace(
                self,
                title=f"{self.title}, continued" if number else self.title,
                columns=[self.columns[n] for n in keys + piece],
                rows=[[row[n] for n in keys + piece] for row in self.rows],
                note=self.note if number == len(pieces) - 1 else "",
            )

    def _cell_widths(self, measure: Measure) -> list[int]:
        lines = [[column.title for column in self.columns], *self.rows]
        return [max(map(measure, set(cells))) for cells in zip(*lines, strict=True)]

    def _under_headings(self, widths: list[int], measure: Measure, gap: int) -> list[int]:
        """The widths, with each group's first column widened if its heading needs that."""
        for heading, run in self.groups():
            room = sum(widths[n] + gap for n in run) - gap
            if heading:
                widths[run[0]] += max(measure(heading) - room, 0)
        return widths


@dataclass(frozen=True)
class Layout:
    """A result as people read it."""

    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    answer: Sequence[str] = ()
    """What the result shows, in a paragraph or two. Every medium opens with it."""


def details_add(what: str) -> str:
    """The note under a summary, which says how to see the rest."""
    return f"{for_caller(command='--details', python='to_text()')} adds {what}."


def percent(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.1%}"


def points(value: float | None) -> str:
    """A difference of two rates, in percentage points."""
    return ABSENT if value is None else f"{100 * value:+.1f}"


def decimal(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.3f}"


def signed(value: float | None) -> str:
    return ABSENT if value is None else f"{value:+.3f}"


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else decimal(value)


def size(vectors: Vectors) -> str:
    """The vectors that a task worked on, and what was changed or left out on the way."""
    return described(
        vectors.name,
        len(vectors),
        vectors.dimensions,
        describe_respelled(vectors),
        vectors.origin.skipped_lines,
    )


def described(name: str, words: int, dimensions: int, respelled: str, skipped: int = 0) -> str:
    lines = f"{counted(skipped, 'bad line')} skipped" if skipped else ""
    return "; ".join(filter(None, [f"{name}, {words:,} words × {dimensions}", lines, respelled]))


def share(row: Row, part: str = "covered", whole: str = "questions") -> str:
    return f"{row[part]}/{row[whole]}"


def interval(row: Row, key: str, scale: float = 100, layout: str = ".1f") -> str:
    low, high = row[f"{key}_low"], row[f"{key}_high"]
    return ABSENT if low is None else f"[{scale * low:{layout}}, {scale * high:{layout}}]"
