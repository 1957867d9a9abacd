"""How a scoreboard reads: its headings, its verdicts in words, and its lines in a chart."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from wordturn.report.line_chart import Panel
from wordturn.report.table import ABSENT, Column, Row, Table, interval, label, p_value, points
from wordturn.scoring.scoreboard import Contest, Key, Scoreboard, Standing, tests_made
from wordturn.statistics import Estimate
from wordturn.support.wording import listed


def wholes(board: Scoreboard[Key]) -> Scoreboard[Key]:
    """The columns of whole datasets, without their groups."""
    return {contest: standing for contest, standing in board.items() if contest.group is None}


def with_groups(whole: Contest, board: Scoreboard[Key]) -> Scoreboard[Key]:
    """The column of a whole dataset, and then those of its groups."""
    return {one: standing for one, standing in board.items() if one._replace(group=None) == whole}


def heading(contest: Contest, contests: Iterable[Contest], separator: str = ", ") -> str:
    """The dataset, followed by the method if the dataset has several."""
    methods = {other.method for other in contests if other.dataset == contest.dataset}
    return f"{contest.dataset}{separator}{contest.method}" if len(methods) > 1 else contest.dataset


def place(contest: Contest, contests: Iterable[Contest]) -> str:
    """The heading as it reads in a sentence."""
    return heading(contest, contests, " with ")


def times_100(score: float | None) -> str:
    return ABSENT if score is None else f"{100 * score:.1f}"


def verdict(standing: Standing[Key], name: Callable[[Sequence[Key]], str]) -> str:
    """Who is best, and whether that is more than chance. `name` words a list of rivals."""
    best = standing.best
    if not best:
        return "no score is defined"
    level = [key for key in standing.tied if key not in best]
    if len(best) > 1:
        tie = f"{name(best)} tie for the best score"
        return f"{tie}, and their lead over {name(level)} could be chance" if level else tie
    if not tests_made([standing]):
        return f"{name(best)} scores best, but on too few words to tell that from chance"
    if level:
        return f"{name(best)} scores best, but its lead over {name(level)} could be chance"
    others = name(standing.worse) if len(standing.worse) == 1 else "every other"
    return f"{name(best)} leads {others} by more than chance"


def conclusion(board: Scoreboard[str]) -> str:
    """The verdict on each whole dataset. Datasets with the same verdict share a sentence."""
    verdicts: dict[str, list[Contest]] = {}
    for contest, standing in wholes(board).items():
        verdicts.setdefault(verdict(standing, listed), []).append(contest)
    return " ".join(f"On {_places(where, board)}, {said}." for said, where in verdicts.items())


def _places(contests: Sequence[Contest], board: Scoreboard[str]) -> str:
    """Each dataset once, with the methods in question if it has several."""
    places = []
    for dataset in dict.fromkeys(contest.dataset for contest in contests):
        methods = [str(one.method) for one in contests if one.dataset == dataset]
        every = [one for one in wholes(board) if one.dataset == dataset]
        if len(every) == 1:
            places.append(dataset)
        else:
            places.append(f"{dataset} (by {listed(methods)})")
    return listed(places)


def leads_table(title: str, rival: str, standing: Standing[str]) -> Table:
    """Every test of one column of rates. `rival` says what is compared."""
    rows = [
        [
            test.key,
            test.against,
            points(test.difference.value),
            interval(test.difference.as_keys("lead"), "lead", 100, "+.1f"),
            p_value(test.difference.student_p),
            p_value(test.p_holm),
        ]
        for test in standing.tests
    ]
    figures = map(Column, ["lead", "95% interval", "p", "Holm p"])
    return Table(title, [label(rival), label("over"), *figures], rows, keys=2)


def line(standing: Standing[Key], measure: str, keys: Iterable[Key]) -> list[Row]:
    """The points of one line of a chart. A key that the standing lacks leaves a gap."""
    marks = dict.fromkeys(standing.tied if standing.tests else (), "tied")
    marks |= dict.fromkeys(standing.best, "best")
    return [
        standing.estimates.get(key, Estimate()).as_keys(measure) | {"mark": marks.get(key)}
        for key in keys
    ]


def series_panels(board: Scoreboard[Key], ticks: Mapping[Key, str]) -> list[Panel]:
    """A panel for each dataset and method, with a line for the whole and for each group."""
    panels = []
    for whole in wholes(board):
        lines = {
            contest.group or "all": line(standing, contest.measure, ticks)
            for contest, standing in with_groups(whole, board).items()
        }
        panels.append(Panel(heading(whole, board), list(ticks.values()), lines, whole.measure))
    return panels
