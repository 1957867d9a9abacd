"""Files with a few words on each line: analogy questions and bilingual dictionaries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wordturn.datasets import headers
from wordturn.errors import FileError
from wordturn.limits import MAX_QUESTIONS
from wordturn.questions import Dataset
from wordturn.support.fields import Record, read_records
from wordturn.support.text import Line, read_lines
from wordturn.support.wording import counted, quoted

_SECTION = re.compile(r'[ \t,;]*"?:(.*)')
_STARTS_WITH_A_SMILEY = re.compile(r":[^ \t,;]+(\s+\S+){3}")


def read_questions(path: Path) -> Dataset:
    """Google's format, or four columns. A header row may name them, and a category column."""
    name, lines = str(path), read_lines(path)
    sections = {line.number: title for line in lines if (title := _section_title(line)) is not None}
    body = [line for line in lines if line.number not in sections]
    records = headers.read_columns(name, body, headers.QUESTION_NAMES)
    _check_records(name, records, 4, "questions", "a b c d")

    categories: dict[str, list[list[str]]] = {}
    starts, title = sorted(sections, reverse=True), path.stem
    for number, words, category in records:
        while starts and starts[-1] < number:
            title = sections[starts.pop()] or path.stem
        categories.setdefault(category or title, []).append(words)
    return replace(Dataset.from_questions(categories, name=path.stem), files=(path,))


def read_msr_pair(questions: Path, answers: Path) -> Dataset:
    """MSR's original two files: `a b c` in one, and `tag d` on the same line of the other."""
    asked = read_records(str(questions), read_lines(questions), lambda count: count == 3)
    given = read_records(str(answers), read_lines(answers), lambda count: count == 2)
    _check_records(str(questions), asked, 3, "questions", "a b c")
    _check_records(str(answers), given, 2, "answers", "tag d")
    if len(asked) != len(given):
        raise FileError(
            f"{questions} has {counted(len(asked), 'question')}, but {answers} has "
            f"{counted(len(given), 'answer')}. They must match line for line."
        )
    categories: dict[str, list[list[str]]] = {}
    for (_, words, _), (_, (tag, answer), _) in zip(asked, given, strict=True):
        categories.setdefault(tag, []).append([*words, answer])
    return replace(
        Dataset.from_questions(categories, name=questions.stem), files=(questions, answers)
    )


def read_dictionary(path: Path) -> list[tuple[str, str]]:
    """A MUSE-style list: a source word and one translation on each line."""
    records = headers.read_columns(str(path), read_lines(path), headers.DICTIONARY_NAMES)
    _check_records(str(path), records, 2, "word pairs", "source target")
    return [(source, target) for _, (source, target), _ in records]


def _section_title(line: Line) -> str | None:
    match = _SECTION.fullmatch(line.text)
    if not match or _STARTS_WITH_A_SMILEY.fullmatch(line.text):
        return None
    return match[1].strip(' \t,;"')


def _check_records(
    name: str, records: Sequence[Record], width: int, noun: str, layout: str
) -> None:
    if not records:
        raise FileError(f"{name} has no {noun}. Write one on each line, as: {layout}")
    if len(records) > MAX_QUESTIONS:
        raise FileError(f"{name} has more than the limit of {MAX_QUESTIONS:,} {noun}. Split it.")
    for number, fields, _ in records:
        if len(fields) != width or not all(fields):
            found = f"found {len(fields)}" if all(fields) else "a cell is empty"
            raise FileError(
                f"{name}, line {number:,}: expected {width} fields ({layout}), but {found}: "
                f"{quoted(' '.join(fields))}. Mend the line, put a phrase in double quotes, "
                "or start the line with '# ' to skip it."
            )
