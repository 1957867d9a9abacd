"""What every command returns: rows for programs, and tables for people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from wordturn.errors import ArgumentError
from wordturn.report import markup, records, terminal
from wordturn.report.table import Table
from wordturn.report.templating import render
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import import_extra

SUFFIXES = (".json", ".jsonl", ".csv", ".md", ".tex", ".txt")


@dataclass(frozen=True)
class Layout:
    """A result as people read it."""

    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Content:
    """Where a report's parts come from. Each is worked out only when it is asked for."""

    signature: str
    rows: Callable[[], Iterable[dict[str, Any]]]
    layout: Callable[[], Layout]
    extra: Callable[[], dict[str, Any]] = dict
    inputs: Sequence[Path] = field(default_factory=tuple)


class Report:
    """A result. Print it, show it in a notebook, read its `rows`, or `save` it."""

    def __init__(self, content: Content) -> None:
        self._content = content

    @property
    def signature(self) -> str:
        """The version, vectors, data and rules that gave this result."""
        return self._content.signature

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The figures, as in the JSON. Rates are fractions; what does not apply is None."""
        return list(self._content.rows())

    def to_json(self) -> str:
        return records.json_document(self.signature, self.rows, self._content.extra())

    def to_pandas(self) -> Any:
        """`rows` as a data frame, with the signature in its `attrs`."""
        frame = import_extra("pandas", "pandas", "A data frame").DataFrame(self.rows)
        frame.attrs["signature"] = self.signature
        return frame

    def to_markdown(self) -> str:
        layout, text = self._content.layout(), markup.markdown_text
        facts = "\n".join(f"- **{name}:** {text(value)}" for name, value in layout.facts)
        tables = map(markup.markdown, layout.tables)
        parts = [facts, *tables, *map(text, layout.notes), f"Signature: {text(self.signature)}"]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_latex(self) -> str:
        """Table floats to `\\input` into a document that uses the booktabs package."""
        layout = self._content.layout()
        comments = [*map(": ".join, layout.facts), *layout.notes, self.signature]
        preface = "\n".join(f"% {markup.latex_text(comment)}" for comment in comments)
        tables = map(markup.latex, layout.tables)
        return "\n\n".join([f"% Needs \\usepackage{{booktabs}}\n{preface}", *tables]) + "\n"

    def save(self, path: PathLike) -> None:
        """Write `.json`, `.jsonl`, `.csv`, `.md`, `.tex` or `.txt`, as the name ends."""
        write(self, path, suffix_of(path))

    def __str__(self) -> str:
        return as_text(self, terminal.WIDTH)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return render("notebook.html", layout=self._content.layout(), signature=self.signature)


def as_text(report: Report, width: int) -> str:
    layout = report._content.layout()
    parts = [terminal.facts(layout.facts, width)] if layout.facts else []
    parts += [text for table in layout.tables for text in terminal.tables(table, width)]
    parts += [terminal.paragraph(note, width) for note in layout.notes]
    return "\n\n".join([*parts, terminal.signature(report.signature, width)])


def suffix_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ArgumentError(
            f"Cannot tell how to write {path}. End the name in {', '.join(SUFFIXES)}."
        )
    return suffix


def inputs_of(report: Report) -> Sequence[Path]:
    return report._content.inputs


def write(report: Report, path: PathLike, suffix: str) -> None:
    signature, rows = report.signature, report._content.rows
    writers: dict[str, Callable[[], Iterable[str]]] = {
        ".json": lambda: [report.to_json()],
        ".jsonl": lambda: records.json_lines(signature, rows()),
        ".csv": lambda: records.csv_lines(signature, rows()),
        ".md": lambda: [report.to_markdown()],
        ".tex": lambda: [report.to_latex()],
        ".txt": lambda: [f"{report}\n"],
    }
    write_lines(report, path, writers[suffix]())


def write_lines(report: Report, path: PathLike, lines: Iterable[str]) -> None:
    check_destination(path, inputs_of(report))
    with atomic_write(path) as file:
        file.writelines(line.encode("utf-8", "backslashreplace") for line in lines)
