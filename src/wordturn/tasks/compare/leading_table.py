"""The one table that goes in a paper, with a caption that lets it stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wordturn.report.scoreboard import heading, times_100, wholes, with_groups
from wordturn.report.table import BOLD_IS_BEST, DAGGER, Best, Column, Row, Table, label
from wordturn.scoring.scoreboard import LEVEL, Contest, Standing, tests_made
from wordturn.support.wording import counted, listed
from wordturn.tasks.compare.lineup import Lineup

_LONGEST_WHOLE_WORD = 5
_COLUMN_TITLES = {"accuracy_at_1": "top-1", "accuracy": "acc.", "spearman": "ρ"}
_TABLE_TITLES = {
    "accuracy_at_1": "top-1 analogy accuracy{of_method} (%)",
    "accuracy": "multiple-choice accuracy{of_method} (%)",
    "spearman": "Spearman ρ × 100 on word similarity",
}


def leading_table(lineup: Lineup) -> Table:
    board = lineup.board
    names = [one.name for one in lineup.scored]
    short = _abbreviations([contest.group for contest in board if contest.group])
    columns, cells = [label("vectors")], [names]
    for whole in wholes(board):
        above = heading(whole, board)
        own = with_groups(whole, board)
        for contest, standing in own.items():
            if contest.group:
                title = short[contest.group]
            else:
                title = "all" if len(own) > 1 else _COLUMN_TITLES[contest.measure]
            columns.append(Column(title, above, marked=True))
            cells.append([_marked_score(standing, name) for name in names])
        columns.append(Column("cov.", above))
        # Rounded down, so that only full coverage reads 100.
        coverage = lineup.own_coverage(whole).values()
        cells.append([str(100 * covered // total) for covered, total in coverage])
    meanings = [
        f"{title} is {_in_words(group)}" for group, title in short.items() if title[-1] == "."
    ]
    note = [
        _scope(lineup),
        *_rules(lineup),
        "; ".join(["Cov. is the percentage that each covers alone", *meanings]) + ".",
        _key_to_marks(tests_made(board.values())),
    ]
    datasets = "-".join(dict.fromkeys(contest.dataset for contest in board))
    rows = list(zip(*cells, strict=True))
    return Table(
        _title(lineup.contests), columns, rows, " ".join(note), label=f"compare-{datasets}"
    )


def summary_rows(lineup: Lineup) -> list[Row]:
    """The leading table for programs: a row for each set of vectors."""
    board = lineup.board
    rows: dict[str, dict[str, Any]] = {one.name: {"vectors": one.name} for one in lineup.scored}
    for whole in wholes(board):
        above = heading(whole, board)
        for name, (covered, total) in lineup.own_coverage(whole).items():
            for contest, standing in with_groups(whole, board).items():
                column = f"{above} {contest.group}" if contest.group else above
                rows[name][column] = standing.scores[name]
                rows[name][f"{column} mark"] = standing.mark(name)
            rows[name][f"{above} coverage"] = covered / total
    return list(rows.values())


def _marked_score(standing: Standing[str], name: str) -> str:
    text = times_100(standing.scores[name])
    if name in standing.best:
        return Best(text)
    return text + DAGGER if name in standing.worse else text


def _title(contests: Sequence[Contest]) -> str:
    parts = []
    for measure in dict.fromkeys(contest.measure for contest in contests):
        method, *others = {one.method for one in contests if one.measure == measure}
        parts.append(_TABLE_TITLES[measure].format(of_method="" if others else f" of {method}"))
    title = listed(parts)
    return title[0].upper() + title[1:]


def _scope(lineup: Lineup) -> str:
    """Which items the scores are on."""
    plan = lineup.plan
    sampled = {data.name for data in plan.datasets if data.sampled_from}
    learned = {method.name for method in plan.methods if method.is_learned}
    counts = []
    for contest, standing in wholes(lineup.board).items():
        noun = "pair" if contest.method is None or contest.method in learned else "question"
        if contest.dataset in sampled:
            noun = f"sampled {noun}"
        counts.append(
            f"{counted(standing.items[lineup.first.name].count, noun)} of {contest.dataset}"
        )
    items = listed(list(dict.fromkeys(counts)))
    if lineup.shared:
        return f"Scores are on what all cover: {items}."
    scope = f"all {items}"
    if not plan.protocol.unknown_wrong:
        scope = f"what {lineup.first.name} covers: {items}"
    return f"Scores are on {scope}. Any with a missing word count as misses."


def _rules(lineup: Lineup) -> Iterator[str]:
    plan, vocabulary = lineup.plan, lineup.plan.vocabulary
    # The scope has said what becomes of unknown words, so that rule does not make it `custom`.
    details = [replace(plan.protocol, unknown_wrong=False).name]
    if plan.protocol.limit:
        details.append(f"first {plan.protocol.limit:,} rows")
    if plan.examples:
        details.append(f"{counted(plan.examples, 'example')} a pair")
    if vocabulary.compose:
        details.append("missing words composed")
    if plan.datasets:
        yield f"Answers come from {_candidates(lineup)}."
    yield f"Protocol: {', '.join(details)}."


def _candidates(lineup: Lineup) -> str:
    vocabulary = lineup.plan.vocabulary
    if vocabulary.within:
        return f"the {vocabulary.within}'s own words"
    if lineup.common_words:
        return f"the {lineup.common_words:,} words that all have"
    return "the word list" if vocabulary.candidates else "each model's own vocabulary"


def _key_to_marks(tests: int) -> str:
    if not tests:
        return f"{BOLD_IS_BEST}; there are too few words to test a difference."
    how = "paired test" if tests == 1 else f"{tests:,} paired tests, Holm-corrected"
    return f"{BOLD_IS_BEST}; {DAGGER} is worse than it ({how}, p<{LEVEL})."


def _abbreviations(groups: Sequence[str]) -> dict[str, str]:
    """`1_Inflectional_morphology` becomes `infl.`, unless another group would too."""
    short = {}
    for group in groups:
        words = _in_words(group)
        # A dictionary's way: up to the second vowel, but at least three letters.
        stem = re.match(r"[^aeiouy ]*[aeiouy]+[^aeiouy ]*", words)
        if stem and len(words) > _LONGEST_WHOLE_WORD and words.isascii():
            short[group] = f"{words[: max(stem.end(), 3)].strip()}."
        else:
            short[group] = group
    taken = list(short.values())
    return {group: title if taken.count(title) == 1 else group for group, title in short.items()}


def _in_words(group: str) -> str:
    return re.sub(r"^\d+[-_. ]+", "", group).replace("_", " ").lower()
