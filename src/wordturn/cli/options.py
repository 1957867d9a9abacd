"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

VECTORS_HELP = "A vector file, a name such as glove-6b-300d, or hf:OWNER/MODEL."

VectorsArgument = Annotated[str, Argument(metavar="VECTORS", help=VECTORS_HELP)]
Word = Annotated[str, Argument(show_default=False)]

Datasets = Annotated[
    list[str] | None,
    Option(
        "--dataset",
        "-d",
        metavar="DATASET",
        help="google (default), msr, bats, or a path. Repeatable.",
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

ProtocolName = Annotated[
    str,
    Option(
        "--protocol",
        metavar="NAME",
        help="standard, pitis2016, unrestricted, gensim, word2vec or glove.",
    ),
]
Baseline = Annotated[
    str, Option(metavar="METHOD", help="The method that gains are measured against.")
]
Top = Annotated[
    int, Option("-k", min=1, metavar="N", help="Also report top-N, and keep N words a question.")
]
Case = Annotated[
    str | None,
    Option(metavar="RULE", help="Rule: look words up by fold, exact, upper or ascii-upper."),
]
Bar = Annotated[
    str | None, Option(metavar="abc", help="Rule: the inputs that cannot be answers, or none.")
]
BarTop1 = Annotated[
    str | None, Option(metavar="abc", help="Rule: the same, for the first answer alone.")
]
AcceptVariants = Annotated[
    bool | None,
    Option("--accept-variants/--no-accept-variants", help="Rule: any case variant of d is right."),
]
SkipVariants = Annotated[
    bool | None,
    Option(
        "--skip-variants/--no-skip-variants", help="Rule: pass over case variants of the inputs."
    ),
]
PositiveOnly = Annotated[
    bool | None,
    Option("--positive-only/--no-positive-only", help="Rule: an answer needs a score above 0."),
]
UnknownWrong = Annotated[
    bool, Option("--unknown-wrong", help="Rule: count uncovered questions as wrong.")
]
