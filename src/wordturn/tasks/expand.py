"""`expand` adds new words to a vocabulary, and `holdout` tests how well that works (§6)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.datasets import DatasetsLike
from wordturn.dialect import option
from wordturn.encoders import are_composed
from wordturn.errors import CoverageError, UndefinedError, warn
from wordturn.formats import VectorsLike
from wordturn.methods.base import PAPER, MethodRecord, predict
from wordturn.methods.names import MethodsLike, get_methods, one_method, predicting
from wordturn.questions import Dataset, words_of
from wordturn.report.base import Report
from wordturn.report.expansion import Expansion
from wordturn.report.table import Column, Layout, Table, decimal, label, percent, size
from wordturn.scoring.barring import rows_barred_by
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SampleOptions
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.search import Queries, Sets, nearest_rows, rank_answers
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, mean_or_none, unit
from wordturn.support.wording import counted, some
from wordturn.vectors import Vectors, describe_missing, find_rows, rows_if_composed

HOLDOUT_METHODS = (*PAPER, "damped", "only-c")

_BLOCK = 4096
_MOST_WORDS_SHOWN = 20


class NewWordRow(TypedDict):
    word: str
    method: str
    analogies: int
    composed: int
    """How many of those analogies have a composed word."""
    agreement: float
    nearest: str


class HoldoutRow(TypedDict):
    method: str
    words: int
    composed: int
    """How many of the words have a composed vector as their true one."""
    undefined: int
    mean_similarity: float | None
    relative_error: float | None
    accuracy_at_1: float
    accuracy_at_10: float
    mrr: float


@dataclass(frozen=True)
class _UsableAnalogies:
    """Analogies whose first three words are known, grouped by their fourth."""

    fourth_words: list[str]
    word_of: Ints
    """For each analogy, the place of its fourth word in `fourth_words`."""
    inputs: Ints
    """For each analogy, the rows of a, b and c."""
    skipped: Counter[str]
    """How many other analogies were of no use, by reason."""
    facts: list[tuple[str, str]]


@dataclass(frozen=True)
class _BuiltWords:
    """Arrays with an entry for each fourth word."""

    vectors: Floats
    """NaN for a word that no analogy could predict."""
    analogies: Ints
    composed: Ints
    """How many of a word's analogies have a composed word."""
    agreement: Floats
    """The length of the mean of a word's unit predictions: 1 if they all coincide."""


@explicit
def expand(
    vectors: VectorsLike,
    analogies: DatasetsLike,
    method: MethodsLike = "offset",
    **options: Unpack[SampleOptions],
) -> Expansion[NewWordRow]:
    """Add the words that come fourth in `analogies` and that the vectors lack.

    `compose` makes vectors for an analogy's first three words, but never for one to be built.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    analogies : str, path, Dataset or mapping, or a list of them
        Questions with three known words and then a new one.
    method : str or Method
        A method that predicts a vector from one example pair.

    Returns
    -------
    Expansion
        The enlarged `vectors`, and a row for each new word.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1]}
    >>> expand(toy, {"family": [("man", "woman", "king", "queen")]}).vectors.words
    ['man', 'woman', 'king', 'queen']
    """
    chosen = predicting(one_method(method, "expand"), "expand")
    settings = resolve_options(options)
    datasets = settings.datasets(analogies)
    case = settings.protocol.case
    loaded = settings.load(vectors)
    known = settings.vocabulary.for_search(loaded, _words_not_to_build(loaded, datasets, case))
    usable = _find_usable(known, datasets, case, held_out=False)
    built = _build(known, usable, chosen)
    places = _defined_places(built, usable.fourth_words, chosen)
    words = [usable.fourth_words[place] for place in places]
    added = Vectors(words, built.vectors[places].astype(np.float32), name="new words")
    closest = nearest_rows(known, Queries.toward(unit(added.matrix)), 1, settings.machine).top_rows
    rows: list[NewWordRow] = [
        {
            "word": word,
            "method": chosen.name,
            "analogies": int(built.analogies[place]),
            "composed": int(built.composed[place]),
            "agreement": float(built.agreement[place]),
            "nearest": known.words[row],
        }
        for word, place, row in zip(words, places, closest[:, 0], strict=True)
    ]
    return Expansion(
        known,
        added,
        _signature(known, datasets, settings),
        _input_files(known, datasets),
        rows,
        Layout(usable.facts, [_new_words_table(rows)]),
        skipped=dict(usable.skipped),
    )


