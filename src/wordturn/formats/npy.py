"""NumPy's `.npy`, read without its pickle support."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from numpy.lib import format as npy_format
from numpy.typing import NDArray

from wordturn.formats import bare_matrix
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source

MAGIC = b"\x93NUMPY"


def read(source: Source, reading: Reading, choices: list[str]) -> Iterator[Block]:
    reading.format = "NumPy matrix"
    matrix = read_matrix(source, reading)
    blocks = reading.in_blocks([""] * len(matrix), matrix)
    return bare_matrix.name_rows(source, reading, choices, blocks, len(matrix))


def read_matrix(source: Source, reading: Reading) -> NDArray[Any]:
    head = io.BytesIO(source.head)
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy remarks on Python 2's headers.
            if npy_format.read_magic(head) == (1, 0):
                shape, by_column, dtype = npy_format.read_array_header_1_0(head)
            else:
                shape, by_column, dtype = npy_format.read_array_header_2_0(head)
    except Exception as error:  # The header is a Python literal, which can fail in many ways.
        raise source.fail("the NumPy header is damaged or truncated. Save it again.") from error
    if len(shape) != 2 or dtype.kind not in "fiu":
        raise source.fail(
            f"expected a two-dimensional array of numbers; got shape {shape} of {dtype}. "
            "Save the matrix alone, with one row for each word."
        )
    reading.check_shape(*shape)
    source.read(head.tell())
    return source.array(dtype, shape[::-1]).T if by_column else source.array(dtype, shape)
