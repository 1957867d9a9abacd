"""`expand` and `align`, which bring new words into a vocabulary."""

from pathlib import Path
from typing import Annotated, Any, Unpack

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.formats.writing import choose_format
from wordturn.report import figures
from wordturn.report.base import inputs_of
from wordturn.scoring import options as o
from wordturn.support.wording import quoted
from wordturn.tabular.word_lists import read_words
from wordturn.tasks.align import Moved
from wordturn.tasks.align.result import SURE, check_map_path, names_a_list
from wordturn.tasks.expand import HOLDOUT_METHODS

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write the enlarged vectors: .vec, .bin or .wt."),
]


def expand(
    vectors: a.VectorsArgument,
    analogies: Annotated[
        str, Argument(metavar="ANALOGIES", help="A file of analogies, or a dataset's name.")
    ],
    output: Output = None,
    method: a.Methods = None,
    holdout: Annotated[
        bool,
        Option("--holdout", help="Instead, rebuild known words, and report how near they land."),
    ] = False,
    *,
    outputs: Outputs,
    **options: Unpack[o.SampleOptions],
) -> None:
    """Add new words, built from analogies.

    Each analogy has three known words and then a new one. The default method is offset.
    """
    if holdout == (output is not None):
        raise BadParameter("give either -o FILE, to write new words, or --holdout.")
    if output:
        choose_format(output)
    outputs.check([vectors, analogies], options, output)
    if output is None:
        outputs.deliver(wt.holdout(vectors, analogies, method or HOLDOUT_METHODS, **options))
        return
    result = wt.expand(vectors, analogies, method or "offset", **options)
    outputs.check(inputs_of(result), {}, output)
    result.save_vectors(output)
    outputs.deliver(result)
    tell(f"Wrote {output}")


def align(
    source: Annotated[str, Argument(metavar="SOURCE", help="The vectors to map.")],
    target: Annotated[str, Argument(metavar="TARGET", help="The vectors whose space they go to.")],
    words: Annotated[
        list[str] | None,
        Argument(metavar="[WORDS]", help="After --translate or --moved: words, or a file of them."),
    ] = None,
    dictionary: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A source word and a target word on each line. Default: the words that both have.",
        ),
    ] = None,
    translate: Annotated[
        bool,
        Option("--translate", help="Translate WORDS. With none, make a dictionary of sure pairs."),
    ] = False,
    min_confidence: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            metavar="CHANCE",
            help=f"Leave more doubtful words untranslated. Default: 0, or {SURE} with no WORDS.",
        ),
    ] = None,
    moved: Annotated[
        bool, Option("--moved", help="List the words whose use changed most, or measure WORDS.")
    ] = False,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the first word of --moved, as .png, .svg or .pdf."),
    ] = None,
    output: Output = None,
    map_file: Annotated[
        Path | None, Option("--map", metavar="FILE", help="Write the orthogonal matrix, as .npy.")
    ] = None,
    test: Annotated[
        str,
        Option(
            metavar="SHARE|FILE",
            help="The share of source words to hold out, or a test dictionary.",
        ),
    ] = "0.2",
    prefix: Annotated[
        str, Option(metavar="TEXT", help="Put before each source word in the output.")
    ] = "src:",
    csls: Annotated[bool, Option(help="Give the precision by CSLS alone a row too.")] = True,
    *,
    outputs: Outputs,
    **options: Unpack[o.SearchOptions],
) -> None:
    """Translate between two models, or see which words moved.

    For example: wordturn align english.vec german.vec --translate dog house

    --candidates limits the target's vocabulary. The other options apply to both sides.
    """
    if translate and moved:
        raise BadParameter("give --translate or --moved, but not both.")
    if words and not (translate or moved):
        raise BadParameter(
            f"{quoted(words[0])} needs --translate, --moved or --dictionary before it."
        )
    if min_confidence is not None and not translate:
        raise BadParameter("it needs --translate.", param_hint="--min-confidence")
    if plot and not moved:
        raise BadParameter("it needs --moved.", param_hint="--plot")
    if output:
        choose_format(output)
    if map_file:
        check_map_path(map_file)
    if plot:
        figures.format_of(plot)
    written = [path for path in (output, map_file, plot) if path]
    inputs = [source, target, dictionary, test, *(words or [])]
    outputs.check(inputs, options)
    for path in written:
        outputs.check(inputs, options, path)
    asked = _asked(words) if words else None

    alignment = wt.align(
        source, target, dictionary, test=_share_or_file(test), prefix=prefix, csls=csls, **options
    )
    report: wt.Report[Any] = alignment
    if translate:
        report = alignment.translate(asked, min_confidence=min_confidence)
    elif moved:
        report = alignment.moved(asked)
    for path in written:
        outputs.check(inputs_of(report), {}, path)
    if output:
        alignment.save_vectors(output)
    if map_file:
        alignment.save_map(map_file)
    if plot and isinstance(report, Moved):
        report.plot(path=plot)
    outputs.deliver(report)
    if written:
        tell(f"Wrote {', '.join(map(str, written))}")


def _asked(arguments: list[str]) -> list[str]:
    """The words of each file, and the others, which commas may separate."""
    words = []
    for argument in arguments:
        if names_a_list(argument):
            words += read_words(argument)
        else:
            words += [word.strip() for word in argument.split(",") if word.strip()] or [argument]
    return words


def _share_or_file(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
