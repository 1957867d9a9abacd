"""Bytes to text, and text to lines."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_TEXT_BYTES
from wordturn.support.files import unreadable
from wordturn.support.mistakes import refuse_wrong_file
from wordturn.support.wording import quoted

LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\r\n|\r\n?|\n|\Z)")
"""Lines end only at LF, CRLF or CR: U+0085 and its kin are words in real vocabularies."""

BYTE_ORDER_MARK = "\ufeff"

_GUESSES = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac OS Roman"}


class Text(NamedTuple):
    """A file's text, without its byte-order mark."""

    name: str
    content: str
    encoding: str
    guess: str = ""
    """What the encoding is called, if it was only assumed because the bytes are not UTF-8."""

    @property
    def encoding_advice(self) -> str:
        """What to add to a message about missing words."""
        if not self.guess:
            return ""
        return (
            f"The cause may be the encoding: {self.name} is not UTF-8, and was read as "
            f"{self.guess}. {name_the_encoding('its')}"
        )

    def warn_if_guessed(self, remedy: str = "") -> None:
        if self.guess:
            number, line = next(line for line in self.lines() if not line[1].isascii())
            warn(
                f"{self.name}, line {number:,}: the file is not UTF-8, so it was read as "
                f"{self.guess}, which gives {quoted(line)}. {remedy or name_the_encoding('the')}"
            )

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, counted from 1."""
        return enumerate((line[1] for line in LINE.finditer(self.content)), 1)


def name_the_encoding(whose: str) -> str:
    return f"If it has another, add ::encoding=NAME to {whose} path, as in ::encoding=cp1251."


def decode(name: str, data: bytes, encoding: str = "", errors: str = "strict") -> Text:
    """Read bytes in the given encoding, or else as UTF-8, UTF-16, UTF-32 or Windows-1252."""
    import ftfy

    # ftfy knows neither UTF-32 nor UTF-16 without a byte-order mark.
    codec = encoding or json.detect_encoding(data)
    try:
        if encoding or codec != "utf-8":
            content = data.decode(codec, errors)
        else:
            content, codec = ftfy.guess_bytes(data)
    except UnicodeError as error:
        raise not_valid(name, codec) from error
    text = Text(name, content.removeprefix(BYTE_ORDER_MARK), codec)
    if "\0" in content:
        number = next(number for number, line in text.lines() if "\0" in line)
        raise FileError(
            f"{name} is not a text file: line {number:,} has a NUL. "
            "If it is a spreadsheet, save it as CSV or .xlsx; if it is compressed, unpack it."
        )
    return text if encoding else text._replace(guess=_GUESSES.get(codec, ""))


def not_valid(name: str, encoding: str) -> FileError:
    return FileError(
        f"{name} is not valid {encoding} text. Name its encoding with ::encoding=NAME, "
        "or save it as UTF-8."
    )


def encode_like(data: bytes, text: Text, content: str) -> bytes:
    """New content, with the encoding and byte-order mark of the `data` that `text` came from."""
    codec = codecs.lookup(text.encoding).name.removesuffix("-sig")
    # Python writes UTF-16 and UTF-32 in the machine's own byte order, unless one is named.
    for order in ("-le", "-be") if codec in ("utf-16", "utf-32") else ("",):
        for mark in ("", BYTE_ORDER_MARK):
            if (mark + text.content).encode(codec + order, "replace") == data:
                return (mark + content).encode(codec + order)
    raise FileError(
        f"{text.name} cannot be written back byte for byte as {codec}. Save it as UTF-8 first."
    )


def lines_of(name: str, data: bytes) -> Iterator[tuple[int, str]]:
    """The numbered lines of a text file that is no table, and so takes no `::encoding=`."""
    text = decode(name, data)
    text.warn_if_guessed("If that is wrong, save it as UTF-8.")
    return text.lines()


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
