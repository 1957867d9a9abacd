"""SemEval-2012 Task 2, in the layout of its official data package."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import ArgumentError, FileError
from wordturn.support.text import lines_of, read_bytes
from wordturn.tabular.headers import Shape
from wordturn.tabular.reader import COMMENT, open_table

WordPair = tuple[str, str]

NO_CHOICE = ("", "")
PARADIGMS = "subcategories-paradigms.txt"
_FOLDERS = {"all": ("Training", "Testing"), "test": ("Testing",)}
_PARADIGM = re.compile(r"([^\s:]+):([^\s:]+)")


class MaxDiff(NamedTuple):
    """Four pairs, and the raters' votes for the most and the least illustrative.

    A few raters left a choice blank, which is a vote for NO_CHOICE.
    """

    pairs: tuple[WordPair, ...]
    most: Counter[WordPair]
    least: Counter[WordPair]


@dataclass(frozen=True)
class RatedRelation:
    code: str
    title: str
    paradigms: tuple[WordPair, ...]
    mistyped: tuple[str, ...]
    """Paradigm entries that are not one `word:word`. They are reported, and not used."""
    questions: tuple[MaxDiff, ...]
    files: tuple[Path, ...]

    @cached_property
    def pairs(self) -> tuple[WordPair, ...]:
        return tuple(dict.fromkeys(pair for question in self.questions for pair in question.pairs))


def read(folder: Path, split: str) -> list[RatedRelation]:
    if split not in _FOLDERS:
        raise ArgumentError(f"The split must be all or test; got {split!r}.")
    listing = next(iter([*folder.glob(PARADIGMS), *folder.glob(f"*/{PARADIGMS}")]), None)
    if listing is None:
        raise FileError(
            f"{folder} has no {PARADIGMS}. Give the folder of the SemEval-2012 Task 2 complete "
            "data package, which holds that file, Training/ and Testing/."
        )
    relations = []
    for number, line in lines_of(str(listing), read_bytes(listing)):
        if not line.strip():
            continue
        code, title, paradigms, mistyped = _parse_paradigms(f"{listing}, line {number}", line)
        paths = {
            part: listing.parent / part / "Phase2Answers" / f"Phase2Answers-{code}.txt"
            for part in _FOLDERS["all"]
        }
        part = next((part for part, path in paths.items() if path.is_file()), None)
        if part is None:
            raise FileError(
                f"{listing.parent} lacks Phase2Answers/{paths['Testing'].name} in both Training/ "
                "and Testing/. Use the complete data package."
            )
        if part in _FOLDERS[split]:
            questions = _read_answers(paths[part])
            relations.append(
                RatedRelation(code, title, paradigms, mistyped, questions, (listing, paths[part]))
            )
    if not relations:
        raise FileError(
            f"{listing.parent} has no category in the split {split!r}. Check the folder."
        )
    return relations


def _parse_paradigms(
    place: str, line: str
) -> tuple[str, str, tuple[WordPair, ...], tuple[str, ...]]:
    fields = [field.strip() for field in line.split(",")]
    entries = {entry: _PARADIGM.fullmatch(entry) for entry in fields[4:] if entry}
    paradigms = tuple((match[1], match[2]) for match in entries.values() if match)
    if not paradigms or not re.fullmatch(r"\w{2,20}", fields[0] + fields[1]):
        raise FileError(
            f"{place}: expected '1, a, CLASS, Title, word:word, ...'. Restore the file."
        )
    mistyped = tuple(entry for entry, match in entries.items() if not match)
    return fields[0] + fields[1], fields[3], paradigms, mistyped


def _read_answers(path: Path) -> tuple[MaxDiff, ...]:
    questions: dict[tuple[WordPair, ...], MaxDiff] = {}
    table = open_table(path, Shape("answers", (6, 7)))
    for record in table.records():
        if record.line < table.schema.start or COMMENT.match(record.text):
            continue
        parted = (cell.partition(":") for cell in record.cells[:6])
        pairs = [(left, right) for left, _, right in parted]
        if (
            len(pairs) < 6
            or not all(map(all, pairs[:4]))
            or set(pairs[4:]) - {*pairs[:4], NO_CHOICE}
        ):
            raise FileError(
                f"{path}, line {record.line:,}: expected four word:word pairs, then the least "
                "and the most illustrative of them. Restore the file from the official package."
            )
        shown = tuple(pairs[:4])
        question = questions.setdefault(shown, MaxDiff(shown, Counter(), Counter()))
        question.least[pairs[4]] += 1
        question.most[pairs[5]] += 1
    return tuple(questions.values())
