"""Multiple-choice analogies: a pair of words, and pairs among which to find the one like it."""

import ast
import math
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wordturn.datasets import memory
from wordturn.errors import ArgumentError, FileError, WordturnError, muted, warn
from wordturn.support.files import PathLike
from wordturn.support.text import Text, read_bytes
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import Cells
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.reader import TableFile, read_content, require_values, warn_of_guesses
from wordturn.tabular.schema import Schema

_JUDGED = 5
"""A file holds questions of this kind if one of its first few records is one."""
_LETTER = re.compile(r"(?ai)\(?([a-z])\)?")
_NUMBER = re.compile(r"([0-9]{1,9})(\.0)?")
"""pandas writes a whole number as 1.0, and other programs as text."""
_EXAMPLE = (
    '{"stem": ["mason", "stone"], "choice": [["poet", "pen"], ["carpenter", "wood"]], "answer": 1}'
)


class Choice(NamedTuple):
    """One question."""

    stem: tuple[str, str]
    options: tuple[tuple[str, str], ...]
    answer: int

    @property
    def words(self) -> list[str]:
        return [word for pair in (self.stem, *self.options) for word in pair]


@dataclass(frozen=True)
class Choices:
    name: str
    questions: tuple[Choice, ...]
    files: tuple[Path, ...] = ()
    skipped_lines: int = 0
    encoding_advice: str = ""
    """What to add to a message about missing words, if the file's encoding was guessed."""


ChoicesLike = PathLike | Choices | Iterable[Mapping[str, Any]]


class _File(NamedTuple):
    """A file's questions in the form that JSON has, not yet checked."""

    items: dict[int, Any]
    """By their line, or in JSON by their number."""
    is_json: bool
    encoding_advice: str


def load_choices(source: ChoicesLike, *, skip_bad_lines: bool = False) -> Choices:
    """Read JSON Lines or a table, or take records or a data frame with the keys of the JSON."""
    if isinstance(source, Choices):
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_memory(source)
    path, hints = split_hints(source)
    file = _read(path, hints)
    first = _first_number(file, source) if hints.answers_from is None else hints.answers_from
    bad = BadLines(str(path), skip_bad_lines, "question" if file.is_json else "line")
    questions = []
    for number, item in file.items.items():
        try:
            questions.append(_question(item, first))
        except BadLineError as error:
            bad.add(number, error)
    skipped = bad.finish()
    if not questions:
        raise FileError(f"{path} has no questions. Write one on each line, like this: {_EXAMPLE}")
    return Choices(path.stem, tuple(questions), (path,), skipped, file.encoding_advice)


def is_choices(source: Any) -> bool:
    """Whether a file or object holds multiple-choice questions, rather than another kind."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Choices) or memory.holds_choices(source)
    # Whichever loader then reads the file gives its warnings and errors.
    with suppress(WordturnError), muted():
        for item in list(_read(*split_hints(source)).items.values())[:_JUDGED]:
            for first in (0, 1):
                with suppress(BadLineError):
                    return bool(_question(item, first))
    return False


def _read(path: Path, hints: Hints) -> _File:
    name = str(path)
    content = read_content(name, read_bytes(path), hints._replace(answers_from=None))
    if isinstance(content, Text) and is_json(content.content):
        value = read_json(content)
        items = dict(enumerate(value if isinstance(value, list) else [value], 1))
        return _File(items, True, content.encoding_advice)
    shape = Shape("questions", (3,), has_titles=False, is_ragged=True, is_header=_is_header)
    table = TableFile(name, content, hints, shape)
    schema = table.schema
    columns = _columns(table.schema)
    require_values(name, content, columns)
    warn_of_guesses(name, content, hints)
    if schema.doubt and any(schema.header):
        warn(schema.doubt)
    has_pairs = [heading.lower() for heading in schema.header].count("stem") == 1
    items = {}
    for record, cells in zip(schema.sample, zip(*schema.columns, strict=True), strict=True):
        *words, answer = _trimmed([cells[n] for n in columns or range(len(cells))])
        stem, *choice = _pairs(_trimmed(words), has_pairs) or [None]
        items[record.line] = {"stem": stem, "choice": choice, "answer": answer}
    return _File(items, False, table.encoding_advice)


def _is_header(row: Cells) -> bool:
    """`answer` may be a word of a question, but a question ends in a letter or number."""
    names = [cell.lower() for cell in row]
    last = _trimmed(row)[-1]
    is_labelled = _LETTER.fullmatch(last) or _NUMBER.fullmatch(last)
    return "answer" in names and ("stem" in names or not is_labelled)


def _columns(schema: Schema) -> list[int]:
    """The stem's columns, the choices' and the answer's. With none, a row is read whole."""
    header = [name.lower() for name in schema.header]
    if schema.hints.columns or not any(header):
        return schema.chosen()
    answer = header.index("answer") if "answer" in header else len(header) - 1

    def name_then_numbers(n: int) -> tuple[str, list[int]]:
        """Puts `choice2` before `choice10`."""
        return re.split("[0-9]", header[n])[0], list(map(int, re.findall("[0-9]{1,9}", header[n])))

    order = sorted(range(len(header)), key=name_then_numbers)
    stem = [n for n in order if header[n].startswith("stem")]
    choice = [n for n in order if header[n].startswith("choice")]
    if not (stem and choice):
        choice = [
            n
            for n, name in enumerate(header)
            if n not in (*stem, answer) and not headers.is_spare(name)
        ]
    return [*stem, *choice, answer]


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


