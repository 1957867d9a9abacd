"""Bounds on input, far above real use, so that a damaged file fails before it fills memory."""

from wordturn.errors import ArgumentError

MAX_WORDS = 1_000_000_000
MAX_DIMENSIONS = 65_536
MAX_WORD_BYTES = 65_536
MAX_LINE_BYTES = 4 * 2**20
MAX_QUESTIONS = 10_000_000
MAX_TEXT_BYTES = 512 * 2**20
"""For the files that are read whole: questions, word lists, dictionaries and tokenizers."""
MAX_WORKBOOK_BYTES = 128 * 2**20
"""Unpacked. openpyxl needs about ten times as much memory to write a workbook again."""
MAX_CELLS = 10_000_000
"""For a workbook's sheet, a sheet to fill in, and a table of multiple-choice questions."""
MAX_TOP = 10_000


def check_count(name: str, value: int | None, most: int | None = None) -> None:
    """Refuse an optional argument that is not a positive whole number."""
    if value is None:
        return
    if not hasattr(value, "__index__") or value < 1 or (most is not None and value > most):
        expected = "1 or more" if most is None else f"from 1 to {most:,}"
        raise ArgumentError(f"{name} must be a whole number, {expected}; got {value!r}.")
