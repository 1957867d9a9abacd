"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wordturn import formats
from wordturn.cli.console import tell
from wordturn.protocol import Protocol
from wordturn.vectors import Vectors

DEFAULT_VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"
VECTORS_HELP = "A vector file, a name such as glove-6b-300d, hf:OWNER/MODEL or spacy:NAME."

VectorsArgument = Annotated[str, Argument(metavar="VECTORS", help=VECTORS_HELP)]
OptionalVectors = Annotated[
    str | None, Argument(metavar="[VECTORS]", help=f"{VECTORS_HELP} Default: {DEFAULT_VECTORS}.")
]
Word = Annotated[str, Argument(show_default=False)]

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
Baseline = Annotated[
    str, Option(metavar="METHOD", help="The method that gains are measured against.")
]
Top = Annotated[
    int, Option("-k", min=1, metavar="N", help="Also report top-N, and keep N words a question.")
]
Limit = Annotated[
    int | None, Option(min=1, metavar="N", help="Use only the first N rows of the vectors.")
]
Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="Threads to use; every core by default.")
]
NoCache = Annotated[
    bool, Option("--no-cache", help="Neither read nor write converted vectors in the cache.")
]
Json = Annotated[
    str | None, Option("--json", metavar="FILE", help="Write JSON; - for standard output.")
]
Save = Annotated[
    list[Path] | None,
    Option(
        "--save",
        metavar="FILE",
        help="Write the tables as .csv, .jsonl, .md, .tex or .txt. Repeatable.",
    ),
]
Html = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Write a self-contained HTML report.")
]
Questions = Annotated[
    list[Path] | None,
    Option(
        "--questions", metavar="FILE", help="Write every question's result, in --save's formats."
    ),
]
ErrorsOnly = Annotated[
    bool, Option("--errors-only", help="Keep only the wrong answers in --questions.")
]
Details = Annotated[bool, Option("--details", help="Print every table, not only the first.")]
Sample = Annotated[
    int | None, Option(min=1, metavar="N", help="Take a seeded N questions from each category.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Scan on this Dask scheduler's workers.")
]
Compose = Annotated[
    bool, Option("--compose", help="Build vectors for words that have no row, from their parts.")
]
Candidates = Annotated[
    str | None,
    Option(metavar="FILE", help="A word list. It and the words asked about are the vocabulary."),
]
Device = Annotated[
    str | None,
    Option(metavar="NAME", help="Where an encoder runs: cpu, cuda or mps. A GPU if there is one."),
]
SkipBadLines = Annotated[
    bool, Option("--skip-bad-lines", help="Go on past lines that cannot be read, and count them.")
]


@dataclass(frozen=True)
class Loading:
    """The options of every command that reads vectors."""

    limit: Limit = None
    no_cache: NoCache = False
    device: Device = None
    skip_bad_lines: SkipBadLines = False

    def load(self, source: str | None, *, mapped: bool = False) -> Vectors:
        """`mapped` asks for a store, which Dask workers can read."""
        if source is None:
            source = DEFAULT_VECTORS
            tell(f"No vectors given: using the token table of {source}.")
        options = formats.Loading(
            self.limit, not self.no_cache, self.device, self.skip_bad_lines, mapped
        )
        return formats.as_vectors(source, options)


def _rule(*flags: str, help: str, metavar: str | None = None) -> Any:
    return Option(*flags, metavar=metavar, help=f"Rule: {help}")


@dataclass(frozen=True)
class Rules:
    """A named protocol, and changes to its rules."""

    protocol: Annotated[
        str,
        Option(
            metavar="NAME", help="standard, pitis2016, unrestricted, gensim, word2vec or glove."
        ),
    ] = "standard"
    case: Annotated[
        str | None,
        _rule(metavar="RULE", help="look words up by fold, exact, upper or ascii-upper."),
    ] = None
    lowercase: Annotated[bool | None, _rule(help="put the questions in lower case.")] = None
    bar: Annotated[
        str | None, _rule(metavar="abc", help="the inputs that cannot be answers, or none.")
    ] = None
    bar_top1: Annotated[
        str | None, _rule(metavar="abc", help="the same, for the first answer alone.")
    ] = None
    accept_variants: Annotated[bool | None, _rule(help="any case variant of d is right.")] = None
    skip_variants: Annotated[bool | None, _rule(help="pass over the inputs' case variants.")] = None
    positive_only: Annotated[bool | None, _rule(help="an answer needs a score above 0.")] = None
    unknown_wrong: Annotated[
        bool, _rule("--unknown-wrong", help="count uncovered questions as wrong.")
    ] = False

    def chosen(self, limit: int | None) -> Protocol:
        given = {**asdict(self), "limit": limit}
        changes = {rule: value for rule, value in given.items() if value is not None}
        return Protocol.named(changes.pop("protocol"), **changes)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as options, and gather them again."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [one for p in own for one in fields.get(p.name, {p.name: p}).values()]

    @wraps(command)
    def gathered(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    gathered.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in flat}
    return gathered
