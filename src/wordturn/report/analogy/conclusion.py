"""What one dataset's figures show, in plain words."""

from collections.abc import Iterator, Sequence

from wordturn.methods.base import CONTROLS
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
    """`whole` has each method's row for the whole dataset.

    Controls take no part, so the words are the same whether or not any were run.
    """
    methods, controls = _contenders(whole, plan)
    best, baseline = _most_right(methods), plan.baseline.name
    tested = [] if any(row["method"] == baseline for row in controls) else methods
    sentences = [_best(best, methods, plan), *_against(baseline, tested), *_caveats(best, plan)]
    return " ".join(sentences)


def about_controls(whole: Sequence[Row], plan: Plan) -> str:
    """Whether the methods did better than the controls; empty if only one of the two was run."""
    methods, controls = _contenders(whole, plan)
    baseline = plan.baseline.name
    # A control that was asked for as the baseline is what the methods are tested against.
    tested = methods if any(row["method"] == baseline for row in controls) else []
    sentences = [winning_control(whole, plan) or "No control does as well as the best method."]
    sentences += _against(baseline, tested)
    sentences += [
        f"Taking c's nearest word, and ignoring a and b, gets {row['accuracy_at_1']:.1%}."
        for row in controls
        if row["method"] == "only-c"
    ]
    return " ".join(sentences) if controls else ""


def winning_control(whole: Sequence[Row], plan: Plan) -> str:
    """A sentence if a control is right at least as often as every method."""
    methods, controls = _contenders(whole, plan)
    if not controls:
        return ""
    best, control = _most_right(methods), _most_right(controls)
    if (lead := control["accuracy_at_1"] - best["accuracy_at_1"]) < 0:
        return ""
    return (
        f"A control {'wins' if lead else 'ties'}: {control['method']} gets "
        f"{control['accuracy_at_1']:.1%}, against {best['method']}'s {best['accuracy_at_1']:.1%}."
    )


def _contenders(whole: Sequence[Row], plan: Plan) -> tuple[list[Row], list[Row]]:
    """The rows of the methods, and of the controls that were asked the same questions."""
    records = {method.name: method for method in plan.methods}
    controls = [row for row in whole if records[row["method"]].kind in CONTROLS]
    # A learned method is asked other questions, so it is ranked only among its like.
    learned = [row for row in whole if records[row["method"]].is_learned]
    methods = [row for row in whole if row not in controls and row not in learned]
    return (methods, controls) if methods else (learned or controls, [])


def _most_right(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row["accuracy_at_1"])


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


def _against(baseline: str, rows: Sequence[Row]) -> Iterator[str]:
    others = [r for r in rows if r["method"] != baseline and r["accuracy_gain"] is not None]
    tested = [row for row in others if row["accuracy_gain_p"] is not None]
    clear = [row for row in tested if row["accuracy_gain_p"] < _SIGNIFICANT]
    ahead = [row["method"] for row in clear if row["accuracy_gain"] > 0]
    behind = [row for row in clear if row["accuracy_gain"] < 0]
    if ahead:
        yield f"{subject(ahead, 'beats', 'beat')} {baseline} by more than chance."
    if behind:
        everyone = len(behind) == len(others) > 3
        names = ["Every other method"] if everyone else [row["method"] for row in behind]
        yield f"{subject(names, 'trails', 'trail')} {baseline} by more than chance."
        if nearer := [row["method"] for row in behind if (row["mean_gain_low"] or 0) > 0]:
            yield f"Yet {subject(nearer, 'lands', 'land')} nearer to the right word on average."
    if unclear := [row["method"] for row in tested if row not in clear]:
        yield f"{subject(unclear, 'differs', 'differ')} from {baseline} by no more than chance."
    if others and not tested:
        yield "There are too few word pairs to tell a difference from chance."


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
            f"With nothing barred, a, b or c {verb} {method}'s answer "
            f"{row['input_win_rate']:.1%} of the time."
        )
