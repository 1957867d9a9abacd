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
from wordturn.support.wording import counted, quoted
from wordturn.tasks.fill.filler import Filler
from wordturn.tasks.fill.forms import read_form
from wordturn.tasks.fill.result import Filled, FillRow

__all__ = ["Filled", "fill"]


@explicit
def fill(
    vectors: VectorsLike,
    examples: Any,
    words: Iterable[str] | None = None,
    *,
    min_confidence: float = 0.0,
    **options: Unpack[SearchOptions],
) -> Filled:
    """Learn a relation from examples by `consensus`, and give each word its target.

    A word and its case variants never answer for it. An example's target may, as `euro` does for
    many countries. `candidates` is a closed set: nothing else can be an answer.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    examples : list of (str, str), dict, data frame or path
        Pairs of a source and its target. Of a table or data frame, the columns `source` and
        `target` are read, or else the first two. A row with a blank target is one to fill in.
    words : list or column of str, optional
        The words to fill in, if they are not among the rows of `examples`.
    min_confidence : float
        Leave an answer blank if its chance of being right is lower than this.

    Returns
    -------
    Filled
        A `Report` with a row for each word. An unknown word gets a blank and a note.

    Examples
    --------
    >>> examples = [("france", "paris"), ("japan", "tokyo"), ("peru", "lima")]
    >>> model = "hf:sentence-transformers/all-MiniLM-L6-v2"
    >>> fill(model, examples, ["kenya"]).rows[0]["target"]  # doctest: +SKIP
    'nairobi'
    """
    if not 0 <= min_confidence <= 1:
        raise ArgumentError(f"min_confidence must be from 0 to 1; got {min_confidence}.")
    settings, form = resolve_options(options), read_form(examples, words)
    if words is None and not form.words:
        raise ArgumentError("There is nothing to fill in. Add words whose second cell is blank.")
    filler = Filler(settings.load(vectors), form.examples, form.words, settings)
    answers, table = filler.answers(form.words), filler.vectors
    listed = settings.vocabulary.candidates
    signature = sign(
        vectors=describe_vectors(table),
        examples=describe_data(str(len(filler.examples)), filler.examples),
        **({"candidates": describe_data(str(len(listed.words)), listed.words)} if listed else {}),
        **({"min-confidence": f"{min_confidence:g}"} if min_confidence else {}),
        **settings.signed,
    )
    used, total = len(filler.examples), len(set(form.examples))
    facts = [("Vectors", size(table)), ("Examples", counted(used, "pair"))]
    if used < total:
        facts[1] = "Examples", f"{used:,} of {counted(total, 'pair')}; the rest have a missing word"
    if filler.candidates is not None:
        facts.append(("Answers", f"only the {counted(len(filler.candidates), 'candidate')}"))
    rows = [_unless_doubtful(answers[word], min_confidence) for word in form.words]
    files = [*table.origin.files, *form.files, *(listed.files if listed else ())]
    return Filled(signature, files, rows, form, facts, filler.checked())


def _unless_doubtful(row: FillRow, least: float) -> FillRow:
    if row["target"] is None or (row["confidence"] or 0) >= least:
        return row.copy()
    return row | {"target": None, "note": f"too doubtful: perhaps {quoted(row['target'])}"}
