"""Files with a few words on each line: analogy questions and bilingual dictionaries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from wordturn.errors import FileError, warn
from wordturn.questions import Dataset
from wordturn.support.limits import MAX_QUESTIONS
from wordturn.support.text import Line, Record, read_lines, read_records
from wordturn.support.wording import counted, quoted

_SECTION = re.compile(r'[ \t,;]*"?:[ \t]*(.*?)"?[ \t,;]*')
_CATEGORY_HEADING = re.compile(r"(?i)category|section|relation|type|group|subject")
_HEADING = re.compile(
    r"(?i)(word|w|term|col|column|field|v|x|question|source|target|src|tgt|trg|lang)"
    r"[ _.]?([0-9a-d]|word)"
    r"|[ab][*']|[a-d]_?(word|star|prime)"
)
_PLAIN_HEADING = re.compile(
    r"(?i)[a-d0-4]|words?|source|target|src|tgt|trg|answer|expected|translation|from|to|query"
    r"|en|it|de|es|fr|english|italian|german|spanish|french"
)


def read_questions(path: Path) -> Dataset:
    """Google's format, four columns, or five under a header that names a category column."""
    name, lines = str(path), read_lines(path)
    sections = {line.number: title for line in lines if (title := _section_title(line)) is not None}
    body = [line for line in lines if line.number not in sections]
    records = read_records(name, body, lambda count: count == 4)
    column = None
    if not any(len(record.fields) == 4 for record in records[:20]):
        wide = read_records(name, body, lambda count: count == 5)
        headings = [bool(_CATEGORY_HEADING.fullmatch(cell)) for r in wide[:1] for cell in r.fields]
        if len(headings) == 5 and any(headings):
            records, column = wide[1:], headings.index(True)
    if column is None:
        records = _without_heading(name, records, 4, min(sections, default=None))
    _check_records(name, records, 4 if column is None else 5, "questions", "a b c d")

    categories: dict[str, list[list[str]]] = {}
    starts, title = sorted(sections, reverse=True), dataset_name(path)
    for number, words in records:
        while starts and starts[-1] < number:
            title = sections[starts.pop()] or dataset_name(path)
        if column is not None:
            title = words.pop(column)
        categories.setdefault(title, []).append(words)
    return replace(Dataset.from_questions(categories, name=dataset_name(path)), files=(path,))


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
    for (_, words), (_, (tag, answer)) in zip(asked, given, strict=True):
        categories.setdefault(tag, []).append([*words, answer])
    return replace(
        Dataset.from_questions(categories, name=questions.stem), files=(questions, answers)
    )


def read_dictionary(path: Path) -> list[tuple[str, str]]:
    """A MUSE-style list: a source word and one translation on each line."""
    records = read_records(str(path), read_lines(path), lambda count: count == 2)
    records = _without_heading(str(path), records, 2, None)
    _check_records(str(path), records, 2, "word pairs", "source target")
    return [(source, target) for _, (source, target) in records]


def dataset_name(path: Path) -> str:
    return path.stem or path.absolute().name


def _section_title(line: Line) -> str | None:
    """A colon that is the first of four words opens a question, not a section."""
    match = (
        _SECTION.fullmatch(line.text) if ":" in line.text[:20] and len(line.text) < 1000 else None
    )
    if not match or (
        re.fullmatch(r"[^\w\s]\S*(\s+\S+){3}", line.text) and line.text[1] not in " \t,;"
    ):
        return None
    return match[1].strip(' \t,;"')


def _without_heading(
    name: str, records: list[Record], width: int, first_section: int | None
) -> list[Record]:
    if len(records) < 2 or len(records[0].fields) != width:
        return records
    number, cells = records[0]
    if (
        sum(bool(_HEADING.fullmatch(cell)) for cell in cells) >= width - 1
        and all(_HEADING.fullmatch(cell) or _PLAIN_HEADING.fullmatch(cell) for cell in cells)
        and not _reappears(cells, records)
    ):
        return records[1:]
    if first_section is not None and first_section < number:
        return records
    if all(_HEADING.fullmatch(c) or _PLAIN_HEADING.fullmatch(c) for c in cells) and not _reappears(
        cells, records
    ):
        # These could be real words, so say so.
        warn(f"{name}, line {number}: {quoted(' '.join(cells))} was taken for a header row.")
        return records[1:]
    return records


def _reappears(cells: Sequence[str], records: Sequence[Record]) -> bool:
    """Whether later rows look like the first, as in a toy file whose words are w1, w2, w3."""
    later = list(chain.from_iterable(record.fields for record in records[1:4]))
    alike = [word for word in later if word in cells or _HEADING.fullmatch(word) or len(word) == 1]
    return 2 * len(alike) > len(later)


def _check_records(
    name: str, records: Sequence[Record], width: int, noun: str, layout: str
) -> None:
    if not records:
        raise FileError(f"{name} has no {noun}. Write one on each line, as: {layout}")
    if len(records) > MAX_QUESTIONS:
        raise FileError(f"{name} has more than the limit of {MAX_QUESTIONS:,} {noun}. Split it.")
    for number, fields in records:
        if len(fields) != width or not all(fields):
            found = f"found {len(fields)}" if all(fields) else "a cell is empty"
            raise FileError(
                f"{name}, line {number:,}: expected {width} fields ({layout}), but {found}: "
                f"{quoted(' '.join(fields))}. Mend the line, put a phrase in double quotes, "
                "or start the line with '# ' to skip it."
            )
