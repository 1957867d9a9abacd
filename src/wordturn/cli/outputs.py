"""Where a command's result goes."""

import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typer import BadParameter

from wordturn.cli.console import tell
from wordturn.errors import ArgumentError
from wordturn.report import base, terminal
from wordturn.report.analogy.results import Results
from wordturn.report.base import Report
from wordturn.support.files import check_destination


@dataclass(frozen=True)
class Outputs:
    json: str | None = None
    save: Sequence[Path] | None = None
    html: Path | None = None
    questions: Sequence[Path] | None = None
    other: Path | None = None
    """A file that the command writes itself."""
    details: bool = False
    errors_only: bool = False

    def check(self, inputs: Iterable[str | Path | None]) -> "Outputs":
        """Fail now, rather than after the work, if any file could not be written."""
        if self.errors_only and not self.questions:
            raise BadParameter("it needs --questions FILE.", param_hint="--errors-only")
        tables = [*(self.save or []), *(self.questions or [])]
        for path in tables:
            base.suffix_of(path)
        paths = [*tables, *filter(None, [self.html, self.other])]
        paths += [] if self.json in (None, "-") else [Path(self.json or "")]
        named = [part for given in inputs if given for part in (given, *str(given).split("::"))]
        places = [os.path.realpath(path) for path in paths]
        for path, place in zip(paths, places, strict=True):
            check_destination(path, named)
            if places.count(place) > 1:
                raise ArgumentError(f"{path} is named for two outputs. Give each its own file.")
        return self

    def deliver(
        self, report: Report[Any], page: Results | None = None, saved: Report[Any] | None = None
    ) -> None:
        """`page` stands in for the report in --html, and `saved` in --save."""
        self.check(base.inputs_of(report))
        # Files first: a closed pipe must not cost them.
        for path in self.save or []:
            base.write(saved or report, path, base.suffix_of(path))
        if self.json not in (None, "-"):
            base.write(report, self.json or "", ".json")
        if isinstance(report, Results):
            for path in self.questions or []:
                (report.errors if self.errors_only else report.questions).save(path)
            if self.html:
                base.write_lines(report, self.html, [(page or report).to_html()])
        if self.json == "-":
            print(report.to_json(), end="")
        else:
            width = max(shutil.get_terminal_size().columns, terminal.WIDTH)
            print(base.as_text(report, width, details=self.details))
        if written := [
            *(self.save or []),
            *(self.questions or []),
            *filter(None, [self.html, self.other]),
        ]:
            tell(f"Wrote {', '.join(map(str, written))}")
