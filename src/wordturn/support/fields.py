"""Splitting lines of words into fields, whichever separator and quoting they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support.text import Line
from wordturn.support.wording import quoted

SEPARATORS = "\t,;| "
"""A tie goes to the earlier, since a space may be inside a phrase."""

_REMARK = re.compile(r'\s*+("?#+( (?!#$)|$)|"?sep=."?$|[,;"]*\s*$)')
_SPACED_FIELD = re.compile(r'["“](?! )((?:[^"”]|""){1,1000})["”](?=[ \t]|$)|([^ \t]+)')
_PADDING = " \t\u00a0\u200b\ufeff"


class Record(NamedTuple):
    number: int
    fields: list[str]
    category: str = ""


def without_remarks(lines: Sequence[Line]) -> list[Line]:
    """Leave out blank lines, empty rows, comments and Excel's `sep=` line."""
    return [line for line in lines if not _REMARK.match(line.text)]


def read_records(name: str, lines: Sequence[Line], fits: Callable[[int], bool]) -> list[Record]:
    """Split lines at the separator that most often gives a number of fields that `fits`."""
    lines = without_remarks(lines)
    separator = _choose_separator([line.text for line in lines[:200]], fits)
    records, spaced = [], []
    for number, text in lines:
        fields = _filled(text, separator)
        if not fits(len(fields)):
            # Only now is it plain that "#" opens a comment, and not a word such as "#metoo".
            text = re.sub(r"^\s*#.*|\s#\s.*", "", text)
            fields = _filled(text, separator)
        if not fits(len(fields)) and separator in "\t ":
            loose = _filled(text.replace("\u00a0", " "), " ")
            if fits(len(loose)):
                fields = loose
                spaced += [number] if separator == "\t" else []
        if any(len(field) > MAX_WORD_BYTES for field in fields):
            raise FileError(
                f"{name}, line {number:,}: {quoted(max(fields, key=len))} is over the limit of "
                f"{MAX_WORD_BYTES:,} characters for a word. Check that this is the right file."
            )
        if fields:
            records.append(Record(number, fields))
    if spaced:
        warn(
            f"{name}, line {spaced[0]:,}: split at spaces, though other lines have tabs. "
            "If it is a title, start it with '# '."
        )
    return records


def split(text: str, separator: str) -> list[str]:
    """A space as the separator stands for any run of spaces and tabs."""
    if separator == " ":
        fields = [bare or inner.replace('""', '"') for inner, bare in _SPACED_FIELD.findall(text)]
    else:
        fields = text.split(separator)
        if '"' in text:
            with suppress(csv.Error):  # A lone quotation mark is a word.
                fields = next(
                    csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
                )
    return [field.strip(_PADDING) for field in fields]


def _filled(text: str, separator: str) -> list[str]:
    """Spreadsheets pad rows with empty cells. One in the middle is kept, to be reported."""
    fields = split(text, separator)
    filled = [index for index, field in enumerate(fields) if field]
    return fields[filled[0] : filled[-1] + 1] if filled else []


def _choose_separator(sample: Sequence[str], fits: Callable[[int], bool]) -> str:
    # The comma in 1,000 is no vote for commas.
    sample = [re.sub(r"(?<=\d),(?=\d{3}\b)", "", text) if " " in text else text for text in sample]
    votes: Counter[str] = Counter()
    pieces: Counter[str] = Counter()
    for text in sample:
        for separator in filter(text.__contains__, SEPARATORS):
            count = len(_filled(text, separator))
            votes[separator] += fits(count)
            pieces[separator] += count
    # If none fits, the one that splits the most gives the truest error message.
    tally = votes if votes.total() else pieces
    return max(SEPARATORS, key=tally.__getitem__) if tally else " "
