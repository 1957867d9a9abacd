"""The tables for `similarity`."""

from collections.abc import Callable, Iterator, Sequence

from wordturn.datasets import Ratings
from wordturn.dialect import option
from wordturn.protocol import Protocol
from wordturn.report import table as show
from wordturn.report.table import Column, Row, Table, label
from wordturn.scoring.scoreboard import PairedTest, Scoreboard, Standing, tests_made
from wordturn.scoring.similarity import Cosines
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted, listed

_CASE_RULES = {
    "fold": "a missing word may be found in another case",
    "exact": "words must match in case",
}


def describe_set(data: Ratings, covered: str = "") -> tuple[str, str]:
    text = f"{data.name}: {counted(len(data.pairs), 'pair')}{covered}"
    if data.skipped_lines:
        text += f", {counted(data.skipped_lines, 'bad line')} skipped"
    if data.credit:
        text += f". By {data.credit}"
    return "Ratings", text


def describe_rules(protocol: Protocol) -> str:
    """Only the rules that bear on a cosine."""
    rules = [_CASE_RULES.get(protocol.case, "words are compared in upper case")]
    if protocol.lowercase:
        rules.append("pairs in lower case")
    if protocol.limit is not None:
        rules.append(f"at most {protocol.limit:,} rows")
    unknown = "have cosine 0" if protocol.unknown_wrong else "are skipped"
    return f"{protocol.name}: {'; '.join(rules)}; uncovered pairs {unknown}"


def correlations(name: str, rows: Sequence[Row], key: str = "vectors") -> Table:
    """`key` is what tells the rows apart."""
    columns = [label(key), Column("covered")]
    columns += map(Column, ["Spearman", "95% interval", "Pearson", "95% interval"])
    lines = [
        [
            str(row[key]),
            show.share(row, "covered", "pairs"),
            show.decimal(row["spearman"]),
            show.interval(row, "spearman", 1, ".3f"),
            show.decimal(row["pearson"]),
            show.interval(row, "pearson", 1, ".3f"),
        ]
        for row in rows
    ]
    return Table(f"{name}: correlation of cosines with the ratings", columns, lines)


def differences(name: str, standing: Standing[str], tests: int) -> Table:
    """`tests` counts the whole family that was corrected together."""
    columns = [label("vectors"), label("minus")]
    columns += map(Column, ["pairs", "Spearman", "95% interval", "Holm p"])
    lines = [
        [
            test.key,
            test.against,
            str(test.items),
            show.signed(test.difference.value),
            show.interval(test.difference.as_keys("lead"), "lead", 1, "+.3f"),
            show.p_value(test.p_holm),
        ]
        for test in standing.tests
    ]
    note = f"The p-values are Holm-corrected for {counted(tests, 'test')}." if tests > 1 else ""
    return Table(f"{name}: differences, each on the same pairs", columns, lines, note, keys=2)


def answer(board: Scoreboard[str]) -> str:
    """Each score, and the differences that are more than chance.

    Rivals are scored on their own pairs and tested on shared ones, so no best is named.
    """
    sentences = []
    for contest, standing in board.items():
        scores = [
            _correlation(score) + (f" for {name}" if len(standing.scores) > 1 else "")
            for name, score in standing.scores.items()
        ]
        sentences.append(f"On {contest.dataset}, Spearman's correlation is {listed(scores)}.")
        if leads := [_lead(test) for test in standing.tests if test.differs]:
            sentences.append(f"On the same pairs, {listed(leads)} by more than chance.")
        elif tests_made([standing]):
            sentences.append("No difference is more than chance.")
    return " ".join(sentences)


def _correlation(score: float | None) -> str:
    return "undefined" if score is None else show.decimal(score)


def _lead(test: PairedTest[str]) -> str:
    if (test.difference.value or 0) > 0:
        return f"{test.key} beats {test.against}"
    return f"{test.against} beats {test.key}"


def notes(measured: Sequence[Cosines]) -> Iterator[str]:
    def counts(which: Callable[[Cosines], Bools]) -> str:
        return "; ".join(
            f"{counted(count, 'pair')} of {one.data.name} with {one.vectors}"
            for one in measured
            if (count := int(which(one).sum()))
        )

    if composed := counts(lambda one: one.composed):
        yield f"A word was composed in {composed}."
    if more := counts(lambda one: one.composable & ~one.covered):
        yield f"{option('compose')} would add {more}."
    yield from respelled_notes(measured)
    yield from undefined_notes(measured)


def respelled_notes(measured: Sequence[Cosines]) -> list[str]:
    said = {one.vectors: one.respelled for one in measured if one.respelled}
    return [f"Among the rated pairs with {name}, {text}." for name, text in said.items()]


def undefined_notes(measured: Sequence[Cosines]) -> Iterator[str]:
    for one in measured:
        if count := int((one.undefined & one.covered).sum()):
            yield (
                f"{one.data.name} with {one.vectors}: a vector is zero in "
                f"{counted(count, 'pair')}, whose cosine counts as 0."
            )
