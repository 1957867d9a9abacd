"""Where a command's result goes, and the flags that say so."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from wordturn.cli.console import tell
from wordturn.errors import ArgumentError
from wordturn.report import base, figures, terminal
from wordturn.report.base import Report
from wordturn.support.files import PathLike, check_destination

_PIPE = "-"


@dataclass(frozen=True)
class Outputs:
    """For every command that has a result."""

    json: Annotated[
        str | None, Option("--json", metavar="FILE", help="Write JSON; - for standard output.")
    ] = None
    save: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Write the result as .csv, .jsonl, .md, .tex, .txt or, where there is a page, "
            ".html. Repeatable.",
        ),
    ] = None

    def check(
        self, inputs: Iterable[PathLike | None], options: Mapping[str, Any], own: Path | None = None
    ) -> None:
        """Fail now, not after the work, if a file could not be written. `own` is one more file."""
        for saved in self.save or []:
            base.suffix_of(saved, page=isinstance(self, PageOutputs))
        json_file = None if self.json == _PIPE else self.json
        paths = [path for path in (*self._files(), json_file, own) if path]
        inputs = [*inputs, options.get("candidates")]
        # A name such as `vectors.bin::centre` reads each file that is among its parts.
        named = [part for given in inputs if given for part in (given, *str(given).split("::"))]
        places = [os.path.realpath(path) for path in paths]
        for path, place in zip(paths, places, strict=True):
            if str(path) == _PIPE:
                raise ArgumentError("Only --json and --html write to standard output. Name a file.")
            check_destination(path, named)
            if places.count(place) > 1:
                raise ArgumentError(f"{path} is named for two outputs. Give each its own file.")

    def deliver(self, report: Report[Any], saved: Report[Any] | None = None) -> None:
        """`saved` stands in for the report in the files of --save, except for a page."""
        self.check(base.inputs_of(report), {})
        # Files first: a closed pipe must not cost them.
        self._write(report, saved or report)
        self._print(report)
        if written := self._files():
            tell(f"Wrote {', '.join(map(str, written))}")

    def _files(self) -> list[Path]:
        return self.save or []

    def _write(self, report: Any, saved: Report[Any]) -> None:
        for path in self.save or []:
            (report if path.suffix.lower() == ".html" else saved).save(path)
        if self.json and self.json != _PIPE:
            base.write(report, self.json, ".json")

    def _print(self, report: Any, details: bool = False) -> None:
        if self.json == _PIPE:
            print(report.to_json(), end="")
        else:
            print(
                base.as_text(report, terminal_width(), details=details, warnings=_output_is_apart())
            )


@dataclass(frozen=True)
class PageOutputs(Outputs):
    """For the commands that give `Results`."""

    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a self-contained HTML report; - for standard output."),
    ] = None
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the main chart, as .png, .svg or .pdf.")
    ] = None
    questions: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write every question's result, in --save's formats."),
    ] = None
    errors_only: Annotated[
        bool, Option("--errors-only", help="Keep only the wrong answers in --questions.")
    ] = False
    details: Annotated[bool, Option("--details", help="Print every table.")] = False

    def __post_init__(self) -> None:
        if self.errors_only and not self.questions:
            raise BadParameter("it needs --questions FILE.", param_hint="--errors-only")
        if self.json == str(self.html) == _PIPE:
            raise BadParameter("--json has standard output already.", param_hint="--html")
        for path in self.questions or []:
            base.suffix_of(path)
        if self.plot:
            figures.format_of(self.plot)

    @property
    def has_page(self) -> bool:
        return bool(self.html) or any(path.suffix.lower() == ".html" for path in self.save or [])

    @property
    def prints_text(self) -> bool:
        return _PIPE not in (self.json, str(self.html))

    def _files(self) -> list[Path]:
        page = None if str(self.html) == _PIPE else self.html
        return [*super()._files(), *(self.questions or []), *filter(None, [page, self.plot])]

    def _write(self, report: Any, saved: Report[Any]) -> None:
        super()._write(report, saved)
        for path in self.questions or []:
            (report.errors if self.errors_only else report.questions).save(path)
        if self.html and str(self.html) != _PIPE:
            base.write(report, self.html, ".html")
        if self.plot:
            report.plot(self.plot)

    def _print(self, report: Any, details: bool = False) -> None:
        if str(self.html) == _PIPE:
            print(report.to_html(), end="")
        else:
            super()._print(report, self.details)


def terminal_width() -> int:
    return max(shutil.get_terminal_size().columns, terminal.WIDTH)


def _output_is_apart() -> bool:
    """Whether the output goes elsewhere than the warnings did, and so needs its own copy."""
    try:
        return not os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:  # A program that calls `main` may have put objects of its own there.
        return False
