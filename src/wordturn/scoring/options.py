"""The options that tasks share, in groups. Each is declared here, once.

A function that ends in `**options: Unpack[Group]` gets the group's keywords and their
documentation from `keywords.explicit`, and a command gets its flags from `cli.flags`.
`settings.resolve_options` then gathers the values into the records that lower layers take.
"""

from typing import Annotated, Any, NamedTuple, TypedDict

from wordturn.casing import Case
from wordturn.methods.names import MethodLike
from wordturn.protocol import PROTOCOLS, Protocol
from wordturn.scoring.vocabulary import CandidatesLike, Within


class Option(NamedTuple):
    help: str
    default: Any = None
    metavar: str | None = None
    """What the flag's value is: N for a count. An option with none is a switch."""
    flag: str | None = None
    """The flag, if it is not the option's name. A switch with one reverses the default."""
    flag_help: str | None = None


class LoadingOptions(TypedDict, total=False):
    limit: Annotated[int | None, Option("Use only this many rows of the vectors.", None, "N")]
    cache: Annotated[
        bool,
        Option(
            "Convert a large file once, and memory-map it from then on.",
            True,
            flag="--no-cache",
            flag_help="Neither read nor write converted vectors in the cache.",
        ),
    ]
    device: Annotated[
        str | None,
        Option("Where an encoder runs: cpu, cuda or mps. A GPU if there is one.", None, "NAME"),
    ]
    skip_bad_lines: Annotated[
        bool, Option("Go on past the lines of a file that cannot be read, and count them.", False)
    ]


class VocabularyOptions(LoadingOptions, total=False):
    case: Annotated[
        Case | None, Option("Look words up by fold, exact, upper or ascii-upper.", None, "RULE")
    ]
    compose: Annotated[
        bool, Option("Build a vector for a word with no row, from its parts.", False)
    ]
    candidates: Annotated[
        CandidatesLike,
        Option("A word list. It and the words asked about are the vocabulary.", None, "FILE"),
    ]


class SearchOptions(VocabularyOptions, total=False):
    threads: Annotated[int | None, Option("Threads to use; every core by default.", None, "N")]


class VariantOptions(SearchOptions, total=False):
    skip_variants: Annotated[
        bool | None,
        Option("Also bar an input's other cases. On by default where words are looked up by fold."),
    ]


class BarringOptions(VariantOptions, total=False):
    bar: Annotated[
        str | None,
        Option("The inputs that cannot be answers: some of the letters abc, or none.", None, "abc"),
    ]


class ProtocolOptions(VocabularyOptions, total=False):
    protocol: Annotated[
        str | Protocol,
        Option(
            f"The rules, which other options may change: {', '.join(PROTOCOLS)}.",
            "standard",
            "NAME",
        ),
    ]
    lowercase: Annotated[bool | None, Option("Put the dataset's words in lower case.")]
    like_gensim: Annotated[
        bool | None,
        Option("Copy gensim's habits: seek a non-variant among five words, and use float32."),
    ]
    unknown_wrong: Annotated[
        bool | None,
        Option(
            "Count a question with an unknown word as wrong, and give such a pair the cosine 0.",
            flag="--unknown-wrong",
        ),
    ]


class SampleOptions(SearchOptions, total=False):
    sample: Annotated[
        int | None, Option("Take this many seeded questions from each category.", None, "N")
    ]


class AnalogyOptions(SampleOptions, ProtocolOptions, BarringOptions, total=False):
    within: Annotated[
        Within | None,
        Option("Answer only with the words of the question's dataset, or category.", None, "SCOPE"),
    ]
    examples: Annotated[
        int | None,
        Option("Ask each pair once, with this many others of its category as examples.", None, "N"),
    ]
    bar_top1: Annotated[
        str | None, Option("Other inputs to bar for the first answer alone.", None, "abc")
    ]
    accept_variants: Annotated[bool | None, Option("Count any case variant of d as right.")]
    positive_only: Annotated[bool | None, Option("Count an answer only if it scores above 0.")]
    baseline: Annotated[
        MethodLike | None,
        Option(
            "The method that gains are measured against. By default it is offset, or for learned "
            "methods average:fraction=fit.",
            None,
            "METHOD",
        ),
    ]
    k: Annotated[int, Option("Also report top-k, and keep k words a question.", 10, "N", "-k")]
    client: Annotated[
        Any,
        Option(
            "A Dask client, to scan on its workers.",
            None,
            "ADDRESS",
            "--scheduler",
            "Scan on this Dask scheduler's workers.",
        ),
    ]


class EvaluationOptions(AnalogyOptions, total=False):
    raw: Annotated[bool, Option("Also measure predictions of the unnormalised vector.", False)]


def declared(group: Any) -> dict[str, Option]:
    """A group's options. With no protocol to choose, `case` and `bar` show `standard`'s values."""
    options = {name: hint.__metadata__[0] for name, hint in group.__annotations__.items()}
    rules = {} if "protocol" in options else {"case": Protocol.case, "bar": Protocol.bar}
    return {
        name: one._replace(default=rules.get(name, one.default)) for name, one in options.items()
    }
