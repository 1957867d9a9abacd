"""Bilingual dictionaries: a source word and one translation in each row, as MUSE has them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordturn.errors import ArgumentError, FileError
from wordturn.support.files import PathLike
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import split_hints
from wordturn.tabular.reader import open_table


@dataclass(frozen=True)
class Dictionary:
    name: str
    pairs: tuple[tuple[str, str], ...]
    files: tuple[Path, ...] = ()
    skipped_lines: int = 0
    encoding_advice: str = ""
    """What to add to a message about missing words, if the file's encoding was guessed."""


DictionaryLike = PathLike | Dictionary | Mapping[str, str] | Iterable[Sequence[str]]


def load_dictionary(source: DictionaryLike, *, skip_bad_lines: bool = False) -> Dictionary:
    """Read a dictionary from a file, a mapping, or (source, target) pairs."""
    if isinstance(source, Dictionary):
        return source
    if not isinstance(source, str | os.PathLike):
        given = list(source.items() if isinstance(source, Mapping) else source)
        if wrong := [pair for pair in given if isinstance(pair, str) or len(pair) != 2]:
            raise ArgumentError(
                f"Expected (source, target) pairs in the dictionary; got {wrong[0]!r}."
            )
        return Dictionary("dictionary", tuple((str(pair[0]), str(pair[1])) for pair in given))
    path = split_hints(source)[0]
    table = open_table(source, Shape("word pairs", (2,)))
    columns = table.schema.chosen() or table.word_columns([2])
    if len(columns) != 2:
        example = table.schema.of_kind("text")[:2]
        raise table.schema.unclear(
            "expected two columns of words",
            "Name the source, then the target",
            example if len(example) == 2 else (),
        )
    bad = BadLines(str(path), skip_bad_lines)
    pairs = tuple((row[0], row[1]) for _, row in table.rows(columns, 2, bad))
    if len(pairs) == 1 and headers.in_order(pairs[0], plain=True):
        raise FileError(f"{path} has a header but no word pairs. Write one on each line.")
    return Dictionary(path.name, pairs, (path,), bad.finish(), table.encoding_advice)
