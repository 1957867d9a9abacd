"""What `fill` returns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from wordturn.report.base import Report
from wordturn.report.guesses import guesses_table
from wordturn.report.table import Layout
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import counted, quoted
from wordturn.tasks.fill.sheet import Guess, Sheet

_SHOWN_ROWS = 20
_SHOWN_DOUBTS = 5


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
    """Its own target's place on their shortlist, if it has one."""
    confidence: float
    """The chance that they give to its own target."""
    doubtful: bool
    """Whether it looks like a slip, and not merely like an exception."""


class Filled(Report[FillRow]):
    """A row for each word: `source`, `target`, `confidence`, `runner_up` and `note`.

    `fill` returns one. `target` is the best guess, however low its confidence. It is None only
    where nothing can answer, and a note then says why.
    """

    _row_keys = tuple(FillRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        rows: Sequence[FillRow],
        *,
        sheet: Sheet,
        facts: Sequence[tuple[str, str]],
        checked: Sequence[ExampleRow],
        min_confidence: float,
    ) -> None:
        self._sheet = sheet
        self._guesses = [_guess(row, min_confidence) for row in rows]
        sure = [guess.confidence or 0.0 for guess in self._guesses if guess.is_sure]
        by_fit = sorted(checked, key=lambda row: (not row["doubtful"], row["confidence"]))
        doubtful = [row for row in by_fit if row["doubtful"]]
        layout = Layout(
            facts,
            notes=[*sheet.notes, *_notes_on_examples(checked, doubtful)],
            answer=[_outcome(self._guesses, sure, min_confidence)],
        )
        super().__init__(
            signature,
            inputs,
            rows,
            layout,
            filled=len(sure),
            expected_right=sum(sure),
            least_fitting=by_fit[0] if by_fit else None,
            examples=checked,
        )

    def to_pandas(self) -> Any:
        """`rows` as a data frame. Words from a data frame keep their labels, to be joined back."""
        return self._sheet.labelled(super().to_pandas())

    def to_sheet(self) -> Any:
        """A copy of the data frame that was filled in, with `suggestion` and `confidence` added.

        Correct it and pass it to `fill` again: only your own answers count as examples.
        """
        return self._sheet.filled_frame(self._guesses)

    def save_table(self, path: PathLike) -> None:
        """Write the table again: filled in, with the columns `suggestion` and `confidence`."""
        check_destination(path, self._inputs)
        self._sheet.save(self._guesses, path)

    def _layout(self, most: int | None = None) -> Layout:
        shown = [
            {**row, "note": _note(row, guess)}
            for row, guess in zip(self.rows[:most], self._guesses, strict=False)
        ]
        note = "Confidence is the chance that the answer is right."
        tables = [guesses_table("Answers", shown, len(self.rows), note)] if shown else []
        return replace(super()._layout(), tables=tables)

    def _brief(self) -> Layout:
        return self._layout(_SHOWN_ROWS)


def _guess(row: FillRow, min_confidence: float) -> Guess:
    """A sheet shows two decimals, so those decide: 0.50 is never below 0.5."""
    confidence = row["confidence"]
    is_sure = confidence is not None and round(confidence, 2) >= min_confidence
    return Guess(row["target"], confidence, is_sure)


def _note(row: FillRow, guess: Guess) -> str:
    if guess.word and not guess.is_sure:
        return "; ".join(filter(None, ["only suggested", row["note"]]))
    return row["note"]


def _outcome(guesses: Sequence[Guess], sure: Sequence[float], min_confidence: float) -> str:
    outcome = f"Filled {len(sure):,} of {counted(len(guesses), 'word')}"
    outcome += f"; about {round(sum(sure)):,} should be right." if sure else "."
    if suggested := sum(guess.word is not None for guess in guesses) - len(sure):
        verb = "has" if suggested == 1 else "have"
        outcome += f" Another {suggested:,} {verb} only a suggestion, below {min_confidence:g}."
    return outcome


def _notes_on_examples(
    checked: Sequence[ExampleRow], doubtful: Sequence[ExampleRow]
) -> Iterator[str]:
    if not checked:
        yield "One example cannot be checked against others. Five give much better answers."
        return
    found = sum(row["rank"] == 1 for row in checked)
    yield f"Each example was also answered from the others: {found:,} of {len(checked):,} rightly."
    for row in doubtful[:_SHOWN_DOUBTS]:
        instead = quoted(row["prediction"] or "")
        yield f"Check the example {row['source']} : {row['target']}. The others say {instead}."
    if len(doubtful) > _SHOWN_DOUBTS:
        more = counted(len(doubtful) - _SHOWN_DOUBTS, "more example")
        yield f"The JSON's `examples` mark {more} as doubtful."
