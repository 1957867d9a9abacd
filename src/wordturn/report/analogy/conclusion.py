"""What one dataset's figures show, in plain words."""

from collections.abc import Iterator, Sequence

from wordturn.report.table import Row
from wordturn.scoring.analogy.mistakes import KINDS
from wordturn.scoring.analogy.plan import Plan
from wordturn.support.wording import counted, subject

_SIGNIFICANT = 0.05
_ERRORS = {
    "variant": "an input or a respelling of one",
    "neighbour": "a plain neighbour of c",
    "other_answer": "the answer to another question",
}


def conclusion(whole: Sequence[Row], plan: Plan) -> str:
    """`whole` has each method's row for the whole dataset."""
    learned = {method.name for method in plan.methods if method.is_learned}
    # A learned method is asked other questions, so it is ranked only among its like.
    alike = [row for row in whole if row["method"] not in learned] or whole
    best = max(alike, key=lambda row: row["accuracy_at_1"])
    sentences = [
        _best(best, alike, plan),
        *_against_baseline(alike, plan.baseline.name),
        *_without_example(alike, plan),
        *_caveats(best, plan),
    ]
    return " ".join(sentences)


def _best(best: Row, rows: Sequence[Row], plan: Plan) -> str:
    top = best["accuracy_at_1"]
    skipped = best["covered"] < best["questions"] and not plan.protocol.unknown_wrong
    asked = counted(best["covered"], "covered question") if skipped else "questions"
    share = f"{top:.1%} of the {asked}"
    if len(rows) == 1:
        return f"{best['method']} finds the right word for {share}."
    if top == 0:
        return "No method finds the right word for any question."
    tied = [row["method"] for row in rows if row["accuracy_at_1"] == top]
    return f"{subject(tied, 'is', 'are')} right most often, on {share}."


def _against_baseline(rows: Sequence[Row], baseline: str) -> Iterator[str]:
    others = [r for r in rows if r["method"] != baseline and r["accuracy_gain"] is not None]
    tested = [row for row in others if row["accuracy_gain_p"] is not None]
    clear = [row for row in tested if row["accuracy_gain_p"] < _SIGNIFICANT]
    ahead = [row["method"] for row in clear if row["accuracy_gain"] > 0]
    behind = [row for row in clear if row["accuracy_gain"] < 0]
    if ahead:
        yield f"{subject(ahead, 'beats', 'beat')} {baseline} by more than chance."
    if behind:
        everyone = len(behind) == len(rows) - 1 > 3
        names = ["Every other method"] if everyone else [row["method"] for row in behind]
        yield f"{subject(names, 'trails', 'trail')} {baseline} by more than chance."
        if nearer := [row["method"] for row in behind if (row["mean_gain_low"] or 0) > 0]:
            yield f"Yet {subject(nearer, 'lands', 'land')} nearer to the right word on average."
    if unclear := [row["method"] for row in tested if row not in clear]:
        yield f"{subject(unclear, 'differs', 'differ')} from {baseline} by no more than chance."
    if others and not tested:
        yield "There are too few word pairs to tell a difference from chance."


def _without_example(rows: Sequence[Row], plan: Plan) -> Iterator[str]:
    controls = {method.name for method in plan.methods if method.kind == "only-c"}
    for row in rows if len(rows) > 1 else []:
        if row["method"] in controls:
            yield f"Taking c's nearest word, and ignoring a and b, gets {row['accuracy_at_1']:.1%}."


def _caveats(row: Row, plan: Plan) -> Iterator[str]:
    method, covered = row["method"], row["covered"]
    if row["unanswerable"]:
        yield (
            f"{row['unanswerable']:,} of the {covered:,} questions cannot be won, because their "
            "answer is a barred input."
        )
    errors = {kind: row[f"errors_{kind}"] for kind in KINDS}
    commonest = max(errors, key=errors.__getitem__)
    if commonest in _ERRORS and errors[commonest]:
        share = errors[commonest] / sum(errors.values())
        yield f"In {share:.0%} of its errors, {method} gives {_ERRORS[commonest]}."
    if (row["input_win_rate"] or 0) >= 0.5:
        allowed = (plan.protocol.bar_top1 or plan.protocol.bar) == "none"
        verb = "is" if allowed else "would be"
        yield (
            f"With no input barred, a, b or c {verb} {method}'s answer to "
            f"{row['input_win_rate']:.1%} of the questions."
        )
