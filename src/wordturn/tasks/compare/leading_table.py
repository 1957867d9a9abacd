"""The one table that goes in a paper, with a caption that lets it stand alone."""

import re
from collections.abc import Iterator, Sequence

from wordturn.report.table import ABSENT, BOLD_IS_BEST, DAGGER, Best, Column, Row, Table, label
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.pairwise import LEVEL
from wordturn.support.wording import counted, listed
from wordturn.tasks.compare.standings import Standing, size_of

_LONGEST_WHOLE_WORD = 5
_MEASURES = {
    "accuracy_at_1": ("top-1", "top-1 analogy accuracy{} (%)"),
    "accuracy": ("acc.", "multiple-choice accuracy{} (%)"),
    "spearman": ("ρ", "Spearman ρ × 100 on word similarity"),
}
"""What each leading score is called above its column, and in the title."""


def leading_table(
    blocks: Sequence[Sequence[Standing]], plan: Plan, tests: int, common: int | None
) -> Table:
    """`common` is the number of words that all have, if only those could be answers."""
    columns, cells = [label("vectors")], [[row["vectors"] for row in blocks[0][0].rows]]
    legend: dict[str, str] = {}
    short = _abbreviations([one.contest.group for b in blocks for one in b if one.contest.group])
    for block in blocks:
        whole = block[0]
        for one in block:
            title = "all" if len(block) > 1 else _MEASURES[one.contest.measure][0]
            if group := one.contest.group:
                title = short[group]
                legend |= {title: _in_words(group)} if title.endswith(".") else {}
            columns.append(Column(title, whole.heading, marked=True))
            cells.append([_score(one, row) for row in one.rows])
        columns.append(Column("cov.", whole.heading))
        # Rounded down, so that only full coverage reads 100.
        cells.append([str(100 * row["own_covered"] // size_of(row)) for row in whole.rows])
    meanings = [f"{title} {words}" for title, words in legend.items()]
    note = [
        *_conditions(blocks, plan, common),
        "; ".join(["Cov. is the percentage that each covers alone", *meanings]) + ".",
        _marks(tests),
    ]
    names = "-".join(dict.fromkeys(block[0].contest.dataset for block in blocks))
    rows = list(zip(*cells, strict=True))
    return Table(_title(blocks), columns, rows, " ".join(note), label=f"compare-{names}")


def _score(standing: Standing, row: Row) -> str:
    if (value := row[standing.contest.measure]) is None:
        return ABSENT
    text, mark = f"{100 * value:.1f}", standing.mark(row)
    return Best(text) if mark == "best" else text + DAGGER if mark == "worse" else text


def _title(blocks: Sequence[Sequence[Standing]]) -> str:
    methods: dict[str, set[str | None]] = {}
    for whole, *_ in blocks:
        methods.setdefault(whole.contest.measure, set()).add(whole.contest.method)
    title = listed(
        [
            _MEASURES[measure][1].format(f" of {own.pop()}" if len(own) == 1 else "")
            for measure, own in methods.items()
        ]
    )
    return title[0].upper() + title[1:]


def _conditions(
    blocks: Sequence[Sequence[Standing]], plan: Plan, common: int | None
) -> Iterator[str]:
    sampled = {data.name for data in plan.datasets if data.sampled_from}
    learned = {method.name for method in plan.methods if method.is_learned}
    shares = []
    for whole, *_ in blocks:
        row, (dataset, _, method, _) = whole.rows[0], whole.contest
        noun = "pair" if not method or method in learned else "question"
        noun = f"sampled {noun}" if dataset in sampled else noun
        shares.append(f"{counted(row['covered'], noun)} of {dataset}")
    rest = ", and the rest count as misses" if plan.protocol.unknown_wrong else ""
    yield f"Scores are on what all cover: {listed(list(dict.fromkeys(shares)))}{rest}."
    rules = [f"Protocol: {plan.protocol.name}"]
    rules += [f"first {plan.protocol.limit:,} rows"] if plan.protocol.limit else []
    rules += [f"{counted(plan.examples, 'example')} a pair"] if plan.examples else []
    rules += ["missing words composed"] if plan.vocabulary.compose else []
    if plan.datasets and plan.vocabulary.within:
        rules.append(f"answers from the {plan.vocabulary.within}'s own words")
    elif plan.datasets:
        own = "the word list" if plan.vocabulary.candidates else "each vocabulary"
        rules.append(f"answers from {f'the {common:,} words that all have' if common else own}")
    yield ", ".join(rules) + "."


def _marks(tests: int) -> str:
    if not tests:
        return f"{BOLD_IS_BEST}; there are too few words to test a difference."
    how = "paired test" if tests == 1 else f"{tests:,} paired tests, Holm-corrected"
    return f"{BOLD_IS_BEST}; {DAGGER} is worse than it ({how}, p<{LEVEL})."


def _abbreviations(groups: Sequence[str]) -> dict[str, str]:
    """`1_Inflectional_morphology` becomes `infl.`, unless another group would too."""
    short = {}
    for group in groups:
        # A dictionary's way: up to the second vowel, but at least three letters.
        stem = re.match(r"[^aeiouy ]*[aeiouy]+[^aeiouy ]*", words := _in_words(group))
        long = len(words) > _LONGEST_WHOLE_WORD and words.isascii()
        short[group] = f"{words[: max(stem.end(), 3)].strip()}." if stem and long else group
    taken = list(short.values())
    return {group: title if taken.count(title) == 1 else group for group, title in short.items()}


def _in_words(group: str) -> str:
    return re.sub(r"^\d+[-_. ]+", "", group).replace("_", " ").lower()
