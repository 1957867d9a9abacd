"""What `solve`, `nearest` and `plot` share: words that may or may not follow a name of vectors."""

import os
import re
from collections.abc import Collection, Sequence
from typing import Annotated

from typer import BadParameter, Option

from wordturn.cli.console import tell
from wordturn.formats.published import MODELS
from wordturn.support.wording import quoted, suggestion

Count = Annotated[int, Option("-k", min=1, metavar="N", help="Answers to show.")]

_PATH_OR_MODEL = re.compile(r"^(hf|spacy):.|.::.|\w[/\\]\w|^[.~]*[/\\]\w|\w\.[^\W\d]\w+$")


def split_vectors(
    arguments: Sequence[str], counts: Collection[int], usage: str
) -> tuple[str | None, list[str]]:
    """The vectors, or None for the default, and the words, which must number one of `counts`.

    The number of arguments decides where it can, and otherwise the first argument does. One that
    could have been meant as vectors is never taken for a word in silence.
    """
    first, *rest = arguments
    fits_with, fits_without = len(rest) in counts, len(arguments) in counts
    if fits_with and (not fits_without or _names_vectors(first) or os.path.exists(first)):
        return first, rest
    if not fits_without:
        raise BadParameter(f"expected {usage}; got {len(arguments)} arguments.")
    if _names_vectors(first):
        raise BadParameter(
            f"expected {usage}, and {quoted(first)} looks like vectors, so a word is missing. "
            "If it is a word, name the vectors before it."
        )
    if fits_with:
        tell(f"There is no file or model {quoted(first)}, so it is taken as the first word.")
    elif os.path.exists(first):
        tell(f"{quoted(first)} is taken as a word, not as the file or folder of that name.")
    return None, list(arguments)


def _names_vectors(text: str) -> bool:
    """Whether it is written like a file or a model, even one that does not exist."""
    return bool(_PATH_OR_MODEL.search(text) or suggestion(text, list(MODELS)))
