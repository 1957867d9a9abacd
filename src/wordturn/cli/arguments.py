"""Arguments that several commands share."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from wordturn.cli.console import tell
from wordturn.support.wording import some

DEFAULT_VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"
VECTORS_HELP = "A vector file, a name such as glove-6b-300d, hf:OWNER/MODEL or spacy:NAME."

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
Names = Annotated[
    list[str] | None,
    Option("--name", metavar="NAME", help="A short name. Give one for each set, in their order."),
]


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
