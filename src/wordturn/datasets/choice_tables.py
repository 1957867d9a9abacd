"""Multiple-choice questions in a table: the stem, the choices, and which of them is right."""

import ast
import re
from contextlib import suppress
from typing import Any

from wordturn.datasets.sheets import read_sheet
from wordturn.errors import warn
from wordturn.support.files import PathLike
from wordturn.tabular import names
from wordturn.tabular.hints import about_header
from wordturn.tabular.table import Table

_TOP = 5
"""The header is among so many first rows."""
_LABEL = r"\(?[a-z]\)?|[0-9]+"


def records(source: PathLike) -> list[tuple[int, dict[str, Any]]]:
    """Each row's line, and what JSON would hold for it. The caller checks that it is a question."""
    sheet = read_sheet(source, widths=(3,))
    table, rows = sheet.table, dict(sheet.rows)
    header = [name.lower() for name in table.header]
    top = {number: [cell.lower() for cell in rows[number]] for number in list(rows)[:_TOP]}
    last = next((number for number, row in top.items() if _is_header(row)), None)
    if table.hints.header is None and not any(header) and last:
        header, rows = top[last], {number: row for number, row in rows.items() if number > last}
        if last > table.start:
            warn(f"{table.name}, {about_header((table.start, table.texts[0]), last)}")
    elif table.doubt and any(header) and "answer" not in header:
        warn(table.doubt)
    columns, has_pairs = _columns(table, header), header.count("stem") == 1
    found = []
    for number, cells in rows.items():
        *words, answer = _trimmed([cells[n] for n in columns] if columns else cells)
        stem, *choice = _pairs(_trimmed(words), has_pairs) or [None]
        found.append((number, {"stem": stem, "choice": choice, "answer": answer}))
    _number_answers(table.name, [record for _, record in found])
    return found


def _is_header(row: list[str]) -> bool:
    """`answer` may be a word of a question, but a question has a letter or number too."""
    return "answer" in row and ("stem" in row or not re.fullmatch(_LABEL, _trimmed(row)[-1]))


def _columns(table: Table, header: list[str]) -> list[int]:
    """The stem's columns, the choices' and the answer's. With none, a row is read whole."""
    if chosen := table.chosen():
        return chosen
    if not any(header):
        return []
    answer = header.index("answer") if "answer" in header else len(header) - 1
    # Names such as `stem2` and `choice10` give the order.
    numbers = [list(map(int, re.findall("[0-9]{1,9}", name))) for name in header]
    order = sorted(range(len(header)), key=lambda n: (re.split("[0-9]", header[n])[0], numbers[n]))
    stem, choice = ([n for n in order if header[n].startswith(role)] for role in ("stem", "choice"))
    spare = [
        n for n, x in enumerate(header) if names.ASIDE.fullmatch(x) or names.CATEGORY.fullmatch(x)
    ]
    others = [n for n in range(len(header)) if n not in (*stem, *spare, answer)]
    return [*stem, *(choice if stem and choice else others), answer]


def _trimmed(cells: list[str]) -> list[str]:
    """A question with fewer choices than the others ends in blanks."""
    return cells[: max((n + 1 for n, cell in enumerate(cells) if cell), default=1)]


def _pairs(cells: list[str], has_pairs: bool) -> list[Any]:
    """A cell has a word, a pair as `mason:stone`, or a list as pandas writes one."""
    if len(cells) == 2 and all(cell.startswith("[") for cell in cells):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return [ast.literal_eval(cells[0]), *ast.literal_eval(cells[1])]
    if has_pairs or all(":" in cell for cell in cells):
        return [
            [word.strip() for word in cell.split(":" if ":" in cell else None)] for cell in cells
        ]
    return [cells[n : n + 2] for n in range(0, len(cells), 2)]


def _number_answers(name: str, records: list[dict[str, Any]]) -> None:
    """Count from 0. Numbers count from 1 if none is 0 and one is its row's last choice."""
    numbered = [one for one in records if re.fullmatch("[0-9]{1,4}", one["answer"])]
    has_zero = any(int(one["answer"]) == 0 for one in numbered)
    from_one = not has_zero and any(int(one["answer"]) == len(one["choice"]) for one in numbered)
    if numbered and not (has_zero or from_one):
        warn(
            f"{name}: the answers could count from 0 or from 1, and were read as counting from 0. "
            "Write them as letters, with A for the first choice."
        )
    for one in records:
        if letter := re.fullmatch(r"\(?([a-z])\)?", one["answer"].lower()):
            one["answer"] = ord(letter[1]) - ord("a")
    for one in numbered:
        one["answer"] = int(one["answer"]) - from_one
