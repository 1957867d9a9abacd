"""What one dataset's figures show, in plain words."""

from collections.abc import Iterator, Sequence

from wordturn.dialect import option
from wordturn.methods.base import CONTROLS, MethodRecord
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
    """`whole` has each method's row for the whole dataset, all from one of the plan's families.

    Controls take no part, so the words are the same whether or not any were run.
    """
    methods, controls = _contenders(whole, plan)
    best = _most_right(methods)
    baseline = baseline_name(whole, plan)
    sentences = [_best(best, methods, plan)]
    if all(row["method"] != baseline for row in controls):
        sentences += _against(baseline, methods)
    sentences += _caveats(best, plan)
    return " ".join(sentences)


def about_controls(whole: Sequence[Row], plan: Plan) -> str:
    """Whether the methods did better than the controls; empty if only one of the two was run."""
    methods, controls = _contenders(whole, plan)
    if not controls:
        return ""
    baseline = baseline_name(whole, plan)
    sentences = [winning_control(whole, plan) or "No control does as well as the best method."]
    # A control that was asked for as the baseline is what the methods are tested against.
    if any(row["method"] == baseline for row in controls):
        sentences += _against(baseline, methods)
    sentences += [
        f"Taking c's nearest word, and ignoring a and b, gets {row['accuracy_at_1']:.1%}."
        for row in controls
        if row["method"] == "only-c"
    ]
    return " ".join(sentences)


def by_family(rows: Sequence[Row], plan: Plan) -> list[list[Row]]:
    """The rows of the methods that were asked the same questions, which alone can be compared."""
    names = ({method.name for method in family} for family in plan.families)
    families = ([row for row in rows if row["method"] in own] for own in names)
    return [family for family in families if family]


def baseline_name(family: Sequence[Row], plan: Plan) -> str:
    return plan.baseline_for(_method_of(family[0], plan)).name


def is_per_pair(family: Sequence[Row], plan: Plan) -> bool:
    return _method_of(family[0], plan).is_learned


def _method_of(row: Row, plan: Plan) -> MethodRecord:
    return next(method for method in plan.methods if method.name == row["method"])


def winning_control(whole: Sequence[Row], plan: Plan) -> str:
    """A sentence if a control is right at least as often as every method."""
    methods, controls = _contenders(whole, plan)
    if not controls:
        return ""
    best = _most_right(methods)
    control = _most_right(controls)
    if (lead := control["accuracy_at_1"] - best["accuracy_at_1"]) < 0:
        return ""
    return (
        f"A control {'wins' if lead else 'ties'}: {control['method']} gets "
        f"{control['accuracy_at_1']:.1%}, against {best['method']}'s {best['accuracy_at_1']:.1%}."
    )


def _contenders(whole: Sequence[Row], plan: Plan) -> tuple[list[Row], list[Row]]:
    """The rows of the methods, and of the controls that were asked the same questions."""
    family = by_family(whole, plan)[0]
    controls = [row for row in family if _method_of(row, plan).kind in CONTROLS]
    methods = [row for row in family if row not in controls]
    return (methods, controls) if methods else (controls, [])


def _most_right(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row["accuracy_at_1"])


def _best(best: Row, rows: Sequence[Row], plan: Plan) -> str:
    top = best["accuracy_at_1"]
    skipped = best["covered"] < best["questions"] and not plan.protocol.unknown_wrong
    noun = "pair" if is_per_pair(rows, plan) else "question"
    asked = (
        counted(best["covered"], f"covered {noun}") if skipped else counted(best["questions"], noun)
    )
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
    method = row["method"]
    covered = row["covered"]
    if row["unanswerable"]:
        in_any_case = ", in upper or lower case" if plan.protocol.skip_variants else ""
        yield (
            f"{row['unanswerable']:,} of the {covered:,} questions cannot be won, because their "
            f"answer is a barred input{in_any_case}."
        )
        if plan.protocol.skip_variants and 2 * row["unanswerable"] > covered:
            yield f"If the relation is a change of case, add {option('skip_variants', False)}."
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
