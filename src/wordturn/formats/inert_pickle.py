"""Reading a pickle's data without running any of it.

Every global that the pickle names becomes a stand-in that only records what it is given. Nothing
is imported, and nothing that the pickle chooses is ever called.
"""

import pickle
import re
import struct
from math import prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wordturn.errors import WordturnError
from wordturn.formats.source import Source


class Inert:
    """The record of one call or object in a pickle."""

    name: ClassVar[str] = ""
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __new__(cls, *arguments: Any, **_: Any) -> "Inert":
        self = super().__new__(cls)
        self.arguments = arguments
        return self

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def _ignore(self, *_: Any) -> None:
        """Containers of other types hold nothing that is needed."""

    __call__ = __setitem__ = append = extend = add = _ignore


# The pure-Python unpickler: the C one sizes its buffers by numbers in the file.
class _Unpickler(pickle._Unpickler):
    dispatch = dict(pickle._Unpickler.dispatch)  # noqa: RUF012

    def find_class(self, module: str, name: str) -> type[Inert]:
        return type("Inert", (Inert,), {"name": name})

    def _load_bytearray(self: Any) -> None:
        self.append(self.read(struct.unpack("<Q", self.read(8))[0]))

    dispatch[pickle.BYTEARRAY8[0]] = _load_bytearray


def load(source: Source) -> Any:
    try:
        return _Unpickler(source, encoding="bytes").load()
    except WordturnError:
        raise
    except Exception as error:  # Malformed opcodes raise nearly anything.
        raise source.fail(
            "the pickle is truncated or damaged. Download or save it again."
        ) from error


def attributes(value: Any) -> dict[str, Any]:
    """An object's `__dict__`, or nothing if it is no object."""
    state = value.state if isinstance(value, Inert) else None
    if not isinstance(state, dict):
        return {}
    return {_text(key): item for key, item in state.items() if isinstance(key, str | bytes)}


def as_matrix(value: Any) -> NDArray[Any] | None:
    """Rebuild a two-dimensional array of numbers from its bytes."""
    if not isinstance(value, Inert):
        return None
    match value.name, value.arguments, value.state:
        case "_reconstruct", _, (_, (int(rows), int(columns)), kind, by_column, data):
            order = "F" if by_column else "C"
        case "_frombuffer", (data, kind, (int(rows), int(columns)), str(order)), _:
            pass
        case _:
            return None
    dtype, content = _dtype(kind), _bytes(data)
    if not re.fullmatch(r"[<>|=](f[248]|[iu][1248])", dtype) or order not in ("C", "F"):
        return None
    if min(rows, columns) < 1 or len(content) != prod((rows, columns, np.dtype(dtype).itemsize)):
        return None
    flat = np.frombuffer(content, dtype)
    return flat.reshape(rows, columns) if order == "C" else flat.reshape(columns, rows).T


def as_word(value: Any) -> bytes | None:
    """A vocabulary key as UTF-8. Keys may be text, bytes, integers or NumPy strings."""
    match value:
        case bytes():
            return value
        case str():
            return value.encode("utf-8", "surrogatepass")
        case int() if abs(value) < 2**64:
            return b"%d" % value
        case Inert(name="scalar", arguments=(kind, data)) if _dtype(kind).startswith("<U"):
            return _bytes(data).decode("utf-32-le", "replace").encode()
        case Inert(name="scalar", arguments=(kind, data)) if _dtype(kind) in ("<i4", "<i8"):
            return b"%d" % int.from_bytes(_bytes(data)[:8], "little", signed=True)
    return None


def _dtype(value: Any) -> str:
    match value:
        case Inert(name="dtype", arguments=(code, *_), state=(_, byte_order, *_)):
            return _text(byte_order) + _text(code)
    return ""


def _bytes(value: Any) -> bytes:
    match value:
        case Inert(name="encode", arguments=(str(text), _)):  # Protocol 2's way to write bytes.
            return text.encode("latin-1", "replace")
    return value if isinstance(value, bytes) else b""


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return value if isinstance(value, str) else ""
