"""What `align` returns."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordturn.dialect import for_caller, option
from wordturn.encoders import with_words
from wordturn.errors import ArgumentError, keeps_warnings
from wordturn.report.expansion import Expansion, picklable
from wordturn.report.table import Column, Layout, Table, label, percent, size
from wordturn.scoring.settings import Settings
from wordturn.scoring.vocabulary import read_candidates
from wordturn.search import single_threaded_blas
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import counted
from wordturn.tasks.align.fitting import ENOUGH_WORDS, Fit, PrecisionRow
from wordturn.tasks.align.moved import Moved, find_moved
from wordturn.tasks.align.sides import COMMON
from wordturn.tasks.align.translations import Translations, left_blank, translate
from wordturn.vectors import Origin, Vectors, lazy, trusted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SURE = 0.8
"""The least confidence of a pair in a dictionary that `translate` makes."""

_BLOCK = 4096
_RETRIEVALS = {
    "cosine": "cosine is the nearest word after the orthogonal map",
    "csls": "csls marks down words that are near everything",
    "translate": "translate also weighs frequency and spelling",
    "no map": "no map leaves the source as it is",
}

WordsLike = str | PathLike | Iterable[str]


class Alignment(Expansion[PrecisionRow]):
    """Two models in one space. `align` returns one.

    Attributes
    ----------
    matrix : ndarray, shape (source dimensions, target dimensions)
        The orthogonal W for which ``source[word] @ W`` lies in the target's space.
    vectors, added : Vectors
        Both vocabularies, and the mapped source words alone.
    """

    _row_keys = tuple(PrecisionRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        fit: Fit,
        settings: Settings,
        *,
        prefix: str,
        listed_pairs: int,
        skipped_lines: int,
        composable: int,
    ) -> None:
        """`listed_pairs` counts the dictionaries' pairs, and `composable` those that lack a row."""
        self._fit, self.matrix = fit, fit.matrix
        self._case, self._compose = settings.protocol.case, settings.vocabulary.compose
        source, target, _ = fit.translator.sides
        self._facts = list(_facts(fit, listed_pairs, skipped_lines, composable))
        super().__init__(
            target.vectors,
            _mapped(source.vectors, fit.matrix, prefix),
            signature,
            inputs,
            fit.rows,
            Layout(self._facts, list(_tables(fit)), list(_notes(fit, prefix))),
            pairs=listed_pairs,
            usable_pairs=fit.training_pairs + fit.test_pairs,
            training_pairs=fit.training_pairs,
            test_pairs=fit.test_pairs,
            learned_pairs=fit.learned_pairs,
            stability=fit.stability,
            skipped_lines=skipped_lines,
            prefix=prefix,
        )

    @keeps_warnings
    def translate(
        self, words: WordsLike | None = None, *, min_confidence: float | None = None
    ) -> Translations:
        """Give source words their best target word, and the chance that it is right.

        Parameters
        ----------
        words : str, iterable of str or path, optional
            A word, some words, or a file of them. With none, the result is a dictionary: the sure
            pairs among the source's 20,000 commonest words.
        min_confidence : float, optional
            Leave more doubtful words without a translation. The default is 0 for given words, and
            0.8 for a dictionary.
        """
        if min_confidence is None:
            min_confidence = SURE if words is None else 0.0
        if not 0 <= min_confidence <= 1:
            name = option("min_confidence", "CHANCE")
            raise ArgumentError(f"{name} takes a number from 0 to 1; got {min_confidence}.")
        translator = self._fit.translator
        source = translator.sides.source
        asked, files = (source.words[:COMMON], []) if words is None else _read_words(words)
        composed = with_words(source.vectors, asked, self._case, compose=self._compose)
        with single_threaded_blas():
            found = translate(translator.with_source(composed), self._fit, asked, self._case)
        rows = []
        for row in found:
            if row["confidence"] is None or row["confidence"] >= min_confidence:
                rows.append(row)
            elif words is not None:
                doubt = f"{row['target']} has a confidence of only {row['confidence']:.2f}"
                rows.append(left_blank(row["source"], doubt))
        return Translations(
            self.signature,
            [*self._inputs, *files],
            rows,
            [*self._facts, *_precision_fact(self._fit)],
            words=len(asked),
            calibration=_calibration(self._fit),
        )

    @keeps_warnings
    def moved(self, words: WordsLike | None = None) -> Moved:
        """For two models of one language, list the words whose use changed most.

        Parameters
        ----------
        words : str, iterable of str or path, optional
            A word, some words, or a file of them. The default is the 20,000 commonest words that
            both models have.
        """
        asked, files = (None, []) if words is None else _read_words(words)
        translator = self._fit.translator
        with single_threaded_blas():
            movement = find_moved(translator.sides, asked, self._case, translator.machine)
        source, target, _ = translator.sides
        facts = [("Before", size(source.vectors)), ("After", size(target.vectors))]
        return Moved(self.signature, [*self._inputs, *files], movement, facts)

    def plot(self, word: str, path: PathLike | None = None) -> "Figure":
        """Draw a word between its old and new neighbours, as `Moved.plot` does."""
        return self.moved([word]).plot(word, path)

    def save_map(self, path: PathLike) -> None:
        """Write `matrix` as a NumPy file, which `numpy.load` reads."""
        check_map_path(path)
        check_destination(path, self._inputs)
        with atomic_write(path) as file:
            np.save(file, self.matrix)


def check_map_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".npy":
        raise ArgumentError(f"The map is a NumPy file. End the name {path} in .npy.")


