"""The whole words in a transformer's token table or a model2vec model, from safetensors.

The `safetensors` library needs the whole file and has no BF16 for NumPy, so the header is read
here, and then only the bytes of the one tensor.
"""

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wordturn.errors import FileError
from wordturn.formats import tokenizers
from wordturn.formats.reading import Block, Reading
from wordturn.limits import MAX_TEXT_BYTES
from wordturn.support import progress

_TABLE_NAMES = (
    "word_embeddings.weight",
    "wte.weight",
    "shared.weight",
    "embed_tokens.weight",
    "embed_in.weight",
    "tok_embeddings.weight",
    "token_embedding.weight",
)
_STATIC_NAMES = ("embeddings", "embedding.weight")
_DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "<u2",
    "I64": "<i8",
    "I32": "<i4",
    "I8": "i1",
}
_MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    struct.error,
)


class Repository(Protocol):
    """A model's files, in a folder or on the hub."""

    weights: str

    def has(self, name: str) -> bool: ...

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]: ...


def is_safetensors(head: bytes) -> bool:
    return head[4:10] == b'\0\0\0\0{"'


def read(repository: Repository, reading: Reading) -> Iterator[Block]:
    try:
        folder = "0_StaticEmbedding/"
        if repository.has(repository.weights) or not repository.has(folder + repository.weights):
            folder = ""
        weights, name = _find_table(repository, reading, folder)
        kind, words = _read_words(repository, reading, folder)
        table = weights.tensor(name)
        reading.check_shape(*table.shape)
        reading.format = f"token table ({kind})"
        ids = rows = np.array(list(words), np.int64)
        if ids.min(initial=0) < 0:
            raise ValueError("a token has a negative id")
        scales = np.ones(len(ids), np.float32)
        if name in _STATIC_NAMES:
            reading.format = f"model2vec ({kind})"
            rows = weights.tensor("mapping")[ids] if "mapping" in weights.index else ids
            scales = weights.tensor("weights")[ids] if "weights" in weights.index else scales
        if rows.ndim != 1 or scales.ndim != 1 or rows.dtype.kind != "i" or (rows < 0).any():
            raise ValueError("the mapping or the weights are not a list, one for each token")
        if rows.max(initial=0) >= len(table):
            raise ValueError(f"the tokenizer has more tokens than the table's {len(table):,} rows")
    except _MALFORMED as error:
        raise FileError(
            f"{reading.name}: the model's files are damaged or do not belong together ({error}). "
            "Download them again."
        ) from error
    listed, start = list(words.values()), 0
    while start < len(listed):
        part = slice(start, start + reading.block_rows(table.shape[1]))
        with np.errstate(all="ignore"):
            vectors = _widen(table[rows[part]]) * _widen(scales[part, None])
        yield listed[part], vectors
        start = part.stop


@dataclass
class _Weights:
    """One safetensors file: eight bytes of length, a JSON index, then the tensors."""

    repository: Repository
    file: str

    def __post_init__(self) -> None:
        (length,) = struct.unpack("<Q", b"".join(self.repository.read(self.file, range(8))))
        if not 2 <= length <= MAX_TEXT_BYTES:
            raise ValueError(f"{self.file} is not in the safetensors format")
        self._start = 8 + length
        self.index = json.loads(b"".join(self.repository.read(self.file, range(8, self._start))))

    def tensor(self, name: str) -> NDArray[Any]:
        entry = self.index[name]
        if entry["dtype"] not in _DTYPES:
            raise FileError(
                f"The token table in {self.file} is stored as {entry['dtype']}. "
                "Use a release of the model in F32, F16 or BF16."
            )
        dtype, (begin, end) = np.dtype(_DTYPES[entry["dtype"]]), entry["data_offsets"]
        if not 0 <= begin < end or end - begin != prod(map(int, entry["shape"])) * dtype.itemsize:
            raise ValueError(f"the size of {name} does not fit its shape")
        data = bytearray()
        with progress.task("Reading the token table", end - begin) as advance:
            for chunk in self.repository.read(
                self.file, range(self._start + begin, self._start + end)
            ):
                data += chunk
                advance(len(chunk))
        return np.frombuffer(data, dtype).reshape(entry["shape"])


def _find_table(repository: Repository, reading: Reading, folder: str) -> tuple[_Weights, str]:
    single = folder + repository.weights
    if repository.has(single):
        weights = _Weights(repository, single)
        return weights, _table_name(reading, weights.index)
    if repository.has(f"{single}.index.json"):
        shard_of = json.loads(b"".join(repository.read(f"{single}.index.json")))["weight_map"]
        name = _table_name(reading, shard_of)
        return _Weights(repository, shard_of[name]), name
    raise FileError(
        f"{reading.name} has no {single}. wordturn reads models that have safetensors weights; "
        "for any other, load it yourself and pass wt.Vectors(words, matrix)."
    )


def _table_name(reading: Reading, names: dict[str, Any]) -> str:
    found = [name for name in _STATIC_NAMES if name in names]
    found += [
        name for ending in _TABLE_NAMES for name in sorted(names, key=len) if name.endswith(ending)
    ]
    if not found:
        raise FileError(
            f"{reading.name} has no token table: no tensor's name ends in "
            f"{', '.join(_TABLE_NAMES[:4])}. Check that it is a text model."
        )
    return found[0]


def _read_words(
    repository: Repository, reading: Reading, folder: str
) -> tuple[str, dict[int, str]]:
    for name in ("tokenizer.json", "vocab.txt", "vocab.json"):
        if repository.has(folder + name):
            content = b"".join(repository.read(folder + name)).decode("utf-8-sig")
            return tokenizers.whole_words(name, content)
    raise FileError(
        f"{reading.name} has no tokenizer.json, vocab.txt or vocab.json, so its rows have no "
        "words. Save the tokenizer beside the weights."
    )


def _widen(values: NDArray[Any]) -> NDArray[np.float32]:
    if values.dtype == np.uint16:  # BF16 is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32)
