"""Bytes to lines of text, in any common encoding and line ending."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import chain
from pathlib import Path

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_LINE_BYTES, MAX_TEXT_BYTES
from wordturn.support.files import unreadable
from wordturn.support.mistakes import refuse_wrong_file
from wordturn.support.wording import quoted

Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""

_BETWEEN_WORDS = re.compile(rb"([\0- ,;|/]+)")


def decode_lines(lines: Sequence[bytes]) -> tuple[list[str], int | None]:
    """Lines or words as text, and the index of the first that is not UTF-8, if there is one."""
    texts = [line.decode(errors="replace") for line in lines]
    odd = [n for n, text in enumerate(texts) if "\ufffd" in text and text.encode() != lines[n]]
    for n in odd:
        import ftfy  # It is slow to import, and most files never need it.

        # ftfy gets one word at a time, so that no word affects the spelling of another.
        # The newline keeps a word's first bytes from being taken for a byte-order mark.
        words = _BETWEEN_WORDS.split(lines[n])
        texts[n] = "".join(ftfy.guess_bytes(b"\n" + word)[0][1:] for word in words)
    return texts, odd[0] if odd else None


def not_utf8(place: str, text: str) -> str:
    return (
        f"{place}: {quoted(text)} is not UTF-8, so it was read as Windows-1252. Either it was cut "
        "inside a character, or the file has another encoding: if it looks wrong, save it as UTF-8."
    )


def whole_lines(
    name: str, read: Callable[[int], bytes], longest: int = MAX_LINE_BYTES
) -> Iterator[bytes]:
    """A stream in blocks of whole lines, with UTF-16 and UTF-32 turned into UTF-8."""
    head = read(MAX_LINE_BYTES // 4)
    chunks: Iterator[bytes] = chain([head], iter(lambda: read(MAX_LINE_BYTES), b""))
    if (encoding := json.detect_encoding(head)) != "utf-8":
        texts = codecs.iterdecode(chunks, encoding, "surrogateescape")
        chunks = (text.encode("utf-8", "surrogateescape") for text in texts)
    rest, number, old_mac = b"", 1, b"\n" not in head
    try:
        for chunk in chunks:
            data = rest + chunk
            if old_mac:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not 0 <= data.find(b"\n") <= longest and len(data) > longest:
                raise FileError(
                    f"{name}, line {number:,}: the line is over the limit of "
                    f"{longest >> 20} MiB. The file is damaged, or of another kind."
                )
            # A short file stays in one block, so that its last line is seen with the others.
            cut = data.rfind(b"\n") + 1 if len(data) > MAX_LINE_BYTES // 16 else 0
            rest, number = data[cut:], number + data.count(b"\n", 0, cut)
            if cut:
                yield data[:cut]
    except UnicodeError as error:
        raise FileError(f"{name} is not valid {encoding} text. Save it as UTF-8.") from error
    yield rest


def lines_of(name: str, data: bytes, longest: int = MAX_LINE_BYTES) -> Iterator[Line]:
    """Lines end only at LF, CRLF or CR: U+0085 and its kin are words in real vocabularies."""
    number, warned = 0, False
    for block in whole_lines(name, BytesIO(data).read, longest):
        if b"\0" in block:
            line = number + block.count(b"\n", 0, block.index(b"\0")) + 1
            raise FileError(
                f"{name} is not a text file: line {line:,} has a NUL. "
                "If it is a spreadsheet, save it as CSV; if it is compressed, unpack it."
            )
        lines = block.removesuffix(b"\x1a").replace(b"\r\r\n", b"\n").splitlines()
        texts, odd = decode_lines(lines)
        if odd is not None and not warned:
            warned = True
            warn(not_utf8(f"{name}, line {number + odd + 1:,}", texts[odd]))
        yield from enumerate(texts, number + 1)
        number += len(lines)


def read_bytes(path: Path) -> bytes:
    """A file that is read whole, and so has a limit on its size."""
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size or MAX_TEXT_BYTES, MAX_TEXT_BYTES) + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > MAX_TEXT_BYTES:
        raise FileError(
            f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MiB for this kind of file. "
            "Check that it is the right one."
        )
    refuse_wrong_file(str(path), data)
    return data
