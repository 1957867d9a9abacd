"""The tables for `semeval` and `reproduce`."""

from collections.abc import Callable, Iterator, Sequence

from wordturn.datasets.catalogue import CREDITS
from wordturn.evaluation.reproduction import Reproduction
from wordturn.evaluation.summary import Row
from wordturn.report.base import Layout
from wordturn.report.table import Column, Table, decimal, label, percent, share, signed
from wordturn.support.wording import some

_MEASURES: dict[str, tuple[str, Callable[[float | None], str]]] = {
    "mean_gain": ("gain", signed),
    "win_rate": ("wins", percent),
    "accuracy_at_1": ("top-1", percent),
    "accuracy_at_10": ("top-10", percent),
    "maxdiff": ("MaxDiff", percent),
}
_TITLES = {
    "1": "Table 1: closeness against offset",
    "2": "Table 2: closeness of midpoint against rotation",
    "3": "Table 3: closeness against offset, by category",
    "4": "Table 4: accuracy",
    "semeval": "SemEval-2012 Task 2",
}
_NOTES = {
    "1": "No published figures are at hand for Tables 1 and 2. The paper's text claims wins "
    "above 75%.",
    "4": "Top-1 bars b and c; top-10 bars nothing. The paper's 54.1% for offset is in doubt: "
    "gensim's rules are reported to give 74.0% on the same vectors.",
}


def semeval_layout(
    vectors: str, split: str, rows: Sequence[Row], mistyped: Sequence[str]
) -> Layout:
    means = [row for row in rows if row["category"] is None]
    by_code: dict[str, list[Row]] = {}
    for row in rows[len(means) :]:
        by_code.setdefault(row["category"], []).append(row)
    overall = Table(
        "SemEval-2012 Task 2: means over the categories",
        [label("method"), Column("pairs rated"), Column("MaxDiff"), Column("Spearman's ρ")],
        [
            [r["method"], share(r, whole="pairs"), percent(r["maxdiff"]), decimal(r["spearman"])]
            for r in means
        ],
        "A pair that cannot be rated gets its category's mean. The task's baselines on the test "
        "split: PMI 33.9% and 0.112; random 31.2% and 0.018.",
    )
    lines = []
    for code, own in by_code.items():
        # A category with nothing rated has only the score of a tie, which is not the vectors'.
        cells = [(r["maxdiff"], r["spearman"]) if r["covered"] else (None, None) for r in own]
        lines.append(
            [
                code,
                share(own[0], whole="pairs"),
                *(c for m, s in cells for c in (percent(m), decimal(s))),
            ]
        )
    columns = [Column(title, row["method"]) for row in means for title in ("MaxDiff", "ρ")]
    by_category = Table("By category", [label("code"), Column("rated"), *columns], lines, keys=2)
    data = f"{len(by_code)} categories (split: {split}). By {CREDITS['semeval']}"
    notes = (
        [f"Paradigms that the data mistypes are not used: {some(mistyped)}."] if mistyped else []
    )
    return Layout([("Vectors", vectors), ("Data", data)], [by_category, overall], notes)


def reproduction_layout(vectors: str, reproduction: Reproduction) -> Layout:
    facts = [
        ("Paper", "Pitis (2016), An Alternate Arithmetic for Word Vector Analogies"),
        ("Vectors", vectors),
    ]
    facts += [("Note", difference) for difference in reproduction.differences]
    return Layout(facts, list(_reproduced(reproduction.rows)))


def _reproduced(rows: Sequence[Row]) -> Iterator[Table]:
    for key, title in _TITLES.items():
        own = [row for row in rows if row["table"] == key]
        if key == "4" and own:
            for k in (1, 10):
                part = [row for row in own if row["measure"] == f"accuracy_at_{k}"]
                yield _side_by_side(f"{title}, top-{k}", part, _NOTES[key] if k == 10 else "")
        elif key == "semeval" and own:
            lines = [[r["method"], share(r), percent(r["value"]), percent(r["paper"])] for r in own]
            yield Table(
                title, [label("method"), *map(Column, ["pairs rated", "MaxDiff", "paper"])], lines
            )
        elif own:
            yield _side_by_side(title, own, _NOTES.get(key, ""))


def _side_by_side(title: str, rows: Sequence[Row], note: str) -> Table:
    lines: dict[str, list[str]] = {}
    columns: dict[tuple[str, str], list[Column]] = {}
    for row in rows:
        heading, show = _MEASURES[row["measure"]]
        shown = [(heading, row["value"])] + (
            [] if row["paper"] is None else [("paper", row["paper"])]
        )
        columns[row["method"], heading] = [Column(name, row["method"]) for name, _ in shown]
        name = row["category"] or row["dataset"]
        lines.setdefault(name, [name, share(row)]).extend(show(value) for _, value in shown)
    across = [column for pair in columns.values() for column in pair]
    return Table(title, [label(""), Column("covered"), *across], list(lines.values()), note, keys=2)
