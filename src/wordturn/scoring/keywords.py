"""Showing a group of options as a function's own keywords, and catching slips in a call."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, get_args

from wordturn.errors import CallError, keeps_warnings
from wordturn.scoring.options import declared
from wordturn.support.wording import suggestion

Function = TypeVar("Function", bound=Callable[..., Any])

GET_VECTORS = "Get some with vectors = wt.load('hf:sentence-transformers/all-MiniLM-L6-v2')."


def explicit(task: Function, hint: str = "") -> Function:
    """Spell out a function's or a class's `**options` in its signature and its docstring.

    What the function returns also keeps the warnings of the call. `hint` follows the message for
    too many arguments.
    """
    function: Any = task.__init__ if isinstance(task, type) else task  # type: ignore[misc]
    signature = inspect.signature(function)
    *parameters, rest = signature.parameters.values()
    (group,) = get_args(rest.annotation)
    options = declared(group)
    for name, option in options.items():
        kind = get_args(group.__annotations__[name])[0]
        parameters.append(
            inspect.Parameter(name, rest.KEYWORD_ONLY, default=option.default, annotation=kind)
        )
    names = [one.name for one in parameters]
    positional = [one.name for one in parameters if one.kind is not one.KEYWORD_ONLY]
    recorded = keeps_warnings(function)

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) > len(positional):
            usage = ", ".join(name for name in positional if name != "self")
            raise CallError(f"Expected wt.{task.__name__}({usage}), then only keywords.{hint}")
        spelled = {_spelled(name, names, task.__name__): value for name, value in keywords.items()}
        if len(spelled) < len(keywords):
            raise CallError(f"Of {', '.join(keywords)}, two name one argument. Give one of them.")
        return recorded(*arguments, **spelled)

    checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    entries = "".join(f"\n{name}\n    {option.help}" for name, option in options.items())
    documented = re.sub(
        r"(?s)Parameters\n-+\n.*?(?=\n\n|\Z)",
        lambda found: found[0] + entries,
        inspect.getdoc(task) or "",
        count=1,
    )
    if isinstance(task, type):
        task.__init__, task.__doc__ = checked, documented  # type: ignore[misc]
        return task
    checked.__doc__ = documented
    return checked  # type: ignore[return-value]


def _spelled(name: str, names: list[str], task: str) -> str:
    """The keyword as the function has it. `method` and `dataset` work with an s or without."""
    stem = name.removesuffix("s")
    for spelling in [name, stem, f"{stem}s"] if stem in ("method", "dataset") else [name]:
        if spelling in names:
            return spelling
    known = [name for name in names if name != "self"]
    advice = suggestion(name, known) or f" It takes {', '.join(known)}."
    raise CallError(f"wt.{task} has no argument {name!r}.{advice}")
