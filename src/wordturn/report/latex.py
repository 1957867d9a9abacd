"""LaTeX tables that fit an article's page and need only the booktabs package.

Nothing can be scaled without another package, so each cell's width is estimated here. A table
that is too wide has its long cells folded, and is then cut into several floats.
"""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from operator import attrgetter

from rich.cells import cell_len

from wordturn.report.table import ABSENT, DAGGER, Best, Column, Table
from wordturn.support.wording import visible

# Lengths are in hundredths of an em of `\footnotesize`.
_TEXT_WIDTH = 3870
"""The article class's narrowest, that of its 11-point option, less a little for kerning."""
_GAPS = (100, 90, 80, 70, 60)
"""Spaces between columns. The least still holds a dagger."""
_FOLDS = (2400, 1600, 1200, 900, 700, 500)
"""The widths at which cells may be folded."""
_LONGEST_UNBROKEN = 900
"""A cell is widened for a word or a figure of up to this width, instead of breaking it."""
_LONGEST_IN_PROSE = 1200
"""A wider word could leave a caption's justified line too empty to set."""
_LINES = 42
"""What a page of the 12-point option holds, besides a table's rules."""
_LINES_A_FLOAT = 10
"""What a caption, rules and margins add."""

_WIDTH_OF, _LINES_OF = attrgetter("width"), attrgetter("lines")

_WIDTHS = {
    char: width
    for width, chars in {
        28: "!',.:;[]il|",
        40: " -_fjrstI()",
        45: "cez",
        50: "$*/0123456789ago",
        57: "bdhknpquvxyJSρ",
        85: "m%#",
        103: "MW",
        134: "…",
    }.items()
    for char in chars
}
"""Computer Modern's, rounded up."""
_OTHER_WIDTH = 80
_BOLD = 1.16

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # After \\ these would be read as its arguments.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",  # Of the default fonts, only the typewriter has a straight one.
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "ρ": r"$\rho$",
        "−": "$-$",
        DAGGER: r"$^\dagger$",
        "\ufffd": "?",
    }
)


def text(plain: str) -> str:
    # Braces part the pairs that TeX would join into a dash or a quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", visible(plain).translate(_ESCAPES))


def floats(table: Table) -> str:
    # Headings are folded first, since that adds only a line or two.
    folds = [(head, body) for body in _FOLDS for head in _FOLDS if head <= body]
    best = _paged(table, *folds[0])
    if any(len(page.columns) < len(table.columns) or _excess(page, _GAPS[-1]) for page in best):
        best = min((_paged(table, *fold) for fold in folds), key=_cost)
    written = [_float(page, first=page is best[0]) for page in best]
    # LaTeX holds only so many floats at a time.
    return ("\n\\clearpage\n" if len(best) > 8 else "\n\n").join(written)


class _Box(str):
    """A cell in LaTeX, with the room that it takes."""

    width: int
    lines: int


def _box(cell: str, fold: int, column: Column | None = None) -> _Box:
    numeric = column is not None and column.numeric and cell != ABSENT
    plain = cell.replace("-", "−") if numeric else cell
    hung = DAGGER if column and column.marked and plain.endswith(DAGGER) else ""
    width = _width(plain := plain.removesuffix(hung))
    if width > fold:
        longest = width if numeric else max(map(_width, _unbroken(plain)))
        fold = max(fold, min(longest, _LONGEST_UNBROKEN))
    if isinstance(cell, Best):
        box, width = _Box(rf"\textbf{{{text(plain)}}}"), int(width * _BOLD)
    elif width > fold:
        box = _Box(rf"\parbox[t]{{{fold / 100}em}}{{\raggedright {_breakable(plain, fold)}\strut}}")
    else:
        box = _Box(text(plain) + (hung and rf"\rlap{{{text(hung)}}}"))
    box.width, box.lines = min(width, fold), _lines(width, fold)
    return box


