"""The one way that wordturn compiles a function. Importing this module imports numba."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so reference counting (_nrt) would be pure cost.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk if any place is writable."""
    # Numba names its cache after the function, and checks only the function's own file. Without
    # this, an upgrade that changed just a helper would go on running the old code.
    function.__qualname__ += _digest_of_sources(Path(function.__code__.co_filename).parent)
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a helper that only compiled code calls, and always inline it there."""
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    )


@cache
def _digest_of_sources(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in [Path(__file__), *sorted(folder.glob("*.py"))])
    return f"_{hashlib.sha256(sources).hexdigest()[:10]}"
