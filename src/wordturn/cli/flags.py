"""Making a command's flags from its groups of options."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import is_dataclass
from functools import wraps
from typing import Annotated, Any, get_args

import typer

from wordturn.errors import WordturnError
from wordturn.scoring.options import Option, declared
from wordturn.support.wording import import_extra


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer `**options`, and the fields of a dataclass parameter, as flags of their own."""
    flat: list[inspect.Parameter] = []
    records: dict[str, Any] = {}
    options: dict[str, Option] = {}
    for one in inspect.signature(command).parameters.values():
        if one.kind is one.VAR_KEYWORD:
            options = declared(get_args(one.annotation)[0])
            flat += map(_flag, options, options.values())
        elif is_dataclass(one.annotation):
            records[one.name] = one.annotation
            flat += inspect.signature(records[one.name]).parameters.values()
        else:
            flat.append(one)

    @wraps(command)
    def gathered(**given: Any) -> None:
        for name, record in records.items():
            given[name] = record(*map(given.pop, inspect.signature(record).parameters))
        for name, option in options.items():
            if option.flag and not option.metavar:
                given[name] = not option.default if given[name] else option.default
        with ExitStack() as stack:
            if given.get("client") is not None:
                given["client"] = stack.enter_context(_connect(given["client"], given["threads"]))
            command(**given)

    gathered.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in flat}
    return gathered


def _flag(name: str, option: Option) -> inspect.Parameter:
    flags = [option.flag] if option.flag else []
    default = option.default
    kind: Any = str
    if option.metavar == "N":
        kind = int
    elif option.metavar is None:
        kind = bool
        # A rule that a protocol may have set needs a flag for each way. Other switches need one.
        if flags or default is not None:
            flags = flags or [f"--{name.replace('_', '-')}"]
            default = False
    shown = typer.Option(
        *flags,
        metavar=option.metavar,
        help=option.flag_help or option.help,
        min=1 if kind is int else None,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind | None, shown],
    )


def _connect(address: str, threads: int | None) -> Any:
    if threads:
        raise typer.BadParameter("the Dask workers have their own threads.", param_hint="--threads")
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        return distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordturnError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from error
