"""LaTeX tables that fit an article's page and need only the booktabs package.

Nothing can be scaled without another package, so each cell's width is estimated here. A table
that is too wide has its long cells folded, and is then cut into several floats.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from rich.cells import cell_len

from wordturn.report.table import ABSENT, DAGGER, Best, Column, Table
from wordturn.support.wording import visible

# Lengths are in hundredths of an em of `\footnotesize`.
_TEXT_WIDTH = 3870
"""The article class's narrowest, that of its 11-point option, less a little for kerning."""
_GAPS = (100, 60)
"""The usual space between columns, and the least, which still holds a dagger."""
_FOLDS = (2400, 1600, 1200, 900, 700, 500)
"""The widths at which cells may be folded, from the best to the worst."""
_LONGEST_IN_PROSE = 1200
"""A wider word could leave a caption's justified line too empty to set."""
_LINES = 42
"""What a page of the 12-point option holds, besides a table's rules."""

_WIDTHS = {
    char: width
    for width, chars in {
        0: DAGGER,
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
    fold = min(_FOLDS, key=partial(_cost, table))
    pages = [(piece, rows) for piece in _pieces(table, fold) for rows in _pages(piece, fold)]
    written = [_float(*page, fold, first=page is pages[0]) for page in pages]
    # LaTeX holds only so many floats at a time.
    return ("\n\\clearpage\n" if len(pages) > 8 else "\n\n").join(written)


def _width(cell: str, fold: float = math.inf) -> int:
    plain = sum(_WIDTHS.get(char, _OTHER_WIDTH * cell_len(char)) for char in visible(cell))
    # In a number, a hyphen is set as the wider minus sign.
    plain += len(re.findall(r"(?<!\w)-\d", cell)) * (_OTHER_WIDTH - _WIDTHS["-"])
    return int(min(plain * (_BOLD if isinstance(cell, Best) else 1), fold))


def _pieces(table: Table, fold: int) -> list[Table]:
    return list(table.split(_TEXT_WIDTH, partial(_width, fold=fold), _GAPS[-1]))


def _excess(table: Table, fold: int, gap: int) -> int:
    widths = table.widths(partial(_width, fold=fold), gap)
    return max(sum(widths) + gap * (len(widths) - 1) - _TEXT_WIDTH, 0)


def _cost(table: Table, fold: int) -> tuple[int, bool, int]:
    """Running into the margin is worst, then the narrowest fold, then each further float."""
    pieces = _pieces(table, fold)
    return sum(_excess(piece, fold, _GAPS[-1]) for piece in pieces), fold == _FOLDS[-1], len(pieces)


def _pages(table: Table, fold: int) -> Iterator[list[Sequence[str]]]:
    head = zip(*((column.group, column.title) for column in table.columns), strict=True)
    room = _LINES - sum(_lines(cells, fold) for cells in head)
    room -= 2 * _lines([table.title], _TEXT_WIDTH) + _lines([table.note], _TEXT_WIDTH)
    page: list[Sequence[str]] = []
    lines = 0
    for row in table.rows:
        needed = _lines(row, fold)
        if page and lines + needed > room:
            yield page
            page, lines = [], 0
        page.append(row)
        lines += needed
    yield page


def _lines(cells: Sequence[str], fold: int) -> int:
    """A folded cell's lines may be only two thirds full."""
    widest = max(map(_width, cells))
    return 1 if widest <= fold else math.ceil(1.5 * widest / fold)


def _float(table: Table, rows: Sequence[Sequence[str]], fold: int, first: bool) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    head = []
    if any(column.group for column in table.columns):
        groups = table.groups()
        spans = [rf"\multicolumn{{{len(run)}}}{{c}}{{{_box(name, fold)}}}" for name, run in groups]
        rules = [rf"\cmidrule(lr){{{run[0] + 1}-{run[-1] + 1}}}" for name, run in groups if name]
        head = [line(spans), " ".join(rules)]
    gap = _GAPS[-1] if _excess(table, fold, _GAPS[0]) else _GAPS[0]
    caption, note = (_breakable(plain, _LONGEST_IN_PROSE) for plain in (table.title, table.note))
    if _width(table.note) > _TEXT_WIDTH:  # Only a note of one line is centred.
        note = rf"\parbox{{\linewidth}}{{{note}}}"
    label = "-".join(re.findall(r"[A-Za-z0-9]+", table.label))
    columns = "".join("r" if column.numeric else "l" for column in table.columns)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{gap / 200}em}}",
            rf"\caption{{{caption}.}}",
            *([rf"\label{{tab:{label}}}"] if label and first else []),
            rf"\smallskip\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
            r"\toprule",
            *head,
            line([_box(column.title, fold) for column in table.columns]),
            r"\midrule",
            *(line(list(map(partial(_cell, fold=fold), row, table.columns))) for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            *([rf"\par\smallskip {note}"] if note else []),
            r"\end{table}",
        ]
    )


def _cell(cell: str, column: Column, fold: int) -> str:
    shown = cell.replace("-", "−") if column.numeric and cell != ABSENT else cell
    if isinstance(cell, Best):
        return rf"\textbf{{{text(shown)}}}"
    if column.marked and cell.endswith(DAGGER):
        return rf"{text(shown.removesuffix(DAGGER))}\rlap{{{text(DAGGER)}}}"
    return _box(shown, fold)


def _box(cell: str, fold: int) -> str:
    if _width(cell) <= fold:
        return text(cell)
    return rf"\parbox[t]{{{fold / 100}em}}{{\raggedright {_breakable(cell, fold)}\strut}}"


def _breakable(plain: str, width: int) -> str:
    """A word that is wider than a line may break after punctuation, or failing that anywhere."""

    def parts(word: str) -> list[str]:
        if _width(word) <= width:
            return [word]
        pieces = re.findall(r".[^-_/:.=]*[-_/:.=]*", word)
        return [part for one in pieces for part in ([one] if _width(one) <= width else one)]

    words = visible(plain).split(" ")
    return " ".join(r"\allowbreak{}".join(map(text, parts(word))) for word in words)
