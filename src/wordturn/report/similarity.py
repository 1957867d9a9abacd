"""The tables for `similarity`."""

from collections.abc import Callable, Iterator, Sequence

from wordturn.datasets import Ratings
from wordturn.dialect import option
from wordturn.protocol import Protocol
from wordturn.report import table as show
from wordturn.report.table import Column, Row, Table, label
from wordturn.scoring.scoreboard import Standing
from wordturn.scoring.similarity import Cosines
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted


def describe_set(data: Ratings, covered: str = "") -> tuple[str, str]:
    text = f"{data.name}: {counted(len(data.pairs), 'pair')}{covered}"
    if data.skipped_lines:
        text += f", {counted(data.skipped_lines, 'bad line')} skipped"
    if data.credit:
        text += f". By {data.credit}"
    return "Ratings", text


def describe_rules(protocol: Protocol) -> str:
    """Only the rules that bear on a cosine."""
    rules = [f"case rule {protocol.case}"]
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
