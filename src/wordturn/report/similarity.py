"""The tables for `similarity`."""

from collections.abc import Callable, Iterator, Sequence

from wordturn.datasets import Ratings
from wordturn.dialect import option
from wordturn.protocol import Protocol
from wordturn.report import table as show
from wordturn.report.table import Column, Row, Table, label
from wordturn.scoring.similarity.cosines import Cosines
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted


def describe_set(data: Ratings, whose: str = "") -> tuple[str, str]:
    text = f"{data.name}: {counted(len(data.pairs), 'pair')}{whose}"
    text += f", {counted(data.skipped_lines, 'bad line')} skipped" if data.skipped_lines else ""
    return "Ratings", text + (f". By {data.credit}" if data.credit else "")


def describe_rules(protocol: Protocol) -> str:
    """Only the rules that bear on a cosine."""
    rules = [f"case rule {protocol.case}", *(["pairs in lower case"] if protocol.lowercase else [])]
    rules += [] if protocol.limit is None else [f"at most {protocol.limit:,} rows"]
    unknown = "have cosine 0" if protocol.unknown_wrong else "are skipped"
    return f"{protocol.name}: {'; '.join(rules)}; uncovered pairs {unknown}"


def correlations(name: str, rows: Sequence[Row]) -> Table:
    columns = [label("vectors"), Column("covered")]
    columns += map(Column, ["Spearman", "95% interval", "Pearson", "95% interval"])
    lines = [
        [
            row["vectors"],
            show.share(row, "covered", "pairs"),
            show.decimal(row["spearman"]),
            show.interval(row, "spearman", 1, ".3f"),
            show.decimal(row["pearson"]),
            show.interval(row, "pearson", 1, ".3f"),
        ]
        for row in rows
    ]
    return Table(f"{name}: correlation of cosines with the ratings", columns, lines)


def differences(name: str, pairs: Sequence[Row], tests: int, who: str) -> Table:
    columns = [label("vectors"), label("minus"), Column("pairs"), Column("Spearman")]
    columns += map(Column, ["95% interval", "Holm p"])
    lines = [
        [
            row["vectors"],
            row["against"],
            str(row["covered"]),
            show.signed(row["difference"]),
            show.interval(row, "difference", 1, "+.3f"),
            show.p_value(row["p_holm"]),
        ]
        for row in pairs
    ]
    note = f"The p-values are Holm-corrected for {counted(tests, 'test')}." if tests > 1 else ""
    return Table(f"{name}: differences on the pairs that {who} cover", columns, lines, note, keys=2)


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