def _first_number(file: _File, source: PathLike) -> int:
    """Whether the answers count from 0 or from 1. If either could be, the user must say."""
    numbered = [
        (int(number[1]), len(item["choice"]))
        for item in file.items.values()
        if isinstance(item, dict) and isinstance(item.get("choice"), list) and item["choice"]
        if (number := _NUMBER.fullmatch(str(item.get("answer"))))
    ]
    if not numbered or any(answer == 0 for answer, _ in numbered):
        return 0
    if any(answer == choices for answer, choices in numbered):
        return 1
    # The JSON format counts from 0. It is doubted only if no 0 is too unlikely to be chance.
    if file.is_json and math.prod(1 - 1 / choices for _, choices in numbered) > 0.05:
        return 0
    zero, one = (shlex.quote(f"{os.fspath(source)}::answers-from={first}") for first in (0, 1))
    raise FileError(
        f"{split_hints(source)[0]}: the answers could count from 0 or from 1. "
        f"If the first choice is 0, write {zero}. If it is 1, write {one}"
    )


def _from_memory(given: Any) -> Choices:
    if not memory.holds_choices(given):
        raise ArgumentError(f"Expected a file, or a list of questions such as {_EXAMPLE}.")
    questions = []
    for place, record in enumerate(given.to_dict("records") if memory.is_frame(given) else given):
        try:
            questions.append(_question(record))
        except BadLineError as error:
            raise ArgumentError(f"In the question at index {place}, {error}.") from None
    return Choices("questions", tuple(questions))


def _question(item: Any, first: int = 0) -> Choice:
    """`first` is the number of the first choice."""
    if not isinstance(item, Mapping) or not {"stem", "choice", "answer"} <= item.keys():
        raise BadLineError("expected the keys stem, choice and answer")
    choice = item["choice"]
    answer = item["answer"]
    options = tuple(map(_pair, choice)) if memory.is_list(choice) else ()
    if len(options) < 2:
        raise BadLineError("choice must list two pairs or more")
    place = -1
    if letter := _LETTER.fullmatch(str(answer)):
        place = ord(letter[1].lower()) - ord("a")
    elif number := _NUMBER.fullmatch(str(answer)):
        place = int(number[1]) - first
    if not 0 <= place < len(options):
        counting = "" if letter else f", counted from {first}"
        raise BadLineError(f"the answer {answer!r} is none of the {len(options)} choices{counting}")
    return Choice(_pair(item["stem"]), options, place)


def _pair(given: Any) -> tuple[str, str]:
    match list(given) if memory.is_list(given) else given:
        case [str(first), str(second)] if first and second:
            return str(first), str(second)
    raise BadLineError(f"expected a pair of words, but found {repr(given)[:60]}")
