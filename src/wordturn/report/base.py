"""What every task returns: rows for programs, and tables for people."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from wordturn.errors import ArgumentError, KeepsWarnings
from wordturn.report import latex, markup, metrics, records, terminal
from wordturn.report.table import Layout, Row
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import import_extra

SUFFIXES = (".json", ".jsonl", ".csv", ".md", ".tex", ".txt")


RowType = TypeVar("RowType", bound=Row)


class Report(KeepsWarnings, Generic[RowType]):
    """The result of a task. Print it, show it in a notebook, read its `rows`, or `save` it.

    It holds only data, so it pickles and returns from a process pool.

    Examples
    --------
    >>> import wordturn as wt
    >>> wt.info({"up": [0, 1], "right": [1, 0]}).rows[0]["words"]
    2
    """

    _row_keys: Sequence[str] = ()
    """A result that can be empty sets this, so that its table still has a header."""

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        rows: Sequence[RowType] = (),
        layout: Layout = Layout(()),  # noqa: B008
        **extra: Any,
    ) -> None:
        """`inputs` are files that saving must not overwrite; `extra` are further JSON keys."""
        self._signature = signature
        self._inputs = inputs
        self._parts = rows, layout, extra

    # A result whose parts are costly overrides these three, to derive them when asked.

    def _rows(self) -> Iterable[RowType]:
        return self._parts[0]

    def _layout(self) -> Layout:
        return self._parts[1]

    def _extra(self) -> Mapping[str, Any]:
        return self._parts[2]

    def _scored_rows(self) -> Sequence[Row]:
        """What `metrics` reads. A result with scores besides its `rows` overrides this."""
        return self.rows

    def _brief(self) -> Layout:
        """What is printed unless details are asked for. A long result overrides this."""
        return self._layout()

    @property
    def signature(self) -> str:
        """The version, vectors, data and rules that gave this result."""
        return self._signature

    @property
    def warnings(self) -> list[str]:
        """The warnings given while this result, its vectors or its datasets were made."""
        return list(self._warnings)

    @cached_property
    def rows(self) -> list[RowType]:
        """The figures, as in the JSON. Rates are fractions; what does not apply is None."""
        return list(self._rows())

    def metrics(self, *, categories: bool = False) -> dict[str, float]:
        """The scores as a flat dict, to log with TensorBoard, MLflow or Weights & Biases.

        Parameters
        ----------
        categories : bool
            Add each category's scores to those of whole datasets and their groups.

        Returns
        -------
        dict
            Keys such as `google/offset/accuracy` and `simlex999/spearman`, after the name of the
            vectors if there are several. A score that is undefined has no key.

        Examples
        --------
        >>> import wordturn as wt
        >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
        >>> questions = {"family": [("man", "woman", "king", "queen")]}
        >>> wt.evaluate(toy, questions).metrics()["questions/offset/accuracy"]
        1.0
        """
        return metrics.flattened(self._scored_rows(), categories)

    def to_json(self) -> str:
        return records.json_document(self.signature, self.warnings, self.rows, self._extra())

    def to_pandas(self) -> Any:
        """`rows` as a data frame, with the signature and the warnings in its `attrs`."""
        frame = import_extra("pandas", "pandas", "A data frame").DataFrame(
            self.rows, columns=None if self.rows else self._row_keys
        )
        frame.attrs.update(signature=self.signature, warnings=self.warnings)
        return frame

    def to_text(self) -> str:
        """Every table as plain text. Printing a long result shows only its summary."""
        return as_text(self, details=True)

    def to_markdown(self) -> str:
        layout = self._layout()
        text = markup.markdown_text
        facts = "\n".join(f"- **{name}:** {text(value)}" for name, value in layout.facts)
        tables = map(markup.markdown, layout.tables)
        notes = [*layout.notes, *_warning_notes(self), f"Signature: {self.signature}"]
        parts = [*map(text, layout.answer), facts, *tables, *map(text, notes)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_latex(self) -> str:
        """Tables to `\\input` into a document that uses booktabs, adjustbox and longtable."""
        return latex.tables(self._layout(), _warning_notes(self), self.signature)

    def save(self, path: PathLike) -> None:
        """Write `.json`, `.jsonl`, `.csv`, `.md`, `.tex`, `.txt` or, of a page, `.html`."""
        write(self, path, suffix_of(path, page=hasattr(self, "to_html")))

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return markup.render(
            "notebook.html", layout=self._brief(), warnings=self.warnings, signature=self.signature
        )


def as_text(
    report: Report[Any],
    width: int = terminal.WIDTH,
    *,
    details: bool = False,
    warnings: bool = True,
) -> str:
    layout = report._layout() if details else report._brief()
    if warnings:
        layout = replace(layout, notes=[*layout.notes, *_warning_notes(report)])
    return terminal.page(layout, report.signature, width)


def _warning_notes(report: Report[Any]) -> list[str]:
    return [f"Warning: {message}" for message in report.warnings]


def suffix_of(path: PathLike, page: bool = False) -> str:
    suffix = Path(path).suffix.lower()
    known = [*SUFFIXES, ".html"] if page else SUFFIXES
    if suffix not in known:
        raise ArgumentError(f"Cannot tell how to write {path}. End the name in {', '.join(known)}.")
    return suffix


def inputs_of(report: Report[Any]) -> Sequence[Path]:
    return report._inputs


def write(report: Report[Any], path: PathLike, suffix: str) -> None:
    signature, warnings = report.signature, report.warnings
    writers: dict[str, Callable[[], Iterable[str]]] = {
        ".json": lambda: [report.to_json()],
        ".jsonl": lambda: records.json_lines(signature, warnings, report._rows()),
        ".csv": lambda: records.csv_lines(signature, warnings, report._rows(), report._row_keys),
        ".md": lambda: [report.to_markdown()],
        ".tex": lambda: [report.to_latex()],
        ".txt": lambda: [f"{report.to_text()}\n"],
        ".html": lambda: [cast(Any, report).to_html()],
    }
    lines = writers[suffix]()
    check_destination(path, inputs_of(report))
    with atomic_write(path) as file:
        file.writelines(line.encode("utf-8", "backslashreplace") for line in lines)
