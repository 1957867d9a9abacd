"""`solve`, `nearest` and `pairs`, which ask about a few words."""

from typing import Annotated, Any, Unpack

from typer import BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import Outputs
from wordturn.methods.base import PAPER
from wordturn.scoring import options as o

_FOR_SEVERAL_PAIRS = ("average", "rotation", "procrustes")
_SIGNS = ("+", "-", "−")


class TakesPairs(a.PlainUsage):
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
    words: Annotated[list[str], a.words_after_vectors("A B C")],
    pair: Annotated[
        list[str] | None,
        Option(metavar="A B", help="An example pair. Repeatable; C may then be the only word."),
    ] = None,
    method: a.Methods = None,
    k: a.Count = 10,
    *,
    outputs: Outputs,
    **options: Unpack[o.BarringOptions],
) -> None:
    """Answer A : B :: C : ? by several methods.

    For example: wordturn solve man woman king

    The method consensus is the most accurate, from one pair or several.
    """
    usage = "[VECTORS] C, or [VECTORS] A B C" if pair else "[VECTORS] A B C"
    vectors, (*examples, c) = a.split_vectors(words, (1, 3) if pair else (3,), usage)
    examples += pair or []
    if len(examples) % 2:
        raise BadParameter("it takes two words.", param_hint="--pair")
    asked: list[Any] = [examples[::2], examples[1::2]] if pair else examples
    methods = method or (_FOR_SEVERAL_PAIRS if len(examples) > 2 else PAPER)
    outputs.check([vectors], options)
    outputs.deliver(wt.solve(a.or_default(vectors), asked[0], asked[1], c, methods, k, **options))


def nearest(
    words: Annotated[list[str], a.words_after_vectors("EXPRESSION")],
    k: a.Count = 10,
    keep_inputs: Annotated[
        bool, Option("--keep-inputs", help="Let the expression's own words be answers.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="WORD", help="Another word to leave out. Repeatable.")
    ] = None,
    *,
    outputs: Outputs,
    **options: Unpack[o.VariantOptions],
) -> None:
    """List the words nearest to a word, or to a sum of words.

    For example: wordturn nearest "king - man + woman"
    """
    vectors, (expression,) = a.split_vectors(_rejoined(words), (1,), '[VECTORS] "EXPRESSION"')
    outputs.check([vectors], options)
    source = a.or_default(vectors)
    left_out = exclude or []
    outputs.deliver(
        wt.nearest(source, expression, k, exclude=left_out, keep_inputs=keep_inputs, **options)
    )


def pairs(
    words: Annotated[list[str], a.words_after_vectors("A B")],
    k: a.Count = 30,
    *,
    outputs: Outputs,
    **options: Unpack[o.SearchOptions],
) -> None:
    """Find other pairs of words that are related as A is to B.

    For example: wordturn pairs man woman
    """
    vectors, (source, target) = a.split_vectors(words, (2,), "[VECTORS] A B")
    outputs.check([vectors], options)
    outputs.deliver(wt.pairs(a.or_default(vectors), source, target, k, **options))


def _rejoined(arguments: list[str]) -> list[str]:
    """Put together an expression that was typed without quotes, which the shell has split."""
    for start in (0, 1):
        parts = arguments[start:]
        if len(parts) % 2 and all(sign in _SIGNS for sign in parts[1::2]):
            return [*arguments[:start], " ".join(parts)]
    return arguments
