"""Tables as LaTeX. TeX does the measuring: adjustbox fits a table, and longtable breaks one."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rich.cells import cell_len

from wordturn.report.table import ABSENT, DAGGER, Best, Column, Layout, Table
from wordturn.support.wording import visible

PREAMBLE = r"\usepackage{booktabs,adjustbox,longtable}"

_MOST_ROWS_IN_FLOAT = 50
"""A longer table goes on over several pages."""
_FLOAT_WIDTH = 100
"""In characters. A wider table would shrink too far to be read, so it is cut between columns."""
_LONGTABLE_WIDTH = 66
"""What an article's line holds, in characters. A longtable cannot shrink."""
_MOST_WAITING_FLOATS = 30
"""LaTeX stops if too many floats wait for a page."""
_LONGEST_CELL = 24
"""A longer text is set as a paragraph."""
_LONGEST_WORD = 16
"""A longer word may break at any letter."""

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


def tables(layout: Layout, warnings: Sequence[str], signature: str) -> str:
    """The first table's note has the warnings. The rest of the prose becomes comments."""
    facts = [f"{name}: {value}" for name, value in layout.facts]
    comments = [*layout.answer, *facts, *layout.notes, *warnings, signature]
    parts = ["\n".join([f"% Needs {PREAMBLE}", *(f"% {text(one)}" for one in comments)])]
    for number, table in enumerate(layout.tables):
        if number == 0:
            note = " ".join([table.note, *map(_in_latin_letters, warnings)])
            table = replace(table, note=note.strip())
        if len(table.rows) > _MOST_ROWS_IN_FLOAT:
            write = _longtable
            width = _LONGTABLE_WIDTH
        else:
            write = _float
            width = _FLOAT_WIDTH
        label = rf"\label{{tab:{_label(table)}}}"
        for piece in table.split(width, _characters, gap=2):
            parts.append(write(piece, label))
            label = ""
            if len(parts) % _MOST_WAITING_FLOATS == 0:
                parts[-1] += "\n\\clearpage"
    return "\n\n".join(parts) + "\n"


def text(plain: str) -> str:
    # Braces part the pairs that TeX would join into a dash or a quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", visible(plain).translate(_ESCAPES))


def _in_latin_letters(warning: str) -> str:
    """A warning may quote any word, and a letter that pdfLaTeX lacks would stop it."""
    return re.sub(r"[^ -~À-ÏÑ-Ýß-ïñ-ý…−ρ]", lambda found: f"<U+{ord(found[0]):04X}>", warning)


def _float(table: Table, label: str) -> str:
    lines = [
        r"\begin{table}[!htbp]",
        r"\centering\footnotesize",
        rf"\caption{{{_prose(table.title)}}}{label}",
        r"\smallskip\begin{adjustbox}{max width=\linewidth,max totalheight=0.75\textheight}",
        rf"\begin{{tabular}}{{{_alignments(table)}}}",
        *_head(table),
        *_body(table),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        *_note(table),
        r"\end{table}",
    ]
    return "\n".join(lines)


def _longtable(table: Table, label: str) -> str:
    lines = [
        r"\begingroup\footnotesize\setlength{\tabcolsep}{0.4em}",
        rf"\begin{{longtable}}{{{_alignments(table)}}}",
        rf"\caption{{{_prose(table.title)}}}{label}\\",
        *_head(table),
        r"\endfirsthead",
        *_head(table),
        r"\endhead",
        r"\bottomrule",
        r"\endfoot",
        *_body(table),
        r"\end{longtable}",
        *_note(table),
        r"\endgroup",
    ]
    return "\n".join(lines)


def _alignments(table: Table) -> str:
    return "".join("r" if column.numeric else "l" for column in table.columns)


def _head(table: Table) -> list[str]:
    lines = [r"\toprule"]
    if any(column.group for column in table.columns):
        groups = table.groups()
        spans = [rf"\multicolumn{{{len(run)}}}{{c}}{{{_folded(name)}}}" for name, run in groups]
        rules = [rf"\cmidrule(lr){{{run[0] + 1}-{run[-1] + 1}}}" for name, run in groups if name]
        lines += [_row(spans), " ".join(rules)]
    return [*lines, _row(_folded(column.title) for column in table.columns), r"\midrule"]


def _body(table: Table) -> list[str]:
    return [_row(map(_cell, row, table.columns)) for row in table.rows]


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _note(table: Table) -> list[str]:
    if not table.note:
        return []
    return [rf"\par\smallskip{{\raggedright\noindent {_prose(table.note)}\par}}"]


def _cell(cell: str, column: Column) -> str:
    plain = cell.replace("-", "−") if column.numeric and cell != ABSENT else cell
    if isinstance(cell, Best):
        return rf"\textbf{{{text(plain)}}}"
    if column.marked and plain.endswith(DAGGER):
        # The dagger takes no room, so that the column's digits stay in line.
        return rf"{text(plain.removesuffix(DAGGER))}\rlap{{{text(DAGGER)}}}"
    return _folded(plain)


def _characters(plain: str) -> int:
    return min(cell_len(visible(plain)), _LONGEST_CELL)


def _folded(plain: str) -> str:
    if cell_len(visible(plain)) <= _LONGEST_CELL:
        return text(plain)
    # A letter is about half an em wide.
    return rf"\parbox[t]{{{_LONGEST_CELL // 2}em}}{{\raggedright {_prose(plain)}\strut}}"


def _prose(plain: str) -> str:
    """Text in which a long name or path may break, after its punctuation where that is enough."""

    def breakable(word: str) -> str:
        if len(word) <= _LONGEST_WORD:
            return text(word)
        pieces: list[str] = []
        for piece in re.findall(r".[^-_/:=]*[-_/:=]*", word):
            pieces += [piece] if len(piece) <= _LONGEST_WORD else list(piece)
        return r"\allowbreak{}".join(map(text, pieces))

    return " ".join(map(breakable, visible(plain).split(" ")))


def _label(table: Table) -> str:
    """A table's own label, or else its title's words. A checksum stands for other scripts."""
    name = table.label or table.title.lower()
    other_letters = "".join(char for char in name if char.isalnum() and not char.isascii())
    checksum = [f"{zlib.crc32(other_letters.encode()):08x}"] if other_letters else []
    return "-".join([*re.findall(r"[A-Za-z0-9]+", name), *checksum])
