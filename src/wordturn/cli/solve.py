"""`solve` and `nearest`."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand

from wordturn.cli import options as o
from wordturn.cli.asking import Bar, Count, SkipVariants, split_vectors
from wordturn.cli.outputs import Outputs
from wordturn.methods.base import PAPER
from wordturn.methods.names import get_methods
from wordturn.protocol import Protocol
from wordturn.scoring.question import Question, refuse_learned
from wordturn.tasks.nearest import Barring, nearest_report
from wordturn.tasks.solve import solve_side_by_side

_FOR_SEVERAL_PAIRS = ("average", "rotation", "procrustes")
_SIGNS = ("+", "-", "−")


class TakesPairs(TyperCommand):
    """Reads `--pair A B` as `--pair A --pair B`: typer cannot repeat an option of two values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        rest = list(args)
        while rest and rest[0] != "--":
            spread.append(rest.pop(0))
            if spread[-1] == "--pair" and rest:
                spread += [rest.pop(0), "--pair"]
            elif spread[-1].startswith("--pair="):
                spread.append("--pair")
            if spread[-1] == "--pair" and rest:
                spread.append(rest.pop(0))
        return super().parse_args(ctx, spread + rest)


def solve(
    words: Annotated[
        list[str],
        Argument(
            metavar="[VECTORS] A B C",
            help=f"VECTORS: {o.VECTORS_HELP} Default: {o.DEFAULT_VECTORS}.",
        ),
    ],
    pair: Annotated[
        list[str] | None,
        Option(metavar="A B", help="An example pair. Repeatable; C may then be the only word."),
    ] = None,
    method: o.Methods = None,
    k: Count = 10,
    bar: Bar = "abc",
    skip_variants: SkipVariants = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Answer A : B :: C : ? by several methods.

    For example: wordturn solve man woman king
    """
    usage = "[VECTORS] C, or [VECTORS] A B C" if pair else "[VECTORS] A B C"
    vectors, (*examples, c) = split_vectors(words, (1, 3) if pair else (3,), usage)
    examples += pair or []
    if len(examples) % 2:
        raise BadParameter("it takes two words.", param_hint="--pair")
    question = Question(list(zip(examples[::2], examples[1::2], strict=True)), c)
    methods = get_methods(method or (_FOR_SEVERAL_PAIRS if len(question.pairs) > 1 else PAPER))
    if not pair:
        refuse_learned(methods)
    rules = Protocol(bar=bar, skip_variants=skip_variants)
    outputs = Outputs(json, save).check([vectors, candidates])
    table = loading.load(vectors)
    outputs.deliver(
        solve_side_by_side(
            table, question, methods, k, rules,
            compose=compose, candidates=candidates, threads=threads,
        )
    )  # fmt: skip


def nearest(
    words: Annotated[
        list[str],
        Argument(
            metavar="[VECTORS] EXPRESSION",
            help=f"VECTORS: {o.VECTORS_HELP} Default: {o.DEFAULT_VECTORS}.",
        ),
    ],
    k: Count = 10,
    keep_inputs: Annotated[
        bool, Option("--keep-inputs", help="Let the expression's own words be answers.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="WORD", help="Another word to leave out. Repeatable.")
    ] = None,
    skip_variants: SkipVariants = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """List the words nearest to a word, or to a sum of words.

    For example: wordturn nearest "king - man + woman"
    """
    vectors, (expression,) = split_vectors(_rejoined(words), (1,), '[VECTORS] "EXPRESSION"')
    outputs = Outputs(json, save).check([vectors, candidates])
    barring = Barring(exclude or [], keep_inputs, skip_variants)
    table = loading.load(vectors)
    outputs.deliver(
        nearest_report(
            table, expression, k, barring, compose=compose, candidates=candidates, threads=threads
        )
    )


def _rejoined(arguments: list[str]) -> list[str]:
    """Put together an expression that was typed without quotes, which the shell has split."""
    for start in (0, 1):
        parts = arguments[start:]
        if len(parts) % 2 and all(sign in _SIGNS for sign in parts[1::2]):
            return [*arguments[:start], " ".join(parts)]
    return arguments