@explicit
def holdout(
    vectors: VectorsLike,
    analogies: DatasetsLike = "google",
    methods: MethodsLike = HOLDOUT_METHODS,
    **options: Unpack[SampleOptions],
) -> Report[HoldoutRow]:
    """Test `expand`: rebuild each known fourth word, and report how near each method lands.

    Parameters
    ----------
    vectors, analogies
        As for `expand`.
    methods : str or Method, or a list of them
        The default is the paper's four and two controls.

    Returns
    -------
    Report
        A row for each method.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> holdout(toy, {"family": [("man", "woman", "king", "queen")]}).rows[0]["accuracy_at_1"]
    1.0
    """
    chosen = [predicting(method, "expand") for method in get_methods(methods)]
    settings = resolve_options(options)
    datasets = settings.datasets(analogies)
    known = settings.vocabulary.for_search(settings.load(vectors), _all_words(datasets))
    usable = _find_usable(known, datasets, settings.protocol.case, held_out=True)
    rows = _rebuild(known, usable, chosen, settings)
    return Report(
        _signature(known, datasets, settings),
        _input_files(known, datasets),
        rows,
        Layout(usable.facts, [_holdout_table(rows)]),
        skipped=dict(usable.skipped),
    )


def _all_words(datasets: Sequence[Dataset]) -> set[str]:
    return {word for dataset in datasets for word in words_of(dataset)}


def _words_not_to_build(vectors: Vectors, datasets: Sequence[Dataset], case: Case) -> set[str]:
    """The analogies' words, less the fourth words that the vectors lack."""
    words = _all_words(datasets)
    known = find_rows(vectors, words, case).keys()
    key = KEYS[case]
    asked = [data.pairs[index] for data in datasets for index in np.unique(data.questions[:, 1])]
    new = {key(word) for pair in asked if known.isdisjoint(pair.targets) for word in pair.targets}
    return {word for word in words if key(word) not in new}


def _find_usable(
    vectors: Vectors, datasets: Sequence[Dataset], case: Case, *, held_out: bool
) -> _UsableAnalogies:
    """The analogies for unknown fourth words, or with `held_out` for known ones."""
    words = _all_words(datasets)
    row_of = find_rows(vectors, words, case)
    groups, skipped = _group_by_fourth_word(datasets, row_of, held_out)

    needed = words if held_out else _words_not_to_build(vectors, datasets, case)
    remedy = ""
    if composable := rows_if_composed(vectors, needed, case):
        _, still_skipped = _group_by_fourth_word(datasets, row_of | composable, held_out)
        if (gained := skipped.total() - still_skipped.total()) > 0:
            remedy = f"{option('compose')} would make use of {counted(gained, 'more question')}"
    if not groups:
        reasons = "; ".join(f"in {count:,}, {reason}" for reason, count in skipped.items())
        wanted = "four known words" if held_out else "three known words and then a new one"
        sentences = [f"No analogy is of use with {vectors.name}: {reasons}. Each needs {wanted}."]
        if missing := sorted(needed - row_of.keys()):
            sentences.append(describe_missing(vectors, missing))
        if remedy:
            sentences.append(f"{remedy}.")
        raise CoverageError(" ".join(sentences))

    facts = [("Vectors", size(vectors))]
    facts += [("Skipped", f"{counted(count, 'question')}: {why}") for why, count in skipped.items()]
    if lines := sum(dataset.skipped_lines for dataset in datasets):
        facts.append(("Skipped", counted(lines, "bad line")))
    if composed := vectors.origin.composed:
        facts.append(("Composed", counted(len(composed), "word")))
    if remedy:
        facts.append(("Missing", remedy))
    return _UsableAnalogies(
        fourth_words=[word if isinstance(word, str) else vectors.words[word] for word in groups],
        word_of=np.repeat(np.arange(len(groups)), [len(group) for group in groups.values()]),
        inputs=np.concatenate(list(groups.values())),
        skipped=skipped,
        facts=facts,
    )


