"""The `wordturn` command: arguments, progress bars and exit codes. The logic is all below."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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
from wordturn.cli.arguments import PlainUsage
from wordturn.dialect import in_command
from wordturn.errors import WordturnError

COMMANDS_BY_JOB: dict[str, list[Callable[..., None]]] = {
    "Start here": [solve.solve, evaluate.evaluate, fill.fill],
    "Look at words and relations": [solve.nearest, solve.pairs, plot.explore, plot.plot],
    "Score and compare vectors": [
        compare.compare,
        compare.similarity,
        fill.choose,
        layers.layers,
        evaluate.regularity,
    ],
    "Translate and add words": [growth.align, growth.expand],
    "Check the paper": [paper.reproduce, paper.semeval],
    "Look after files": [files.info, files.convert, files.datasets, files.cache],
}


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, functions in COMMANDS_BY_JOB.items():
            names = [function.__name__ for function in functions]
            rows = [(name.ljust(width), self._summary(name)) for name in names]
            with formatter.section(job):
                formatter.write_dl(rows)

    def _summary(self, name: str) -> str:
        """The first line of a command's help, which is wrapped and never cut short."""
        return (self.commands[name].help or "").partition("\n")[0]


app = typer.Typer(
    cls=_GroupedHelp,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in chain.from_iterable(COMMANDS_BY_JOB.values()):
    _parser = solve.TakesPairs if _command is solve.solve else PlainUsage
    app.command(cls=_parser)(flags.with_flags(_command))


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

    Try `wordturn solve man woman king`. `wordturn COMMAND --help` explains a command.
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
