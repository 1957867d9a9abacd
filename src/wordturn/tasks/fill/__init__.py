"""`fill`: the targets of many words, from a few examples, each with its chance of being right."""

from collections.abc import Iterable
from typing import Any, Unpack

from wordturn.errors import ArgumentError
from wordturn.formats import VectorsLike
from wordturn.report.table import size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SearchOptions
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_data, describe_vectors, sign
from wordturn.support.wording import counted
from wordturn.tasks.fill.filler import Filler
from wordturn.tasks.fill.result import Filled
from wordturn.tasks.fill.sheet import read_sheet

__all__ = ["Filled", "fill"]


@explicit
def fill(
    vectors: VectorsLike,
    examples: Any,
    words: Iterable[str] | None = None,
    *,
    min_confidence: float = 0.5,
    **options: Unpack[SearchOptions],
) -> Filled:
    """Learn a relation from examples, by their vectors and their spelling, and apply it to words.

    A word is its own answer only if an example is unchanged too. An example's target may answer
    again, as `euro` does for many countries. With `candidates`, nothing else can be an answer.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    examples : list of (str, str), dict, data frame or path
        Pairs of a source and its target. In a table or data frame, a row with a blank target is
        one to fill in, and so is a row that still holds an earlier run's guess.
    words : list or column of str, optional
        The words to fill in, if they are not among the rows of `examples`.
    min_confidence : float
        In the filled table, an answer that is less likely than this to be right is only suggested.
        The result's `rows` have the best guess whatever its confidence.

    Returns
    -------
    Filled
        A `Report` with a row for each word. A word that nothing can answer gets None and a note.

    Examples
    --------
    >>> examples = [("france", "paris"), ("japan", "tokyo"), ("peru", "lima")]
    >>> model = "hf:sentence-transformers/all-MiniLM-L6-v2"
    >>> fill(model, examples, ["kenya"]).rows[0]["target"]  # doctest: +SKIP
    'nairobi'
    """
    if not 0 <= min_confidence <= 1:
        raise ArgumentError(f"min_confidence must be from 0 to 1; got {min_confidence}.")
    settings, sheet = resolve_options(options), read_sheet(examples, words)
    every_word = {*filter(None, sheet.words), *(word for pair in sheet.examples for word in pair)}
    filler = Filler(settings.load(vectors), every_word, settings)
    sheet = sheet.without_header(filler.bears_out)
    pairs = list(dict.fromkeys(sheet.examples))
    usable = filler.require_usable(pairs, sheet.encoding_advice)
    answers, checked = filler.fill(pairs, sheet.words)

    signed = {
        "vectors": describe_vectors(filler.vectors),
        "examples": describe_data(str(len(pairs)), pairs),
    }
    used = counted(len(pairs), "pair")
    if usable < len(pairs):
        used = f"{usable:,} of {used}; the rest have a missing word"
    facts = [("Vectors", size(filler.vectors)), ("Examples", used)]
    files = [*filler.vectors.origin.files, *sheet.files]
    if listed := settings.vocabulary.candidates:
        signed["candidates"] = describe_data(str(len(listed.words)), listed.words)
        facts.append(("Answers", f"only the {counted(len(set(listed.words)), 'candidate')}"))
        files += listed.files
    signed["min-confidence"] = f"{min_confidence:g}"
    return Filled(
        sign(**signed, **settings.signed),
        files,
        [answers[word].copy() for word in sheet.words],
        sheet=sheet,
        facts=facts,
        checked=checked,
        min_confidence=min_confidence,
    )
