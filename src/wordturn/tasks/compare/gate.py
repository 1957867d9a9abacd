"""Whether later vectors are worse than the first, for a build that must decide.

A gate passes only on evidence. The tests are those of the table that `compare` shows for a gate,
so it never fails on what that table calls chance.
"""

from wordturn.errors import CoverageError
from wordturn.report.scoreboard import place, times_100, wholes
from wordturn.report.table import p_value
from wordturn.scoring.scoreboard import ItemScores, PairedTest, Scoreboard, Standing
from wordturn.support.wording import counted

_LARGE_FALL = 0.2
"""Where a fall of 20 points could still be chance, there are too few items to pass on."""


def regressions(board: Scoreboard[str]) -> list[str]:
    """A sentence for each loss that is more than chance. With none, a doubt is an error."""
    losses, doubts = [], []
    for contest, standing in wholes(board).items():
        old = next(iter(standing.scores))
        where = f"On {place(contest, board)}"
        noun = "question" if contest.method else "pair"
        for test in standing.tests:
            if test.against != old:
                continue
            if _is_worse(standing, test):
                lost = _lost_words(standing.items[test.key], standing.items[old], noun)
                losses.append(f"{where}, {_scores(standing, test)}{_evidence(test)}.{lost}")
            elif _is_in_doubt(standing, test):
                count = counted(test.items, noun)
                doubts.append(f"{where}, {_scores(standing, test)}, with only {count}.")
    if doubts and not losses:
        raise CoverageError(
            f"{' '.join(doubts)} That is too few to judge whether the later vectors are worse. "
            "Use a dataset with more word pairs."
        )
    return losses


def _is_worse(standing: Standing[str], test: PairedTest[str]) -> bool:
    old, new = standing.scores[test.against], standing.scores[test.key]
    if old is None:
        return False
    return new is None or (new < old and test.differs)


def _is_in_doubt(standing: Standing[str], test: PairedTest[str]) -> bool:
    old, new = standing.scores[test.against], standing.scores[test.key]
    if old is None or new is None:
        return new is None
    return test.p_holm is None or old - new >= _LARGE_FALL


def _scores(standing: Standing[str], test: PairedTest[str]) -> str:
    old, new = standing.scores[test.against], standing.scores[test.key]
    if new is None:
        return f"{test.key} has no score"
    return f"{test.key} scores {times_100(new)} against {test.against}'s {times_100(old)}"


def _evidence(test: PairedTest[str]) -> str:
    if test.p_holm is None:
        return ""
    p = p_value(test.p_holm)
    return f" (Holm p{p})" if p.startswith("<") else f" (Holm p={p})"


def _lost_words(new: ItemScores, old: ItemScores, noun: str) -> str:
    lost = int((old.covered & ~new.covered).sum())
    if not lost:
        return ""
    return f" It lacks a word in {lost:,} of the {counted(old.count, noun)}, which count as misses."