def _group_by_fourth_word(
    datasets: Sequence[Dataset], row_of: Mapping[str, int], held_out: bool
) -> tuple[dict[str | int, list[tuple[int, int, int]]], Counter[str]]:
    """The rows of a, b and c by fourth word (its row, if it has one), and the questions skipped."""
    groups: dict[str | int, list[tuple[int, int, int]]] = {}
    skipped: Counter[str] = Counter()
    for dataset in datasets:
        sources = [row_of.get(pair.source) for pair in dataset.pairs]
        targets = [
            next((row_of[word] for word in pair.targets if word in row_of), None)
            for pair in dataset.pairs
        ]
        for example, asked in dataset.questions.tolist():
            a, b = sources[example], targets[example]
            c, d = sources[asked], targets[asked]
            if a is None or b is None or c is None:
                skipped["one of the first three words is unknown"] += 1
            elif held_out and d is None:
                skipped["the fourth word is unknown"] += 1
            elif not held_out and d is not None:
                skipped["the fourth word is already known"] += 1
            elif d in (a, b, c):
                skipped["the fourth word is also among the first three"] += 1
            else:
                fourth = dataset.pairs[asked].targets[0] if d is None else d
                groups.setdefault(fourth, []).append((a, b, c))
    return groups, skipped


def _build(vectors: Vectors, usable: _UsableAnalogies, method: MethodRecord) -> _BuiltWords:
    """Each word's mean direction, at the geometric mean of the lengths |c|·|b|/|a|."""
    words = len(usable.fourth_words)
    directions = np.zeros((words, vectors.dimensions))
    log_lengths = np.zeros(words)
    counts = np.zeros(words, int)
    composed = np.zeros(words, int)
    for start in range(0, len(usable.inputs), _BLOCK):
        inputs = usable.inputs[start : start + _BLOCK]
        a, b, c = vectors.matrix[inputs.T]
        predictions = predict(method, unit(a), unit(b), unit(c))
        defined = ~np.isnan(predictions[:, 0])
        owners = usable.word_of[start : start + _BLOCK][defined]
        length = lengths(c[defined]) * lengths(b[defined]) / lengths(a[defined])
        np.add.at(directions, owners, predictions[defined])
        np.add.at(log_lengths, owners, np.log(length))
        np.add.at(counts, owners, 1)
        np.add.at(composed, owners, are_composed(vectors, inputs[defined]).any(axis=1))
    divisors = np.maximum(counts, 1)
    agreement = lengths(directions) / divisors
    directions[agreement < 1e-6] = np.nan
    built = unit(directions) * np.exp(log_lengths / divisors)[:, None]
    return _BuiltWords(built, counts, composed, agreement)


def _defined_places(built: _BuiltWords, words: Sequence[str], method: MethodRecord) -> Ints:
    """The places of the words that got a vector. The others are named in a warning."""
    is_defined = ~np.isnan(built.vectors[:, 0])
    if undefined := [words[place] for place in np.flatnonzero(~is_defined).tolist()]:
        problem = (
            f"{method.name} gives no vector for {some(undefined)}: the inputs are zero, opposite "
            "or cancel."
        )
        if not is_defined.any():
            raise UndefinedError(f"{problem} Give other analogies.")
        warn(problem)
    return np.flatnonzero(is_defined)


