"""The paper's tables: its published figures, and their layout beside ours.

The figures are from Pitis (2016), on Google News vectors. They are shown, never tuned to. Tables 1
and 2 are absent from the copy of the paper that they were taken from.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict

from wordturn.report.table import Column, Layout, Table, label, percent, share, signed

SHAPE = (3_000_000, 300)
COVERED = {"google": 19_544, "msr": 7_022}

TABLE_3_COLUMNS = [
    (m, measure) for m in ("rotation", "midpoint") for measure in ("mean_gain", "win_rate")
]
TABLE_3 = {
    "capital-common-countries": (0.023, 0.617, 0.022, 0.838),
    "capital-world": (0.035, 0.780, 0.022, 0.852),
    "city-in-state": (0.022, 0.672, -0.003, 0.506),
    "currency": (-0.000, 0.502, -0.002, 0.476),
    "family": (0.028, 0.802, 0.011, 0.725),
    "gram1-adjective-to-adverb": (0.067, 0.850, 0.019, 0.761),
    "gram2-opposite": (0.050, 0.756, 0.005, 0.606),
    "gram3-comparative": (-0.007, 0.400, 0.006, 0.625),
    "gram4-superlative": (-0.004, 0.457, 0.006, 0.591),
    "gram5-present-participle": (0.067, 0.924, 0.047, 0.986),
    "gram6-nationality-adjective": (0.007, 0.518, 0.017, 0.887),
    "gram7-past-tense": (0.063, 0.872, 0.044, 0.941),
    "gram8-plural": (0.080, 0.954, 0.049, 0.968),
    "gram9-plural-verbs": (0.051, 0.759, 0.039, 0.901),
}

TABLE_4_COLUMNS = [
    (m, f"accuracy_at_{k}") for k in (1, 10) for m in ("offset", "rotation", "midpoint")
]
TABLE_4 = {
    "google": (0.541, 0.410, 0.525, 0.607, 0.612, 0.626),
    "msr": (0.391, 0.303, 0.404, 0.425, 0.487, 0.479),
    "capital-common-countries": (0.615, 0.498, 0.609, 0.670, 0.621, 0.688),
    "capital-world": (0.624, 0.434, 0.615, 0.685, 0.680, 0.713),
    "city-in-state": (0.411, 0.271, 0.358, 0.463, 0.463, 0.435),
    "currency": (0.268, 0.045, 0.216, 0.380, 0.173, 0.339),
    "family": (0.751, 0.626, 0.729, 0.860, 0.846, 0.854),
    "gram1-adjective-to-adverb": (0.180, 0.133, 0.176, 0.272, 0.385, 0.278),
    "gram2-opposite": (0.312, 0.201, 0.268, 0.372, 0.312, 0.337),
    "gram3-comparative": (0.562, 0.388, 0.577, 0.567, 0.635, 0.601),
    "gram4-superlative": (0.363, 0.150, 0.314, 0.382, 0.351, 0.426),
    "gram5-present-participle": (0.624, 0.626, 0.642, 0.754, 0.838, 0.821),
    "gram6-nationality-adjective": (0.861, 0.829, 0.862, 0.923, 0.925, 0.929),
    "gram7-past-tense": (0.490, 0.379, 0.476, 0.606, 0.659, 0.654),
    "gram8-plural": (0.745, 0.780, 0.794, 0.770, 0.855, 0.839),
    "gram9-plural-verbs": (0.497, 0.200, 0.418, 0.595, 0.503, 0.615),
}

SEMEVAL = {
    "offset": 0.407,
    "rotation": 0.377,
    "midpoint": 0.411,
    "direction": 0.448,
    "plane-angle": 0.435,
}


class PaperRow(TypedDict):
    table: str
    dataset: str
    category: str | None
    method: str
    questions: int
    covered: int
    composed: int
    measure: str
    value: float | None
    paper: float | None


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


def layout(vectors: str, rows: Sequence[PaperRow], differences: Sequence[str]) -> Layout:
    facts = [
        ("Paper", "Pitis (2016), An Alternate Arithmetic for Word Vector Analogies"),
        ("Vectors", vectors),
    ]
    facts += [("Note", difference) for difference in differences]
    return Layout(facts, list(_reproduced(rows)))


def _reproduced(rows: Sequence[PaperRow]) -> Iterator[Table]:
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


def _side_by_side(title: str, rows: Sequence[PaperRow], note: str) -> Table:
    lines: dict[str, list[str]] = {}
    columns: dict[tuple[str, str], list[Column]] = {}
    for row in rows:
        heading, show = _MEASURES[row["measure"]]
        shown = [(heading, row["value"])]
        if row["paper"] is not None:
            shown.append(("paper", row["paper"]))
        columns[row["method"], heading] = [Column(name, row["method"]) for name, _ in shown]
        name = row["category"] or row["dataset"]
        lines.setdefault(name, [name, share(row)]).extend(show(value) for _, value in shown)
    across = [column for pair in columns.values() for column in pair]
    return Table(title, [label(""), Column("covered"), *across], list(lines.values()), note, keys=2)
