"""What all readers share: the blocks they yield, and the checks that every row passes."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordturn.dialect import option
from wordturn.errors import FileError
from wordturn.limits import MAX_DIMENSIONS, MAX_WORD_BYTES, MAX_WORDS
from wordturn.support.arrays import Floats
from wordturn.support.files import unreadable
from wordturn.support.text import name_the_encoding
from wordturn.support.wording import counted, quoted, some
from wordturn.vectors import describe_duplicates, describe_extreme
from wordturn.vectors.table import NOT_UTF8

Block = tuple[list[str], NDArray[Any]]
"""Consecutive words and their rows."""

Stamp = tuple[str, int, int, int]
"""A file's path, size, and times of last change to its contents and to its inode."""

BLOCK_VALUES = 2**20


def stamp(path: Path) -> Stamp:
    status = path.stat()
    return str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass
class Reading:
    """The state of one read: how much is still wanted, and what the user must be told."""

    name: str
    wanted: int = sys.maxsize
    format: str = ""
    revision: str | None = None
    stamps: list[Stamp] = field(default_factory=list)
    duplicates: int = 0
    attachments: dict[str, bytes | NDArray[Any]] = field(default_factory=dict)
    """What a store keeps beside the words and rows, such as a tokenizer."""
    skip_bad_lines: bool = False
    skipped_lines: int = 0
    encoding: str = ""
    """The words' encoding, if the user named one."""
    _not_utf8: set[str] = field(default_factory=set)
    _notes: dict[str, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return list(self._notes.values())

    def note(self, kind: str, message: str) -> None:
        """Keep the first message of each kind, to be given as a warning."""
        self._notes.setdefault(kind, message)

    def skipped(self, lines: int, message: str) -> None:
        """Record how many bad lines have been passed over so far."""
        self.skipped_lines = lines
        self._notes["bad lines"] = message

    def uses(self, path: Path) -> Path:
        """Record a file before it is read, so that any later change to it is noticed."""
        try:
            self.stamps.append(stamp(path))
        except OSError as error:
            raise unreadable(path, error) from error
        return path

    def block_rows(self, dimensions: int) -> int:
        return min(self.wanted, BLOCK_VALUES // dimensions + 1)

    def check_shape(self, rows: int, dimensions: int) -> None:
        if not (1 <= rows <= MAX_WORDS and 1 <= dimensions <= MAX_DIMENSIONS):
            raise FileError(
                f"{self.name} promises {rows:,} rows of {dimensions:,} numbers, outside the limits "
                f"(1 to {MAX_WORDS:,} rows; 1 to {MAX_DIMENSIONS:,} dimensions). "
                "Its header is damaged: download or save it again."
            )

    def check_count(self, declared: int, found: int) -> None:
        """Refuse a file that lacks over a twentieth of its rows. Some writers miscount by a few."""
        if declared == found or not found:
            return
        finding = (
            f"{self.name}: the header declares {counted(declared, 'row')}, "
            f"but the file has {found:,}."
        )
        if declared - found > max(2, declared / 20) and not self.skip_bad_lines:
            raise FileError(
                f"{finding} It is probably truncated: download or save it again. If it was cut "
                f"on purpose, correct the header or go on with {option('skip_bad_lines')}."
            )
        cause = "It may be truncated" if found < declared else "All of them were read"
        self.note("count", f"{finding} {cause}.")

    def decode(self, words: Sequence[bytes], encoding: str = "") -> list[str]:
        """Each word alone as text, so that one that was cut inside a character spoils no other."""
        if max(map(len, words), default=0) > MAX_WORD_BYTES:
            raise self.word_too_long(max(words, key=len))
        encoding = encoding or self.encoding or "utf-8"
        texts = []
        for word in words:
            try:
                texts.append(word.decode(encoding))
            except UnicodeError:
                texts.append(self._as_windows_1252(word))
        return texts

    def _as_windows_1252(self, word: bytes) -> str:
        """This codec has a character for every byte, so the word can be written back as it was."""
        import ftfy.bad_codecs  # noqa: F401

        text = word.decode("sloppy-windows-1252")
        if not self._not_utf8:
            self.note(
                "encoding",
                f"{self.name}: {quoted(text)} is not {self.encoding or 'UTF-8'}, so it was read as "
                "Windows-1252. It was cut inside a character, or the file has that encoding. "
                f"{name_the_encoding('the')}",
            )
        self._not_utf8.add(text)
        return text

    def word_too_long(self, word: bytes) -> FileError:
        return FileError(
            f"{self.name}: the word {quoted(word[:200].decode('utf-8', 'replace'))} is over the "
            f"limit of {MAX_WORD_BYTES:,} bytes. The file is damaged: download or save it again."
        )

    def in_blocks(self, words: list[str], matrix: NDArray[Any]) -> Iterator[Block]:
        """Yield a matrix that is mapped or in memory, a block at a time."""
        self.check_shape(*matrix.shape)
        start = 0
        while start < len(words):
            stop = start + self.block_rows(matrix.shape[1])
            yield words[start:stop], matrix[start:stop]
            start = stop

    def checked(self, blocks: Iterator[Block]) -> Iterator[tuple[list[str], Floats]]:
        """Float32 blocks of distinct words, up to the number wanted."""
        seen: set[str] = set()
        repeated: list[str] = []
        broken: list[str] = []
        extreme = ""
        for words, rows in blocks:
            if len(set(words)) < len(words) or not seen.isdisjoint(words):
                keep = np.ones(len(words), bool)
                for index, word in enumerate(words):
                    keep[index] = word not in seen
                    seen.add(word)
                repeated += [words[index] for index in np.flatnonzero(~keep)]
                words = [words[index] for index in np.flatnonzero(keep)]
                rows = rows[keep]
            seen.update(words)
            words = words[: self.wanted]
            with np.errstate(all="ignore"):
                matrix = np.ascontiguousarray(rows[: self.wanted], "<f4")
            if rows.dtype.kind == "f" and rows.dtype.itemsize > 4:
                extreme = extreme or describe_extreme(words, rows[: len(words)], 1e36)
            broken += [words[index] for index in np.flatnonzero(~np.isfinite(matrix).all(axis=1))]
            self.wanted -= len(words)
            if words:
                yield words, matrix
            if not self.wanted:
                break
        if extreme:  # A damaged file has such values too, and by now has been named for that.
            raise FileError(f"{self.name}: {extreme}")
        if not seen:
            raise FileError(f"{self.name} holds no vectors. It may be truncated: get it again.")
        self._note_faults(repeated, broken, has_empty_word="" in seen)

    def _note_faults(self, repeated: list[str], broken: list[str], has_empty_word: bool) -> None:
        self.duplicates = len(repeated)
        # A word that came in two encodings was understood in one of them.
        if misread := self._not_utf8.difference(repeated):
            self.attachments[NOT_UTF8] = json.dumps(sorted(misread)).encode()
        if repeated:
            self.note("duplicates", describe_duplicates(self.name, repeated))
        if broken:
            self.note(
                "not finite",
                f"{self.name}: NaN or infinity in {counted(len(broken), 'vector')} "
                f"({some(broken)}). Such a word is kept, but is never an answer.",
            )
        if has_empty_word:
            self.note("empty", f"{self.name}: a row has an empty word, which is kept as ''.")
