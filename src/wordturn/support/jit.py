"""The one way that wordturn compiles a function. Importing this module imports numba."""

import ast
import hashlib
import sys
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
    # this, an upgrade that changed just a helper or a constant would go on running the old code.
    function.__qualname__ += _digest_of_sources(function.__module__)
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
def _digest_of_sources(module: str) -> str:
    """A digest of a module and of all that it imports from wordturn, directly or not."""
    digest = hashlib.sha256()
    names = [module]
    for name in names:  # The list grows as imports are found.
        source, imported = _read(name)
        digest.update(source)
        names += sorted((imported & sys.modules.keys()) - set(names))
    return f"_{digest.hexdigest()[:10]}"


@cache
def _read(module: str) -> tuple[bytes, set[str]]:
    """A module's source, and the names in wordturn that it imports, of modules or not."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported: set[str] = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("wordturn."):
            imported.add(str(node.module))
            imported.update(f"{node.module}.{alias.name}" for alias in node.names)
    return source, imported
