"""word2vec's binary format: `N D`, then each word, a space, D floats and perhaps a newline.

A float's bytes can equal a space or a newline, so the format has no safe boundaries. If one record
is split at the wrong place, the later ones are misaligned. That shows as control characters in
words or as absurd numbers, and each record is checked for both.
"""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support.arrays import Bools, Floats
from wordturn.support.wording import quoted

_CONTROL = re.compile(rb"[\0-\x1f]")
_NEVER_IN_A_WORD = re.compile(rb"[\0\n]")
_MORE_WORDS = re.compile(rb"(?:[^\0- ]{1,100} ){1,20}")
_READ_BYTES = 2**20

_Records = tuple[list[bytes], bytes]
"""Words, and the bytes of their vectors."""


class _RecordFormat(NamedTuple):
    dtype: str
    size: int
    """Bytes in one vector."""
    ending: bytes


def read(
    source: Source, reading: Reading, declared: int, dimensions: int, start: int
) -> Iterator[Block]:
    reading.format = "word2vec binary"
    layout = _detect_layout(source.head, start, dimensions)
    if layout.dtype == "<f8":
        reading.note("float64", f"{source.name} holds float64, which was rounded to float32.")
    if layout.ending == b"\r\n":
        reading.note("crlf", f"{source.name}: records end in CRLF, as if written in text mode.")
    source.read(start)
    parser = _Parser(source, reading, layout)
    while block := parser.next_block(reading.block_rows(dimensions)):
        words, vectors = block
        yield reading.decode(words), np.frombuffer(vectors, layout.dtype).reshape(-1, dimensions)
    reading.check_count(declared, parser.count)


class _Parser:
    def __init__(self, source: Source, reading: Reading, layout: _RecordFormat) -> None:
        self._source = source
        self._reading = reading
        self._layout = layout
        self._data = b""
        self._position = 0
        self._ended = False
        # A buffer of this many bytes holds at least one whole record of a sound file.
        self._longest_record = MAX_WORD_BYTES + layout.size + 4096
        # The second branch swallows an incomplete last record, and gives empty groups.
        self._records = re.compile(rb"(?s)([^ \0\n]*+) (.{%d})%b|.+" % (layout.size, layout.ending))
        self.count = 0

    def next_block(self, most: int) -> _Records | None:
        if not self._ended and len(self._data) - self._position < 2 * self._longest_record:
            more = self._source.read(max(_READ_BYTES, 2 * self._longest_record))
            self._data = self._data[self._position :] + more
            self._position = 0
            self._ended = not more
        words, vectors = self._ordinary_records(most) or self._careful_records(most)
        self.count += len(words)
        if not words:
            return None if self._ended else self.next_block(most)
        return words, vectors

    def _ordinary_records(self, most: int) -> _Records | None:
        """Split the buffered records with one regex call; None if a word might hold a space."""
        found = self._records.findall(self._data, self._position)[:most]
        if found and not found[-1][1]:
            found.pop()
        if not found:
            return None
        words, rows = zip(*found, strict=True)
        vectors = b"".join(rows)
        starts = np.frombuffer(vectors, self._layout.dtype).reshape(len(rows), -1)[:, :32]
        if any(_MORE_WORDS.match(rows[n]) for n in np.flatnonzero(~_are_plausible(starts))):
            return None
        self._position += (
            sum(map(len, words)) + len(vectors) + len(words) * (1 + len(self._layout.ending))
        )
        return list(words), vectors

    def _careful_records(self, most: int) -> _Records:
        size = self._layout.size
        ending = self._layout.ending
        data = self._data
        position = self._position
        stop = len(data.rstrip()) if self._ended else len(data) - self._longest_record
        words: list[bytes] = []
        vectors: list[bytes] = []
        while position < stop and len(words) < most:
            space = data.find(b" ", position, position + MAX_WORD_BYTES + 2)
            if space >= 0 and _MORE_WORDS.match(data, space + 1):
                space = self._end_of_phrase(position, space)
            end = space + 1 + size
            if space < 0 or end > len(data):
                break
            words.append(data[position:space])
            vectors.append(data[space + 1 : end])
            position = end + len(ending)
            if not data.startswith(ending, end):
                position = self._after_missing_ending(words, end)
        self._check_words(words)
        if position < stop and not words:
            if not self._ended and space < 0:
                raise self._reading.word_too_long(data[position:])
            raise self._source.cut_short(f"inside vector {self.count + 1:,}")
        self._position = position
        return words, b"".join(vectors)

    def _end_of_phrase(self, start: int, space: int) -> int:
        """The space that really ends a word, since gensim also writes words that hold spaces.

        It is the first after which the bytes make plausible numbers, which text does not.
        """
        data = self._data
        layout = self._layout
        later = space
        for _ in range(20):
            if _is_plausible(data, later + 1, layout):
                break
            later = data.find(b" ", later + 2, later + 102)
            if later < 0 or _CONTROL.search(data, space, later):
                return space
        else:
            return space
        if later != space:
            phrase = quoted(data[start:later].decode("utf-8", "replace"))
            self._reading.note(
                "spaces",
                f"{self._source.name}: some words have spaces in them, such as {phrase}, "
                "which this format does not allow for. Other tools will misread the file.",
            )
        return later

    def _after_missing_ending(self, words: list[bytes], end: int) -> int:
        if end < len(self._data):
            if not _is_plausible(self._data, end - self._layout.size, self._layout):
                raise self._out_of_step(self.count + len(words))
            self._reading.note(
                "endings",
                f"{self._source.name}: vector {self.count + len(words):,} lacks the newline that "
                "earlier ones end in. If the file was not joined from parts, it is damaged.",
            )
        return end

    def _check_words(self, words: list[bytes]) -> None:
        for index, word in enumerate(words):
            words[index] = word.removeprefix(b"\n")  # The newline is optional on every record.
            if _NEVER_IN_A_WORD.search(words[index]):
                raise self._out_of_step(self.count + index + 1)

    def _out_of_step(self, number: int) -> Exception:
        return self._source.fail(
            f"the records lose step at vector {number:,}. The header's dimension is wrong, or the "
            "file is damaged, perhaps by a text-mode transfer. Download or save it again."
        )


