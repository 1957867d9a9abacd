"""Single tensors from a model's safetensors files.

The `safetensors` library needs the whole file and has no BF16 for NumPy, so the header is read
here, and then only the bytes that are wanted. Malformed content raises one of `MALFORMED`.
"""

import json
import struct
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordturn.errors import FileError
from wordturn.formats.repositories import Repository, read_json
from wordturn.limits import MAX_TEXT_BYTES
from wordturn.support import progress

_DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "<u2",
    "I64": "<i8",
    "I32": "<i4",
    "I8": "i1",
}
MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    struct.error,
)


def is_safetensors(head: bytes) -> bool:
    return head[4:10] == b'\0\0\0\0{"'


class Tensors:
    """The tensors of one file, or of the shards that an index file lists."""

    def __init__(self, repository: Repository, file: str, model_name: str) -> None:
        self._repository = repository
        self._headers: dict[str, tuple[int, dict[str, Any]]] = {}
        if repository.has(file):
            self.file_of = dict.fromkeys(self._header(file)[1], file)
        elif repository.has(f"{file}.index.json"):
            self.file_of = read_json(repository, f"{file}.index.json")["weight_map"]
        else:
            raise FileError(
                f"{model_name} has no {file}. wordturn reads models that have safetensors weights; "
                "for any other, load it yourself and pass wt.Vectors(words, matrix)."
                + repository.advice
            )

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(map(int, self._header(self.file_of[name])[1][name]["shape"]))

    def read(self, name: str, rows: int | None = None) -> NDArray[Any]:
        """A tensor, or its first rows. BF16 comes as uint16."""
        file = self.file_of[name]
        shape = self.shape(name)
        start, index = self._header(file)
        stored_as = index[name]["dtype"]
        begin, end = index[name]["data_offsets"]
        if stored_as not in _DTYPES:
            raise FileError(
                f"The token table in {file} is stored as {stored_as}. "
                "Use a release of the model in F32, F16 or BF16."
            )
        dtype = np.dtype(_DTYPES[stored_as])
        if not 0 <= begin < end or end - begin != prod(shape) * dtype.itemsize:
            raise ValueError(f"the size of {name} does not fit its shape")
        shape = (min(shape[0], rows or shape[0]), *shape[1:])
        span = range(start + begin, start + begin + prod(shape) * dtype.itemsize)
        data = bytearray()
        with progress.task("Reading the token table", len(span)) as advance:
            for chunk in self._repository.read(file, span):
                data += chunk
                advance(len(chunk))
        return np.frombuffer(data, dtype).reshape(shape)

    def _header(self, file: str) -> tuple[int, dict[str, Any]]:
        """Where a file's data starts, and its JSON index, which follows eight bytes of length."""
        if file not in self._headers:
            (length,) = struct.unpack("<Q", b"".join(self._repository.read(file, range(8))))
            if not 2 <= length <= MAX_TEXT_BYTES:
                raise ValueError(f"{file} is not in the safetensors format")
            index = json.loads(b"".join(self._repository.read(file, range(8, 8 + length))))
            self._headers[file] = 8 + length, index
        return self._headers[file]
