"""Whether later vectors are worse than the first, for a build that must decide.

The tests are the leading table's own, so the gate never fails on what the table calls chance.
"""

from collections.abc import Iterator, Sequence

from wordturn.report.table import Row, p_value
from wordturn.scoring.pairwise import PairRow, differs
from wordturn.support.wording import counted
from wordturn.tasks.compare.standings import Standing


def regressions(blocks: Sequence[Sequence[Standing]]) -> Iterator[str]:
    for whole, old, new, test in _falls(blocks):
        if new[whole.contest.measure] is None:
            yield f"On {whole.place}, {old['vectors']} has a score and {new['vectors']} has none."
        elif differs(test):
            p = p_value(test["p_holm"])
            yield f"{_fall(whole, old, new)} (Holm p{'' if '<' in p else '='}{p})."


def blind_spots(blocks: Sequence[Sequence[Standing]]) -> Iterator[str]:
    """The ways in which later vectors may be worse that no test here can show."""
    for whole, old, new, test in _falls(blocks):
        if test["p"] is None and new[whole.contest.measure] is not None:
            yield f"{_fall(whole, old, new)}, but on too few words to tell that from chance."
    yield from lost_coverage(blocks)


def lost_coverage(blocks: Sequence[Sequence[Standing]]) -> Iterator[str]:
    # Each method of a dataset has a block, and the first speaks for all.
    for whole in {block[0].contest.dataset: block[0] for block in blocks[::-1]}.values():
        old = whole.rows[0]
        if lost := old["own_covered"] - old["covered"]:
            noun = "question" if whole.contest.method else "pair"
            yield (
                f"{old['vectors']} covers {counted(lost, noun)} of {whole.contest.dataset} that "
                "could not be compared, because later vectors lack a word."
            )


def _falls(blocks: Sequence[Sequence[Standing]]) -> Iterator[tuple[Standing, Row, Row, PairRow]]:
    """Each score on a whole dataset that is below the first vectors', or has become undefined."""
    for whole, *_ in blocks:
        (old, *later), measure = whole.rows, whole.contest.measure
        tests = {row["vectors"]: row for row in whole.tests if row["against"] == old["vectors"]}
        for new in later:
            if old[measure] is not None and (new[measure] is None or new[measure] < old[measure]):
                yield whole, old, new, tests[new["vectors"]]


def _fall(whole: Standing, old: Row, new: Row) -> str:
    before, after = (f"{100 * row[whole.contest.measure]:.1f}" for row in (old, new))
    return f"On {whole.place}, {new['vectors']} scores {after} against {old['vectors']}'s {before}"