def _rebuild(
    vectors: Vectors, usable: _UsableAnalogies, methods: Sequence[MethodRecord], settings: Settings
) -> list[HoldoutRow]:
    """Build each known word without its own vector, and see how near each method lands."""
    row_of = find_rows(vectors, usable.fourth_words, settings.protocol.case)
    rows = np.array([row_of[word] for word in usable.fourth_words])
    truth = vectors.matrix[rows].astype(np.float64)
    truth[~has_direction(lengths(truth))] = np.nan
    guesses = [_build(vectors, usable, method).vectors for method in methods]
    answers = Sets.from_table(rows[:, None])
    barred = _third_words(vectors, usable, settings)
    found = rank_answers(
        vectors,
        Queries.toward(unit(np.concatenate(guesses))),
        Sets.join([answers] * len(methods)),
        Sets.join([barred] * len(methods)),
        1,
        settings.machine,
    )
    ranks_by_method = found.rank.reshape(len(methods), -1)
    return [
        {
            "method": method.name,
            "words": len(rows),
            "composed": int(are_composed(vectors, rows).sum()),
            "undefined": int(np.isnan(guess + truth)[:, 0].sum()),
            "mean_similarity": mean_or_none(np.vecdot(unit(guess), unit(truth))),
            "relative_error": mean_or_none(lengths(guess - truth) / lengths(truth)),
            "accuracy_at_1": float((ranks <= 1).mean()),
            "accuracy_at_10": float((ranks <= 10).mean()),
            "mrr": float((1 / ranks).mean()),
        }
        for method, guess, ranks in zip(methods, guesses, ranks_by_method, strict=True)
    ]


def _third_words(vectors: Vectors, usable: _UsableAnalogies, settings: Settings) -> Sets:
    """What each word's search bars, since a prediction stays near the c that it started from."""
    distinct, place = np.unique(usable.inputs[:, 2], return_inverse=True)
    words = [vectors.words[row] for row in distinct]
    rows = rows_barred_by(vectors, words, settings.protocol)[place]
    owners = np.repeat(usable.word_of, rows.shape[1])
    return Sets.of(owners, rows.ravel(), len(usable.fourth_words))


def _signature(vectors: Vectors, datasets: Sequence[Dataset], settings: Settings) -> str:
    data = describe_datasets(datasets)
    return sign(vectors=describe_vectors(vectors), data=data, **settings.signed)


def _input_files(vectors: Vectors, datasets: Sequence[Dataset]) -> list[Path]:
    return [*vectors.origin.files, *(file for dataset in datasets for file in dataset.files)]


def _new_words_table(rows: Sequence[NewWordRow]) -> Table:
    lines = [
        [row["word"], f"{row['analogies']:,}", decimal(row["agreement"]), row["nearest"]]
        for row in rows[:_MOST_WORDS_SHOWN]
    ]
    note = "Agreement is 1 when all of a word's predictions point the same way."
    if len(rows) > len(lines):
        note += f" These are the first {len(lines)}; the JSON has all."
    columns = [label("word"), Column("analogies"), Column("agreement"), label("nearest known word")]
    title = f"{counted(len(rows), 'new word')}, by {rows[0]['method']}"
    return Table(title, columns, lines, note)


def _holdout_table(rows: Sequence[HoldoutRow]) -> Table:
    lines = [
        [
            row["method"],
            decimal(row["mean_similarity"]),
            decimal(row["relative_error"]),
            percent(row["accuracy_at_1"]),
            percent(row["accuracy_at_10"]),
            decimal(row["mrr"]),
            f"{row['undefined']:,}",
        ]
        for row in rows
    ]
    titles = ["cosine", "relative error", "top-1", "top-10", "MRR", "undefined"]
    note = (
        "Each word is rebuilt from analogies that do not use its vector. Top-k is how often the "
        "true vector is among the k nearest to the rebuilt one, the analogies' third words aside."
    )
    title = f"{counted(rows[0]['words'], 'known word')}, removed and rebuilt"
    return Table(title, [label("method"), *map(Column, titles)], lines, note)
