"""The `wordturn` command: arguments, progress bars and exit codes. The logic is all below."""

import atexit
import errno
import gc
import io
import os
import sys
from typing import Annotated

import typer

from wordturn._version import __version__
from wordturn.cli import (
    compare,
    console,
    evaluate,
    files,
    fill,
    flags,
    growth,
    layers,
    paper,
    plot,
    solve,
)
from wordturn.dialect import in_command
from wordturn.errors import WordturnError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    evaluate.evaluate,
    solve.solve,
    solve.nearest,
    solve.pairs,
    fill.fill,
    fill.choose,
    plot.explore,
    compare.compare,
    compare.similarity,
    layers.layers,
    evaluate.regularity,
    paper.semeval,
    plot.plot,
    paper.reproduce,
    growth.expand,
    growth.align,
    files.datasets,
    files.info,
    files.convert,
    files.cache,
):
    app.command(cls=solve.TakesPairs if _command is solve.solve else None)(
        flags.with_flags(_command)
    )


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wordturn {__version__}")
        raise typer.Exit


@app.callback()
def _wordturn(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact, fast word-vector analogies, by offset and by rotation.

    Start with `wordturn evaluate`, which needs no arguments.
    """


@in_command()
def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # The process is ours. Imports make many objects that live to its end, and searching them
        # for garbage, meanwhile and on exit, would take a fifth of a short command's time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a narrow encoding. A terminal's own must not cost the result,
            # and a failed write must show at once.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
    try:
        with console.attended():
            app(arguments, prog_name="wordturn")
    except WordturnError as error:
        console.tell(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        # The library reports a full disk under its own files, so this one is under the output.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        console.tell(f"Error: cannot write the output: {error.strerror}. Free some space.")
        # Otherwise Python would try to write the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except MemoryError:
        console.tell("Error: out of memory. Try --limit, or fewer methods or questions at a time.")
        sys.exit(1)
