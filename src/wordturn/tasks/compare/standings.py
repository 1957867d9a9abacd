"""The columns of the leading table: who is best in each, and who is shown to be worse."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordturn.report.table import Row
from wordturn.scoring.pairwise import Contest, PairRow, differs, tests_made
from wordturn.scoring.suite import measure_of
from wordturn.support.wording import listed


@dataclass(frozen=True)
class Standing:
    contest: Contest
    heading: str
    """The dataset, with the method if there are several."""
    rows: Sequence[Row]
    """One for each set of vectors."""
    best: Sequence[str]
    worse: Sequence[str]
    tests: Sequence[PairRow]

    @property
    def name(self) -> str:
        return f"{self.heading} {self.contest.group or ''}".strip()

    @property
    def place(self) -> str:
        """The heading, as it reads in a sentence."""
        dataset = self.contest.dataset
        return dataset if self.heading == dataset else f"{dataset} with {self.contest.method}"

    def mark(self, row: Row) -> str | None:
        name = row["vectors"]
        return "best" if name in self.best else "worse" if name in self.worse else None


def standings(rows: Sequence[Row], pairs: Sequence[PairRow]) -> list[list[Standing]]:
    """For each dataset and method, the standing on the whole and then on each group."""
    contests: dict[Contest, list[Row]] = {}
    for row in rows:
        if row["category"] is None:
            contest = Contest(row["dataset"], row.get("group"), row["method"], measure_of(row))
            contests.setdefault(contest, []).append(row)
    blocks: dict[tuple[str, str | None], list[Standing]] = {}
    for contest, own in contests.items():
        several = len({one.method for one in contests if one.dataset == contest.dataset}) > 1
        heading = contest.dataset + (f", {contest.method}" if several else "")
        tests = [row for row in pairs if _contest_of(row) == contest]
        block = blocks.setdefault((contest.dataset, contest.method), [])
        block.append(_standing(contest, heading, own, tests))
    return list(blocks.values())


def summary_rows(blocks: Sequence[Sequence[Standing]]) -> list[Row]:
    """The leading table for programs: a row for each set of vectors."""
    lines = [{"vectors": row["vectors"]} for row in blocks[0][0].rows]
    for place, line in enumerate(lines):
        for block in blocks:
            for one in block:
                line[one.name] = one.rows[place][one.contest.measure]
                line[f"{one.name} mark"] = one.mark(one.rows[place])
            whole = block[0].rows[place]
            line[f"{block[0].name} coverage"] = whole["own_covered"] / size_of(whole)
    return list(lines)


def size_of(row: Row) -> int:
    return int(row["questions"] if row["method"] else row["pairs"])


def conclusion(blocks: Sequence[Sequence[Standing]]) -> str:
    """Who leads on each whole dataset, in plain words. Like outcomes share a sentence."""
    places: dict[str, list[str]] = {}
    for whole, *_ in blocks:
        places.setdefault(_outcome(whole), []).append(whole.place)
    return " ".join(f"On {listed(where)}, {outcome}." for outcome, where in places.items())


def _outcome(one: Standing) -> str:
    level = [row["vectors"] for row in one.rows if one.mark(row) is None]
    if not one.best:
        return "no score is defined"
    if len(one.best) > 1:
        return f"{listed(one.best)} tie for the best score"
    if not tests_made(one.tests):
        return f"{one.best[0]} scores best, but on too few words to tell that from chance"
    if level:
        return f"{one.best[0]} scores best, but its lead over {listed(level)} could be chance"
    others = one.worse[0] if len(one.worse) == 1 else "every other"
    return f"{one.best[0]} leads {others} by more than chance"


def _contest_of(row: PairRow) -> Contest:
    return Contest(row["dataset"], row["group"], row["method"], row["measure"])


def _standing(
    contest: Contest, heading: str, rows: Sequence[Row], tests: Sequence[PairRow]
) -> Standing:
    scores = {r["vectors"]: r[contest.measure] for r in rows if r[contest.measure] is not None}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    apart = [{row["vectors"], row["against"]} for row in tests if differs(row)]
    worse = [name for name in scores if any({name, top} in apart for top in best)]
    return Standing(contest, heading, rows, best, worse, tests)
