"""Every score of every layer at a glance: as a table, as rows for programs, and in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from wordturn.dialect import option
from wordturn.report import table as show
from wordturn.report.scoreboard import verdict
from wordturn.report.table import ABSENT, BOLD_IS_BEST, DAGGER, Best, Column, Row, Table, label
from wordturn.scoring.scoreboard import LEVEL, Contest, tests_made
from wordturn.support.wording import counted, listed
from wordturn.tasks.layers.sweep import Sweep

_COLUMN_TITLES = {"spearman": "Spearman", "ocs": "OCS", "pcs": "PCS"}
_TABLE_TITLES = {
    "accuracy_at_1": "top-1",
    "spearman": "Spearman ρ",
    "ocs": "regularity",
    "pcs": "regularity",
}


def build(sweeps: Sequence[Sweep], *, stands_alone: bool = False) -> Table:
    """A line for each layer of each model, and a column for each score.

    A table that `stands_alone`, as in a paper, has the best layers in bold and a fuller note.
    """
    contests = list(sweeps[0].board)
    datasets = list(dict.fromkeys(contest.dataset for contest in contests))
    keys = [label("model"), label("layer")] if len(sweeps) > 1 else [label("layer")]
    marked = stands_alone or bool(sweeps[0].matches)
    columns = [
        Column(column_title(contest), contest.dataset if len(datasets) > 1 else "", marked=marked)
        for contest in contests
    ]
    body = []
    for one in sweeps:
        first, *rest = _lines(one, bold=stands_alone)
        if len(sweeps) > 1:
            body += [[one.name, *first], *(["", *line] for line in rest)]
        else:
            body += [first, *rest]
    measures = ", ".join(dict.fromkeys(_TABLE_TITLES[contest.measure] for contest in contests))
    return Table(
        f"{', '.join(datasets)}: {measures} by layer",
        [*keys, *columns],
        body,
        " ".join(_note(sweeps, stands_alone)),
        keys=len(keys),
        label=f"layers-{'-'.join(datasets)}",
    )


def rows(sweeps: Sequence[Sweep]) -> list[Row]:
    lines: list[Row] = []
    for one in sweeps:
        for number in range(len(one.layers)):
            line: dict[str, Any] = {"model": one.name, "layer": number}
            for contest, standing in one.board.items():
                column = f"{contest.dataset} {contest.method or contest.measure}"
                line[column] = standing.scores[number]
                if standing.items:
                    line[f"{column} covered"] = int(standing.items[number].covered.sum())
                if contest.method and (methods := one.match_of(contest, number)):
                    line[f"{column} among methods"] = methods.mark(contest.method)
            lines.append(line)
    return lines


def answer(sweeps: Sequence[Sweep]) -> list[str]:
    """Each model's best layer, for each dataset and each kind of question."""
    return [_best_layer(one, contest) for one in sweeps for contest in _leaders(one)]


def column_title(contest: Contest) -> str:
    return contest.method or _COLUMN_TITLES[contest.measure]


def spans(layers: Sequence[int]) -> str:
    """Ascending layers, in short.

    >>> spans([1]), spans([0, 1, 3, 4, 5])
    ('layer 1', 'layers 0, 1, 3-5')
    """
    if not layers:
        return ABSENT
    parts: list[str] = []
    for _, members in groupby(enumerate(layers), lambda item: item[1] - item[0]):
        run = [str(layer) for _, layer in members]
        parts += run if len(run) < 3 else [f"{run[0]}-{run[-1]}"]
    return f"{'layers' if len(layers) > 1 else 'layer'} {', '.join(parts)}"


def _lines(one: Sweep, bold: bool) -> Iterator[list[str]]:
    for number in range(len(one.layers)):
        yield [str(number), *(_cell(one, contest, number, bold) for contest in one.board)]
    best, tied, covered = ["best"], ["tied"], ["covered"]
    for standing in one.board.values():
        items = standing.items.get(0)
        best.append(spans(standing.best))
        tied.append(spans(standing.tied) if items else ABSENT)
        covered.append(f"{items.covered.sum():,}" if items else ABSENT)
    yield from (best, tied, covered)


def _cell(one: Sweep, contest: Contest, layer: int, bold: bool) -> str:
    standing, methods = one.board[contest], one.match_of(contest, layer)
    text = _score(contest, standing.scores[layer])
    if methods and contest.method in methods.worse:
        text += DAGGER
    return Best(text) if bold and layer in standing.best else text


def _score(contest: Contest, value: float | None) -> str:
    return show.percent(value) if contest.method else show.decimal(value)


def _note(sweeps: Sequence[Sweep], stands_alone: bool) -> Iterator[str]:
    plan = sweeps[0].first.plan
    vocabulary = plan.vocabulary
    if stands_alone:
        yield f"Model: {sweeps[0].source}." if len(sweeps) == 1 else "Each model is scored alone."
        scope = f", answers from the {vocabulary.within}'s own words" if vocabulary.within else ""
        yield f"Protocol: {plan.protocol.name}{scope}. {BOLD_IS_BEST} layer."
    yield "Layer 0 is the first block's input."
    yield f"Tied: no paired test finds them worse than the best layer (Holm-corrected, p<{LEVEL})."
    if sweeps[0].matches:
        yield f"{DAGGER} is worse than the best method of that layer, by the same kind of test."
    yield "Covered: the questions or rated pairs that were answered."
    learned = [method.name for method in plan.methods if method.is_learned]
    if plan.datasets and 0 < len(learned) < len(plan.methods):
        yield f"{listed(learned)}: one question a word pair, so not comparable with the others."
    if sweeps[0].layers[0].regularities:
        yield (
            "OCS and PCS are those of offsets, averaged over categories. OCS can be high for words "
            "paired at random, whose PCS is 0.5."
        )
    words_differ = any(one.first.words != sweeps[0].first.words for one in sweeps)
    if plan.datasets and words_differ and not (vocabulary.within or vocabulary.candidates):
        yield (
            "Each model answers from its own vocabulary, and a larger one is harder. "
            f"{option('within', 'dataset')} gives them the same candidates."
        )


def _leaders(one: Sweep) -> list[Contest]:
    """Of the methods that answer the same questions, the one with the highest score anywhere."""
    learned = {method.name for method in one.first.plan.methods if method.is_learned}
    alike: dict[tuple[str, bool], dict[Contest, float]] = {}
    for contest, standing in one.board.items():
        if standing.best and standing.items:
            scores = alike.setdefault((contest.dataset, contest.method in learned), {})
            scores[contest] = standing.scores[standing.best[0]] or 0
    return [max(scores, key=scores.__getitem__) for scores in alike.values()]


def _best_layer(one: Sweep, contest: Contest) -> str:
    standing = one.board[contest]
    best = standing.best[0]
    score = _score(contest, standing.scores[best])
    items = standing.items[best].count
    if contest.method:
        how = f"{contest.method} gets {score} of {counted(items, 'question')}"
    else:
        how = f"Spearman's ρ is {score} on {counted(items, 'pair')}"
    sentences = [
        f"On {contest.dataset}, {one.name} is best in {spans(standing.best)}, where {how}."
    ]
    if level := [layer for layer in standing.tied if layer not in standing.best]:
        if tests_made([standing]):
            sentences.append(f"The lead over {spans(level)} could be chance.")
        else:
            sentences.append("There are too few words to tell that from chance.")
    if methods := one.match_of(contest, best):
        sentences.append(f"Among the methods in layer {best}, {verdict(methods, listed)}.")
    return " ".join(sentences)
