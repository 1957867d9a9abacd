"""Arguments that several commands share."""

import os
import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand

from wordturn.cli.console import tell
from wordturn.formats.published import MODELS
from wordturn.support.wording import quoted, some, suggestion

DEFAULT_VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"
VECTORS_HELP = "A vector file, a name such as glove-6b-300d, hf:OWNER/MODEL or spacy:NAME."
_PATH_OR_MODEL = re.compile(r"^(hf|spacy):.|.::.|\w[/\\]\w|^[.~]*[/\\]\w|\w\.[^\W\d]\w+$")

VectorsArgument = Annotated[str, Argument(metavar="VECTORS", help=VECTORS_HELP)]
OptionalVectors = Annotated[
    str | None, Argument(metavar="[VECTORS]", help=f"{VECTORS_HELP} Default: {DEFAULT_VECTORS}.")
]

Datasets = Annotated[
    list[str] | None,
    Option(
        "--dataset",
        "-d",
        metavar="DATASET",
        help="A path, or a name from `wordturn datasets`; google by default. Repeatable.",
    ),
]
Methods = Annotated[
    list[str] | None,
    Option(
        "--method",
        "-m",
        metavar="METHOD",
        help="A method, such as rotation, cosmul or damped:fraction=0.3; or 'paper' or "
        "'controls' for four each. Repeatable.",
    ),
]
Count = Annotated[int, Option("-k", min=1, metavar="N", help="Answers to show.")]
Summary = Annotated[bool, Option("--summary", help="Make --save write the leading table alone.")]
Names = Annotated[
    list[str] | None,
    Option("--name", metavar="NAME", help="A short name. Give one for each set, in their order."),
]


class PlainUsage(TyperCommand):
    """Shows each argument as its metavar has it. Typer would add brackets and dots of its own."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (one for one in self.params if one.param_type_name == "argument")
        return ["[OPTIONS]", *(str(one.metavar) for one in arguments)]


def or_default(vectors: str | None) -> str:
    if vectors is None:
        tell(f"No vectors given: using the token table of {DEFAULT_VECTORS}.")
    return DEFAULT_VECTORS if vectors is None else vectors


def named(sources: list[str], names: list[str] | None) -> list[str] | dict[str, str]:
    if names and not len(sources) == len(names) == len(set(filter(str.strip, names))):
        wanted = "one name" if len(sources) == 1 else f"{len(sources)} different names"
        problem = f"give {wanted}, in the order of the vectors; got {some(names)}."
        raise BadParameter(problem, param_hint="--name")
    return dict(zip(names, sources, strict=True)) if names else sources


def words_after_vectors(words: str, more: str = "") -> Any:
    text = f"VECTORS: {VECTORS_HELP} Default: {DEFAULT_VECTORS}. {more}"
    return Argument(metavar=f"[VECTORS] {words}", help=text.strip())


def split_vectors(
    arguments: Sequence[str], counts: Collection[int], usage: str
) -> tuple[str | None, list[str]]:
    """The vectors, or None for the default, and the words, which must number one of `counts`.

    The number of arguments decides where it can, and otherwise the first argument does. One that
    could have been meant as vectors is never taken for a word in silence.
    """
    if not arguments:
        raise BadParameter(f"expected {usage}.")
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
