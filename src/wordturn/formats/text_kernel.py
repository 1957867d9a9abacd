"""Compiled parsing of ordinary text rows. Any other line is left to `RowLayout.parse`."""

import numpy as np

from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

IRREGULAR = -1

_TAB, _NEWLINE, _RETURN, _SPACE, _QUOTE, _PLUS, _MINUS, _ZERO, _LOWER_E = b'\t\n\r "+-0e'
# In a spreadsheet's cell, these may be invisible padding or a curly quotation mark, as UTF-8.
_ODD_STARTS = (0xC2A0, 0xE280, 0xEFBB)
_ODD_ENDS = (0xC2A0, 0x808B, 0xBBBF)
_POWERS = np.array([float(10**power) for power in range(64)])
_ONE = np.uint64(1)  # Unsigned positions spare numba's check for negative indices.


@compiled
def parse_lines(
    data: Ints,
    start: int,
    leading: int,
    quotes: bool,
    separator: int,
    between: int,
    point: int,
    rows: Floats,
    spans: Ints,
) -> int:
    """Parse lines from `start` into `rows`, and return how many.

    A line has `leading` cells that end in `separator`, the last of them its word, and then numbers
    with `between` between them. Its span is the start and end of its word, and its own end. An
    irregular line has its own start and IRREGULAR instead of the word's.

    Every loop here stops at a newline, and nothing is read unless `data` ends in one, so no read
    passes the end.
    """
    if len(data) == 0 or data[len(data) - 1] != _NEWLINE:
        return 0
    at = np.uint64(start)
    count = 0
    while at < len(data) and count < len(rows):
        line_start = word_start = word_end = at
        regular = True
        for _ in range(leading):
            word_start = at
            marks = 0
            while data[at] != _NEWLINE and not _separates(data[at], separator):
                marks += int(quotes and data[at] == _QUOTE)
                at += _ONE
            word_end = at
            if marks:
                # R quotes every word. Any other use of the mark is left to `csv`.
                regular = marks == 2 and data[word_start] == data[word_end - _ONE] == _QUOTE
                word_start = word_start + _ONE
                word_end = word_end - _ONE
            regular &= bool(word_end > word_start and data[at] != _NEWLINE)
            if not regular:
                break
            for edge in (data[word_start], data[word_end - _ONE]):
                regular &= edge != _SPACE and edge != _TAB
            if quotes and word_end - word_start > _ONE:
                regular &= _two_bytes(data, word_start) not in _ODD_STARTS
                regular &= _two_bytes(data, word_end - _ONE - _ONE) not in _ODD_ENDS
            at += _ONE
        column = 0
        while regular and column < rows.shape[1]:
            if column:
                regular = _separates(data[at], between)
                regular &= between == separator or data[at] != separator
                if not regular:
                    break
                at += _ONE
            while data[at] == _SPACE or (data[at] == _TAB and separator != _TAB):
                at += _ONE
            rows[count, column], at, regular = _number(data, at, point)
            column += 1
        while data[at] == _SPACE or data[at] == _TAB:
            at += _ONE
        while data[at] == _RETURN:
            at += _ONE
        regular &= data[at] == _NEWLINE
        while data[at] != _NEWLINE:
            at += _ONE
        spans[count, 0] = word_start if regular else line_start
        spans[count, 1] = np.int64(word_end) if regular else IRREGULAR
        spans[count, 2] = at
        at += _ONE
        count += 1
    return count


@inlined
def _two_bytes(data: Ints, at: np.uint64) -> int:
    return int(256 * np.int64(data[at]) + np.int64(data[at + _ONE]))


@inlined
def _separates(byte: int, separator: int) -> bool:
    return byte == separator or (byte == _TAB and separator == _SPACE)


@inlined
def _digits(data: Ints, at: np.uint64, value: int) -> tuple[int, np.uint64, int]:
    """Append digits to `value` while it has room. Also gives how many it had no room for."""
    dropped = 0
    while _ZERO <= data[at] <= _ZERO + 9:
        if value < 10**17:
            value = 10 * value + int(np.int64(data[at]) - _ZERO)
        else:
            dropped += 1
        at += _ONE
    return value, at, dropped


@inlined
def _number(data: Ints, at: np.uint64, point: int) -> tuple[np.float32, np.uint64, bool]:
    """The value, where it ends, and whether it is surely what `float32(float(text))` gives."""
    negative = data[at] == _MINUS
    at += np.uint64(negative)
    first = at
    mantissa, at, exponent = _digits(data, at, 0)
    found = at > first
    if data[at] == point:
        first = at + _ONE
        mantissa, at, dropped = _digits(data, first, mantissa)
        exponent -= int(np.int64(at - first)) - dropped
        found |= at > first
    if data[at] | 32 == _LOWER_E:
        sign = data[at + _ONE]
        first = at + _ONE + np.uint64(sign in (_MINUS, _PLUS))
        written, at, _ = _digits(data, first, 0)
        exponent += -written if sign == _MINUS else written
        found &= at > first
    if not found or abs(exponent) >= len(_POWERS):
        return np.float32(0), at, False
    value = mantissa / _POWERS[-exponent] if exponent < 0 else mantissa * _POWERS[exponent]
    # A small mantissa and power are both exact, so the one operation rounds correctly. Otherwise
    # the value is a few float64 steps off, which matters only on the edge between two float32.
    exact = mantissa < 2**53 and abs(exponent) <= 22
    sure = exact or np.float32(value * (1 - 1e-15)) == np.float32(value * (1 + 1e-15))
    return np.float32(-value if negative else value), at, sure
