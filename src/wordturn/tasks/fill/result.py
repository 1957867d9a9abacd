"""What `fill` returns."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict

from wordturn.dialect import for_caller
from wordturn.errors import ArgumentError
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, label
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import counted, quoted
from wordturn.tasks.fill import writing
from wordturn.tasks.fill.forms import Form

_SHOWN = 20


class FillRow(TypedDict):
    source: str
    target: str | None
    confidence: float | None
    runner_up: str | None
    note: str


class ExampleRow(TypedDict):
    """An example, as the other examples answer it."""

    source: str
    target: str
    prediction: str | None
    rank: int | None
    confidence: float | None
    """The chance that they give to its own target."""


class Filled(Report[FillRow]):
    """A row for each word: `source`, `target`, `confidence`, `runner_up` and `note`.

    `fill` returns one. A word that was left blank has None for its target, and a note says why.
    """

    _row_keys = tuple(FillRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        rows: Sequence[FillRow],
        form: Form,
        facts: Sequence[tuple[str, str]],
        checked: Sequence[ExampleRow],
    ) -> None:
        """`checked` has the example that fits least first."""
        chances = [row["confidence"] or 0.0 for row in rows if row["target"] is not None]
        summary = f"{len(chances):,} of {counted(len(rows), 'word')}"
        summary += f"; about {round(sum(chances)):,} should be right" if chances else ""
        super().__init__(
            signature,
            inputs,
            rows,
            Layout([*facts, ("Filled", summary)], [], list(_doubts(checked))),
            filled=len(chances),
            expected_right=sum(chances),
            least_fitting=checked[0] if checked else None,
            examples=checked,
        )
        self._form = form

    def to_pandas(self) -> Any:
        """`rows` as a data frame. Words from a data frame keep their labels, to be joined back."""
        frame = super().to_pandas()
        if self._form.places and not self._form.sheet:
            frame.index = self._form.places
        return frame

    def save_table(self, path: PathLike) -> None:
        """Write the table that was filled, in its own dialect, with only those cells changed."""
        if (sheet := self._form.sheet) is None:
            raise ArgumentError("These words came from no table's file. Write the rows with save.")
        check_destination(path, self._inputs)
        targets = zip(self._form.places or [], (row["target"] for row in self.rows), strict=True)
        writing.write(sheet, {line: target for line, target in targets if target}, path)

    def _layout(self, most: int | None = None) -> Layout:
        lines = [
            [
                *(row["source"], row["target"] or ""),
                "" if row["confidence"] is None else f"{row['confidence']:.2f}",
                *(row["runner_up"] or "", row["note"]),
            ]
            for row in self.rows[:most]
        ]
        columns = [*map(label, ["source", "target"]), Column("confidence")]
        columns += map(label, ["runner-up", "note"])
        note = "Confidence is the chance that the answer is right."
        if len(lines) < len(self.rows):
            saving = for_caller(command="--save FILE", python="save(path)")
            note += f" These are the first {len(lines)}; {saving} writes them all."
        facts, notes = self._parts[1].facts, self._parts[1].notes
        return Layout(facts, [Table("Answers", columns, lines, note)] * bool(lines), notes)

    def _brief(self) -> Layout:
        return self._layout(_SHOWN)


def _doubts(checked: Sequence[ExampleRow]) -> Iterator[str]:
    if not checked:
        yield "One example cannot be checked against others. Five give much better answers."
        return
    least, found = checked[0], sum(row["rank"] == 1 for row in checked)
    pair = f"{least['source']} : {least['target']}"
    yield f"Each example was also answered from the others: {found:,} of {len(checked):,} rightly."
    if least["rank"] == 1:
        yield f"The example that fits the others least is {pair}, though they do find it."
    else:
        instead = f"They say {quoted(least['prediction'])}. " if least["prediction"] else ""
        yield f"The example that fits the others least is {pair}. {instead}Check it for a typo."
