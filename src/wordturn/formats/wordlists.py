"""The word list that goes with a bare matrix: finding it, and matching it to the rows."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wordturn.errors import FileError
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.support import text
from wordturn.support.wording import counted

_HEADING = re.compile(r'(?i)"?(words?|tokens?|terms?|labels?|names?|vocab(ulary)?|text|0)"?')
_LIST_NAMES = ("metadata", "meta", "vocab", "words", "labels")
_LIST_SUFFIXES = (".txt", ".tsv", ".csv", ".json", "")


def read_words(source: Source, reading: Reading, choices: list[str], rows: int) -> list[str]:
    """The words for a matrix of `rows` rows: from the file chosen, or else the one beside it."""
    path = reading.uses(_locate(source, choices))
    content = text.decode(str(path), text.read_bytes(path))
    words = _from_json(content) or _from_lines(path, content, rows)
    if len(words) != rows:
        raise FileError(
            f"{path} has {counted(len(words), 'word')}, but {source.name} has "
            f"{counted(rows, 'row')}. Give the list that was saved with the matrix, one word a "
            "line."
        )
    return words


def attach(
    source: Source, reading: Reading, choices: list[str], blocks: Iterator[Block]
) -> Iterator[Block]:
    """Name the rows of a text matrix. All are read first: only their count can vouch for a list."""
    _locate(source, list(choices))
    matrix, size = bytearray(), 1
    for _, rows in blocks:
        matrix += rows.tobytes()
        size = rows.shape[1]
    rows = np.frombuffer(matrix, np.float32).reshape(-1, size)
    yield from reading.in_blocks(read_words(source, reading, choices, len(rows)), rows)


def _locate(source: Source, choices: list[str]) -> Path:
    folder = source.path.parent
    if choices:
        chosen = Path(choices.pop(0)).expanduser()
        return folder / chosen if not chosen.exists() and (folder / chosen).exists() else chosen
    stem = re.sub(r"(\.(npy|npz|tsv|csv|txt))?(\.(gz|bz2|xz|zip))?$", "", source.path.name, count=1)
    base = re.sub(r"(vectors?|vecs?|tensors?|embeddings?|emb|matrix)$", "", stem)
    # From the most particular names to the least; two equally good ones are not guessed between.
    for stems in (
        [f"{stem}{joint}{name}" for joint in "._-" for name in _LIST_NAMES],
        [f"{base}{name}" for name in _LIST_NAMES],
        [stem] if source.head.startswith(b"\x93NUMPY") else [],
        _LIST_NAMES,
    ):
        paths = (folder / f"{name}{suffix}" for name in stems for suffix in _LIST_SUFFIXES)
        found = [path for path in paths if path != source.path and path.is_file()]
        if len(found) == 1:
            return found[0]
        if found:
            break
    seen = (
        f"several lie beside it ({', '.join(p.name for p in found)})"
        if found
        else "none is beside it"
    )
    raise source.fail(
        f"a bare matrix needs a word list, and {seen}. Name it like this: {source.name}::words.txt"
    )


def _from_json(content: str) -> list[str] | None:
    """A list of words, or a mapping from each word to its row."""
    if not content.lstrip().startswith(("[", "{")):
        return None
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict):
        by_row = {row: word for word, row in value.items() if isinstance(row, int)}
        value = [by_row.get(row) for row in range(len(value))]
    return value if all(isinstance(word, str) for word in value) else None


def _from_lines(path: Path, content: str, rows: int) -> list[str]:
    lines = [line.text.strip(" ") for line in text.split_lines(str(path), content)]
    # Blank lines and "#" can be words, so they go only while there are too many lines.
    for clutter in (r"[ \t,;]*", r"[ \t]*", r'"?#+ \D.*|sep=.'):
        fewer = [line for line in lines if not re.fullmatch(clutter, line)]
        if len(lines) > len(fewer) >= rows:
            lines = fewer
    table = _columns(lines, spreadsheet=path.suffix.lower() == ".csv")
    if not table:
        return []
    column = next(
        (n for n, cell in enumerate(table[0]) if _HEADING.fullmatch(cell) and cell != "0"), None
    )
    # The projector's rule: a first line with several columns is a header. Counts are not.
    labelled = len(table[0]) > 1 and not any(cell.isdigit() for cell in table[0][1:])
    if labelled or (len(table) == rows + 1 and any(map(_HEADING.fullmatch, table[0]))):
        table = table[1:]
    else:
        column = None
    if column is None:
        column = int(
            all(len(row) > 1 and row[0].isdigit() for row in table)
            and not all(row[1].isdigit() for row in table)
        )
    return [row[column] if column < len(row) else "" for row in table]


def _columns(lines: list[str], spreadsheet: bool) -> list[list[str]]:
    """Split at a separator only if every line has it, since a word may hold any of them."""
    if all(re.fullmatch(r"[^ \t]+ \d+", line) for line in lines):
        return [line.split(" ") for line in lines]
    separator = next((mark for mark in "\t,;" if all(mark in line for line in lines)), "\t")
    if spreadsheet or separator != "\t" or all(line.startswith('"') for line in lines):
        try:
            table = [next(csv.reader([line], delimiter=separator, strict=True)) for line in lines]
        except csv.Error:
            table = [line.split(separator) for line in lines]
    else:
        table = [line.split(separator) for line in lines]
    table = [[cell.strip(" ") for cell in row] or [""] for row in table]
    used = [
        n
        for n in range(max(map(len, table), default=0))
        if any(row[n:] and row[n] for row in table)
    ]
    return [[row[n] if n < len(row) else "" for n in used or [0]] for row in table]