def _read_words(words: WordsLike) -> tuple[list[str], Sequence[Path]]:
    """A string is one word, unless it ends like a list's file name."""
    if isinstance(words, str) and not names_a_list(words):
        return [words], ()
    if not isinstance(words, str | os.PathLike):
        words = list(words)
        if not words or not all(isinstance(word, str) for word in words):
            raise ArgumentError("Expected one word or more, and nothing but words.")
    listed = read_candidates(words)
    assert listed is not None
    return listed.words, listed.files


def names_a_list(text: str) -> bool:
    """Whether a user who typed this meant a file of words."""
    path = Path(text.partition("::")[0])
    if path.suffix.lower() in (".txt", ".csv", ".tsv", ".json", ".xlsx"):
        return True
    # A file in this folder may happen to be called like a word.
    return os.path.isfile(path) and (bool(path.suffix) or os.sep in text)


def _mapped(source: Vectors, matrix: Floats, prefix: str) -> Vectors:
    """The source's words in the target's space. The rows are computed when they are needed."""
    aliases = source.origin.aliases or {}
    origin = Origin(
        files=source.origin.files,
        aliases={prefix + key: prefix + word for key, word in aliases.items()},
    )
    compute = partial(_map_rows, picklable(source), matrix, prefix)
    words = [prefix + word for word in source.words]
    return lazy(words, matrix.shape[1], compute, source.name, origin)


def _map_rows(source: Vectors, matrix: Floats, prefix: str, words: list[str]) -> Vectors:
    rows = np.empty((len(words), matrix.shape[1]), np.float32)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(words), _BLOCK):
            block = [word.removeprefix(prefix) for word in words[start : start + _BLOCK]]
            rows[start : start + _BLOCK] = source[block] @ matrix
    return trusted(words, rows, source.name, Origin())


def _facts(
    fit: Fit, listed_pairs: int, skipped_lines: int, composable: int
) -> Iterator[tuple[str, str]]:
    source, target, _ = fit.translator.sides
    for name, side in [("Source", source), ("Target", target)]:
        estimated = "; frequencies estimated, as the rows are in no such order"
        yield name, size(side.vectors) + (estimated if side.is_estimated else "")
    parts = []
    if len(fit.translator.given):
        usable = f"{fit.training_pairs + fit.test_pairs:,} usable of {listed_pairs:,}"
        parts.append(f"{usable}: {fit.training_pairs:,} to fit, {fit.test_pairs:,} to test")
    elif fit.training_pairs:
        parts.append(f"{fit.training_pairs:,} shared words to fit, {fit.test_pairs:,} to test")
    if fit.learned_pairs > 0:
        start = ", starting from the words that both have" if fit.used_shared_words else ""
        parts.append(f"{fit.learned_pairs:,} learned{start}")
    yield "Pairs", "; ".join(parts)
    if skipped_lines:
        yield "Skipped", counted(skipped_lines, "bad line")
    if any(made := [len(side.vectors.origin.composed) for side in (source, target)]):
        yield "Composed", f"{made[0]:,} source and {made[1]:,} target words"
    if composable:
        yield "Missing", f"{option('compose')} would make {counted(composable, 'more pair')} usable"


def _precision_fact(fit: Fit) -> Iterator[tuple[str, str]]:
    for row in fit.rows:
        if row["retrieval"] == "translate":
            words = counted(row["words"], "test word")
            yield "Precision", f"{percent(row['precision_at_1'])} on {words}"


def _tables(fit: Fit) -> Iterator[Table]:
    if not fit.rows:
        return
    lines = [
        [row["retrieval"], percent(row["precision_at_1"]), percent(row["precision_at_10"])]
        for row in fit.rows
    ]
    title = f"Finding the translations of {counted(fit.rows[0]['words'], 'test word')}"
    columns = [label("by"), Column("precision at 1"), Column("precision at 10")]
    note = "; ".join(_RETRIEVALS[row["retrieval"]] for row in fit.rows)
    yield Table(title, columns, lines, f"{note}.")


def _notes(fit: Fit, prefix: str) -> Iterator[str]:
    source, target, _ = fit.translator.sides
    precision = {row["retrieval"]: row["precision_at_1"] for row in fit.rows}
    if not precision:
        yield (
            "The map is stable, but its precision is unknown: words that two languages share are "
            f"no test of it. {option('test', 'FILE')} measures it on a dictionary."
        )
    elif precision.get("no map", -1) >= precision["cosine"]:
        yield "The map does no better than none: these models are in one space already."
    if source.vectors.dimensions > target.vectors.dimensions:
        yield "The source has more dimensions than the target, so the map also shortens vectors."
    yield for_caller(
        command=f"-o FILE writes both vocabularies, with the source's words as {prefix}WORD.",
        python=f"`vectors` has both vocabularies, with the source's words as {prefix}WORD.",
    )


def _calibration(fit: Fit) -> str:
    built_in = "built-in weights, which were fitted on English and German"
    words = counted(fit.calibration_words, "held-out word")
    if not fit.calibration_words:
        return f"With no translations to hold out, it rests on {built_in}."
    if fit.calibration_words < ENOUGH_WORDS:
        return f"With only {words}, it rests mostly on {built_in}."
    if fit.calibrated_on_shared:
        return (
            f"For a word that both models have, it is calibrated on {words} of that kind. For any "
            f"other, it rests on {built_in}."
        )
    return f"It is calibrated on {words} of the dictionary."