def _paged(table: Table, head: int, body: int) -> list[Table]:
    """Tables of boxes, each for one float, with headings and cells folded at the given widths."""
    boxed = replace(
        table,
        columns=[
            column._replace(title=_box(column.title, head), group=_box(column.group, head))
            for column in table.columns
        ],
        rows=[list(map(_box, row, repeat(body), table.columns)) for row in table.rows],
    )
    # A caption is set in a larger font.
    prose = 2 * _lines(_width(table.title), _TEXT_WIDTH) + _lines(_width(table.note), _TEXT_WIDTH)
    pages = []
    for piece in boxed.split(_TEXT_WIDTH, _WIDTH_OF, _GAPS[-1]):
        rows: list[Sequence[str]] = []
        room = most = _LINES - prose - _height(replace(piece, rows=[]))
        for row in piece.rows:
            if rows and room < max(map(_LINES_OF, row)):
                pages.append(replace(piece, rows=rows))
                rows, room = [], most
            rows.append(row)
            room -= max(map(_LINES_OF, row))
        pages.append(replace(piece, rows=rows))
    return [
        replace(
            page,
            title=table.title if page is pages[0] else f"{table.title}, continued",
            note=table.note if page is pages[-1] else "",
        )
        for page in pages
    ]


def _cost(pages: Sequence[Table]) -> tuple[int, int]:
    """Running into the margin is worst. Otherwise the fewest lines are best."""
    excess = sum(_excess(page, _GAPS[-1]) for page in pages)
    return excess, sum(_height(page) + _LINES_A_FLOAT for page in pages)


def _excess(page: Table, gap: int) -> int:
    widths = page.widths(_WIDTH_OF, gap)
    return max(sum(widths) + gap * (len(widths) - 1) - _TEXT_WIDTH, 0)


def _height(page: Table) -> int:
    head = [[one.group for one in page.columns], [one.title for one in page.columns]]
    return sum(max(map(_LINES_OF, row)) for row in [*head, *page.rows])


def _float(page: Table, first: bool) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    head = []
    if any(column.group for column in page.columns):
        groups = page.groups()
        # A span sets its own margins, and the outer two must have none, as the columns do.
        forms = ["@{}c", *"c" * (len(groups) - 2), "c@{}"] if len(groups) > 1 else ["@{}c@{}"]
        spans = [
            rf"\multicolumn{{{len(run)}}}{{{form}}}{{{name}}}"
            for (name, run), form in zip(groups, forms, strict=True)
        ]
        rules = [rf"\cmidrule(lr){{{run[0] + 1}-{run[-1] + 1}}}" for name, run in groups if name]
        head = [line(spans), " ".join(rules)]
    gap = next((gap for gap in _GAPS if not _excess(page, gap)), _GAPS[-1])
    caption, note = (_breakable(plain, _LONGEST_IN_PROSE) for plain in (page.title, page.note))
    if _width(page.note) > _TEXT_WIDTH:  # Only a note of one line is centred.
        note = rf"\parbox{{\linewidth}}{{\frenchspacing {note}}}"
    columns = "".join("r" if column.numeric else "l" for column in page.columns)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{gap / 200}em}}",
            rf"\caption{{{caption}}}",
            *([rf"\label{{tab:{_label(page)}}}"] if first else []),
            rf"\smallskip\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
            r"\toprule",
            *head,
            line(column.title for column in page.columns),
            r"\midrule",
            *map(line, page.rows),
            r"\bottomrule",
            r"\end{tabular}",
            *([rf"\par\smallskip {note}"] if note else []),
            r"\end{table}",
        ]
    )


def _label(table: Table) -> str:
    """A table's own label, or else its title's words. A checksum stands for other scripts."""
    name = table.label or table.title.lower()
    other_letters = "".join(char for char in name if char.isalnum() and not char.isascii())
    checksum = [f"{zlib.crc32(other_letters.encode()):08x}"] if other_letters else []
    return "-".join([*re.findall(r"[A-Za-z0-9]+", name), *checksum])


@lru_cache(maxsize=4096)
def _width(plain: str) -> int:
    return sum(_WIDTHS.get(char, _OTHER_WIDTH * cell_len(char)) for char in visible(plain))


def _lines(width: int, fold: int) -> int:
    """Folded lines may be only two thirds full."""
    return 1 if width <= fold else math.ceil(1.5 * width / fold)


def _unbroken(plain: str) -> list[str]:
    """The pieces between spaces and punctuation, at which a line may end."""
    return re.findall(r"[^ ][^-_/:= ]*[-_/:=]*", plain) or [plain]


def _breakable(plain: str, width: int) -> str:
    """A word that is wider than a line may break after punctuation, or failing that anywhere."""

    def parts(word: str) -> list[str]:
        if _width(word) <= width:
            return [word]
        pieces = _unbroken(word)
        return [part for one in pieces for part in ([one] if _width(one) <= width else one)]

    words = visible(plain).split(" ")
    return " ".join(r"\allowbreak{}".join(map(text, parts(word))) for word in words)