def _is_plausible(data: bytes, start: int, layout: _RecordFormat) -> bool:
    if start + layout.size > len(data):
        return False
    return bool(_are_plausible(np.frombuffer(data[start : start + layout.size], layout.dtype)))


def _are_plausible(vectors: Floats) -> Bools:
    sizes = np.abs(vectors)
    with np.errstate(invalid="ignore"):
        return np.asarray(((sizes == 0) | ((sizes > 1e-15) & (sizes < 1e9))).all(axis=-1))


def _detect_layout(head: bytes, start: int, dimensions: int) -> _RecordFormat:
    """The layout that makes most of the first records valid. Ties go to float32 and LF."""
    layouts = [
        _RecordFormat(dtype, dimensions * np.dtype(dtype).itemsize, ending)
        for dtype in ("<f4", "<f8")
        for ending in (b"\n", b"", b"\r\n")
    ]

    def sound_share(layout: _RecordFormat) -> float:
        position = start
        verdicts: list[float] = []
        while len(verdicts) < 20 and (space := head.find(b" ", position)) >= 0:
            end = space + 1 + layout.size
            if end > len(head):
                break
            ends_right = head.startswith(layout.ending, end) or end == len(head)
            possible = ends_right and not _NEVER_IN_A_WORD.search(head, position, space)
            if not possible:
                verdicts.append(0)
            else:  # A word may hold a control character, but seldom does.
                verdicts.append(0.99 if _CONTROL.search(head, position, space) else 1)
            position = end + len(layout.ending)
        if len(verdicts) < 20 and position < len(head):
            verdicts.append(0)  # What is left makes no whole record.
        return fmean(verdicts or [0])

    return max(layouts, key=sound_share)
