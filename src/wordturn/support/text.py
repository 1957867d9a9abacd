"""Small text files as people save them: in any common encoding and line ending."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_LINE_BYTES, MAX_TEXT_BYTES
from wordturn.support.files import unreadable
from wordturn.support.mistakes import refuse_wrong_file

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


class Line(NamedTuple):
    number: int
    text: str


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file's first bytes show it."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if re.match(rb"(?:[\t\n\r -\xff]\0){4}", head):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[\t\n\r -\xff]){4}", head) else None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = bytearray()
            while len(data) <= MAX_TEXT_BYTES and (chunk := file.read(2 * MAX_LINE_BYTES)):
                data += chunk
                if len(chunk) > MAX_LINE_BYTES and not re.search(rb"[\n\r,]", chunk):
                    raise line_too_long(str(path), data.count(b"\n") + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > MAX_TEXT_BYTES:
        raise FileError(
            f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MiB for this kind of file. "
            "Check that it is the right one."
        )
    return bytes(data)


def line_too_long(name: str, number: int) -> FileError:
    return FileError(
        f"{name}, line {number:,}: the line is over the limit of {MAX_LINE_BYTES >> 20} MiB. "
        "The file is damaged, or is not the kind expected here."
    )


def decode(name: str, data: bytes) -> str:
    refuse_wrong_file(name, data)
    try:
        text = data.decode(wide_encoding(data) or "utf-8-sig")
    except UnicodeDecodeError as error:
        text = _decode_legacy(name, data, error)
    if "\0" in text:
        raise FileError(f"{name} is not a text file. Unpack it, or save it as UTF-8 text or CSV.")
    return text


def _decode_legacy(name: str, data: bytes, error: UnicodeDecodeError) -> str:
    place = f"{name}, line {data.count(10, 0, error.start) + 1:,}"
    if b"\0" in data and not wide_encoding(data):
        return "\0"
    # Real UTF-8 beside the bad bytes means damage or a mixture, not another encoding.
    damaged = bool(wide_encoding(data)) or not data.decode("utf-8", "ignore").isascii()
    if damaged or re.search(rb"[\x81\x8d\x8f\x90\x9d]", data):
        raise FileError(f"{place}: the text is not valid {error.encoding}. Save it again as UTF-8.")
    warn(f"{place}: not UTF-8, so read as Windows-1252. If accents look wrong, save it as UTF-8.")
    return data.decode("cp1252")


def split_lines(name: str, text: str) -> list[Line]:
    """Lines end only at LF, CRLF or CR: U+0085 and its kin are words in real vocabularies."""
    lines = re.split(r"\r{0,2}\n|\r", text.removesuffix("\x1a"))
    if max(map(len, lines)) > MAX_LINE_BYTES:
        raise line_too_long(name, 1 + [len(line) > MAX_LINE_BYTES for line in lines].index(True))
    return [Line(*numbered) for numbered in enumerate(lines if lines[-1] else lines[:-1], 1)]


def read_lines(path: Path) -> list[Line]:
    return split_lines(str(path), decode(str(path), read_bytes(path)))
