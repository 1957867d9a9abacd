"""`plot` and `explore`, which write something to look at."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o
from wordturn.tasks.plot.listed import plot_pairs


def plot(
    words: Annotated[
        list[str] | None,
        a.words_after_vectors(
            "[A B C [D]]", "D: the right answer; without it, each method's own is drawn."
        ),
    ] = None,
    *,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    method: a.Methods = None,
    circle: Annotated[
        bool, Option("--circle", help="Draw the flat picture of the paper's Figure 1.")
    ] = False,
    pairs: Annotated[
        str | None,
        Option(metavar="FILE", help="Draw this file's or dataset's pairs, in place of A B C."),
    ] = None,
    category: Annotated[
        str | None, Option(metavar="NAME", help="The category to draw, if --pairs has several.")
    ] = None,
    shuffled: Annotated[
        bool, Option("--shuffled", help="Draw shuffled pairs too, as a control.")
    ] = False,
    **options: Unpack[o.BarringOptions],
) -> None:
    """Draw A : B :: C : D on the unit sphere, or a relation's pairs as arrows.

    For example: wordturn plot man woman king -o king.png
    """
    words = words or []
    if pairs is None:
        if category or shuffled:
            raise BadParameter("--category and --shuffled need --pairs FILE.")
        vectors, given = a.split_vectors(words, (3, 4), "[VECTORS] A B C [D], or --pairs FILE")
        Outputs().check([vectors], options, output)
        source = a.or_default(vectors)
        wt.plot(source, *given, methods=method, circle=circle, path=output, **options)
    else:
        searching = [options.get(name) for name in ("bar", "skip_variants", "candidates")]
        if words[1:] or method or circle or searching != ["abc", None, None]:
            raise BadParameter(
                "it answers no question, so it takes no words, --method, --circle, --bar, "
                "--skip-variants or --candidates.",
                param_hint="--pairs",
            )
        vectors = words[0] if words else None
        Outputs().check([vectors, pairs], options, output)
        plot_pairs(a.or_default(vectors), pairs, category, shuffled, output, options)
    tell(f"Wrote {output}")


def explore(
    vectors: a.OptionalVectors = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("explorer.html"),
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Write a page on which to try analogies by hand.

    It needs no server and no network, and holds the first 30,000 words unless --limit or
    --candidates says otherwise.
    """
    Outputs().check([vectors], options, output)
    page = wt.explore(a.or_default(vectors), **options)
    page.save(output)
    tell(f"Wrote {output}: {page}. Open it in a browser.")
