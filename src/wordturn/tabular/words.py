"""Tables with a few words in each row: questions, pairs, ratings and dictionaries."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support.files import PathLike
from wordturn.support.text import Line
from wordturn.support.wording import quoted
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.cells import split
from wordturn.tabular.table import BLANK, OPTION, Row, Table, survey

JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{\]]|\{\s*["}]|\["[^\n]*\]\s*\n)')

_SAMPLE = 200
_COMMENT = re.compile(r"\s#\s.*")
# "# #" is a dictionary's entry, and "#metoo" is a word.
_REMARK = re.compile(rf'{BLANK.pattern}|\s*+"?#+( (?!#$)|[,;]*$)')


def path_and_choice(source: PathLike) -> tuple[Path, str]:
    """Split `words.csv::columns=2,3` in two."""
    path, mark, choice = os.fspath(source).partition(f"::{OPTION}")
    return Path(os.path.expanduser(path)), OPTION + choice if mark else ""


def open_table(
    name: str, lines: Iterable[Line], widths: Collection[int], noun: str
) -> tuple[Table, Iterator[Line]]:
    """Survey a table of `noun`, and give its lines of data."""
    kept = (line for line in lines if not _REMARK.match(line[1]))
    sample = list(islice(kept, _SAMPLE))
    if not sample:
        raise FileError(f"{name} has no {noun}. Write one on each line.")
    # Opening lines such as "#draft" are comments, if other lines do not start that way.
    plain = [line for line in sample if not line[1].startswith("#")]
    usual = plain if 2 * len(plain) > len(sample) else sample
    bare = [(n, _COMMENT.sub("", text).replace("\u00a0", " ")) for n, text in usual]
    table = survey(name, bare, widths)
    data = (line for line in sample if line[0] >= table.start or line[1].startswith("#"))
    return table, chain(data, kept)


def word_columns(table: Table, widths: Collection[int]) -> list[int]:
    """The columns of words, in their order. They may not be as many as any of `widths`."""
    header = table.header
    spare = [n for n, name in enumerate(header) if names.CATEGORY.fullmatch(name)]
    spare += [n for n, name in enumerate(header) if any(header) and names.ASIDE.fullmatch(name)]
    text = [n for n in table.of_kind("text") if n not in spare]
    numerals = [n for n in table.of_kind("text", "whole", "decimal", "list") if n not in spare]
    named = sorted((rank, n) for n, name in enumerate(header) if (rank := names.rank(name)))
    placed = [n for _, n in named]
    # Numerals are words too, but only where the text alone is too little or surrounds them.
    wordy = table.is_counter(0) or numerals[: len(text)] == text
    options = [[n for n in placed if n in text or table.kinds[n] == "empty"], placed]
    options += [text, numerals] if wordy else [numerals, text]
    return next((columns for columns in options if len(columns) in widths), text)


def read_rows(
    table: Table, lines: Iterable[Line], columns: Sequence[int], words: int, bad: BadLines
) -> Iterator[tuple[int, Row]]:
    """Each good line's number and its cells in `columns`. The first `words` must be filled."""
    width, used = len(table.kinds), table.of_kind("text", "whole", "decimal", "list")

    def pick(text: str, separator: str) -> Row | None:
        cells = split(text, separator)
        if len(cells) != width:
            filled = list(filter(None, cells))
            if len(filled) == len(used):  # The line is indented, or aligned with extra tabs.
                cells = [filled[used.index(n)] if n in used else "" for n in range(width)]
            elif any(cells[width:]) or separator == " ":
                return None
            cells += [""] * (width - len(cells))
        row = [cells[n] for n in columns]
        return row if all(row[:words]) and max(map(len, row)) <= MAX_WORD_BYTES else None

    heading, warned = [table.header[n] for n in columns], False
    for number, text in lines:
        # Only if a line does not fit is it plain that "#" opens a comment.
        row = pick(text, table.separator) if " # " not in text else None
        if row is None:
            bare = _COMMENT.sub("", text)
            row = pick(bare, table.separator) or pick(text, table.separator)
            if row is None and text.lstrip().startswith("#"):
                continue
            if row is None and table.separator in "\t ":
                row = pick(bare.replace("\u00a0", " "), " ")
                if row and table.separator == "\t" and not warned:
                    warned = True
                    warn(
                        f"{table.name}, line {number:,}: split at spaces, though others have tabs."
                    )
        if row is None:
            bad.add(number, _fault(text, table.separator, len(used)))
        elif row != heading:  # Files that were joined repeat their header.
            yield number, row


def _fault(text: str, separator: str, width: int) -> str:
    cells = split(text, separator)
    if max(map(len, cells), default=0) > MAX_WORD_BYTES:
        return f"a word is over the limit of {MAX_WORD_BYTES:,} characters"
    found = "a cell is empty" if "" in cells[:width] else f"found {len(cells)}"
    advice = " (put a phrase in double quotes)" if separator == " " and len(cells) > width else ""
    return f"expected {width} fields but {found} in {quoted(text)}{advice}"
