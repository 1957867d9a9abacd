"""Multiple-choice analogies: a pair of words, and pairs among which to find the one like it."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wordturn.datasets import choice_tables, memory
from wordturn.errors import ArgumentError, FileError, WordturnWarning
from wordturn.support.files import PathLike
from wordturn.support.text import read_bytes
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.hints import split_hints
from wordturn.tabular.json_text import is_json, read_json

_JUDGED = 5
"""A file holds questions of this kind if one of its first few records is one."""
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


def load_choices(source: ChoicesLike, *, skip_bad_lines: bool = False) -> Choices:
    """Read JSON Lines or a table, or take records or a data frame with the keys of the JSON."""
    if isinstance(source, Choices):
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_memory(source)
    path, _ = split_hints(source)
    bad, questions = BadLines(str(path), skip_bad_lines), []
    for number, record in _records(source, bad):
        try:
            questions.append(_question(record))
        except BadLineError as error:
            bad.add(number, error)
    skipped = bad.finish()
    if not questions:
        raise FileError(f"{path} has no questions. Write one on each line, like this: {_EXAMPLE}")
    return Choices(path.stem, tuple(questions), (path,), skipped)


def is_choices(source: Any) -> bool:
    """Whether a file or object holds multiple-choice questions, rather than another kind."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Choices) or memory.holds_choices(source)
    # Whichever loader then reads the file gives its warnings and errors.
    with suppress(FileError), warnings.catch_warnings(action="ignore", category=WordturnWarning):
        bad = BadLines("", True)
        for _, record in _records(source, bad)[:_JUDGED]:
            with suppress(BadLineError):
                return bool(_question(record))
    return False


def _records(source: PathLike, bad: BadLines) -> list[tuple[int, Any]]:
    path, _ = split_hints(source)
    if not is_json(str(path), data := read_bytes(path)):
        return list(choice_tables.records(source))
    value, bad.unit = read_json(str(path), data), "question"
    return list(enumerate(value if isinstance(value, list) else [value], 1))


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


def _question(record: Any) -> Choice:
    if not isinstance(record, Mapping) or not {"stem", "choice", "answer"} <= record.keys():
        raise BadLineError("expected the keys stem, choice and answer")
    choice, answer = record["choice"], record["answer"]
    options = tuple(map(_pair, choice)) if memory.is_list(choice) else ()
    if len(options) < 2:
        raise BadLineError("choice must list two pairs or more")
    # pandas writes a whole number as 1.0, and other programs as text.
    place = re.fullmatch(r"([0-9]{1,9})(\.0)?", str(answer))
    if not place or int(place[1]) >= len(options):
        raise BadLineError(f"the answer {answer!r} is none of the {len(options)} choices, from 0")
    return Choice(_pair(record["stem"]), options, int(place[1]))


def _pair(given: Any) -> tuple[str, str]:
    match list(given) if memory.is_list(given) else given:
        case [str(first), str(second)] if first and second:
            return str(first), str(second)
    raise BadLineError(f"expected a pair of words, but found {repr(given)[:60]}")
