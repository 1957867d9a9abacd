"""Counting the lines that cannot be read, to refuse the file or to go on without them."""

from dataclasses import dataclass, field

from wordturn.dialect import option
from wordturn.errors import FileError, warn
from wordturn.support.wording import counted


class BadLineError(Exception):
    """What is wrong with one line. The reader adds the file and the line's number."""


@dataclass
class BadLines:
    name: str
    skip: bool | None
    """None if no line can be skipped, because the lines must match those of another file."""
    unit: str = "line"
    count: int = 0
    last: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, number: int, cause: object) -> None:
        self.count += 1
        self.last = number
        if self.count <= 3:
            self.first.append(f"{self.unit} {number:,}: {cause}")

    def report(self, advice: str = "") -> str:
        """The warning to give about skipped lines. Unless they are skipped, raise the error."""
        found = f"{counted(self.count, f'bad {self.unit}')} ({'; '.join(self.first)})"
        if self.skip:
            return f"{self.name}: skipped {found}."
        alternative = "" if self.skip is None else f", or go on with {option('skip_bad_lines')}"
        raise FileError(f"{self.name} has {found}. {advice}Mend the file{alternative}.")

    def finish(self) -> int:
        if self.count:
            warn(self.report())
        return self.count
