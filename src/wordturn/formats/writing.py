"""Writing vectors as word2vec text, word2vec binary, or a store."""

import gzip
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError, FileError, warn
from wordturn.formats import aliases, attachments, integrity, store
from wordturn.formats.reading import Reading
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support import progress
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import counted, some
from wordturn.vectors import Vectors, trusted
from wordturn.vectors.table import NOT_UTF8, words_not_utf8

Format = Literal["text", "binary", "store"]

_BY_SUFFIX: dict[str, Format] = {".bin": "binary", store.SUFFIX: "store"}
_BLANK = re.compile("[ \t\n\r]")
_UNWRITABLE = re.compile("[ \t\n\r\0\ud800-\udfff]")


def choose_format(path: PathLike, given: str | None = None) -> Format:
    """`given`, or what the name suggests: `.bin`, `.wt`, or else text. `.gz` may follow."""
    name = Path(path).name.lower()
    if given is not None and given not in get_args(Format):
        raise ArgumentError(f"The format must be text, binary or store; got {given!r}.")
    suffix = Path(name.removesuffix(".gz")).suffix
    if given is None and suffix in (".kv", ".model", ".npy", ".npz", ".csv", ".zip", ".xz", ".bz2"):
        raise ArgumentError(
            f"wordturn does not write {suffix} files. End the name in .vec or .txt for word2vec "
            "text, .bin for word2vec binary (either may add .gz), or .wt for a store."
        )
    chosen: Format = given or _BY_SUFFIX.get(suffix, "text")  # type: ignore[assignment]
    if chosen == "store" and name.endswith(".gz"):
        raise ArgumentError("A store is mapped in place, so it cannot be gzipped. Leave out .gz.")
    return chosen


def write(path: PathLike, parts: Sequence[Vectors], form: Format) -> None:
    """Write the parts, whose words must all differ, one after another in one file."""
    for part in parts:
        integrity.verify_source(part)
    check_destination(path, [file for part in parts for file in part.origin.files])
    words = [word for part in parts for word in part.words]
    reading = Reading(Path(path).name, format=parts[0].origin.format)
    shared = _aliases_of(parts, words)
    if form == "store":
        reading.attachments.update(attachments.to_store(parts[0], shared))
    else:
        _check_words(path, words)
    with progress.task(f"Writing {Path(path).name}", len(words)) as advance:
        blocks = _blocks(parts, reading, advance)
        if form == "store":
            store.write(path, blocks, reading)
            return
        zipped = str(path).lower().endswith(".gz")
        write_rows = _binary_rows if form == "binary" else _text_rows
        misread = set().union(*map(words_not_utf8, parts))
        with atomic_write(path) as raw:
            with gzip.GzipFile("", "wb", 6, raw, mtime=0) if zipped else nullcontext(raw) as file:
                file.write(b"%d %d\n" % (len(words), parts[0].dimensions))
                for block_words, rows in blocks:
                    spelled = [_as_bytes(word, misread) for word in block_words]
                    file.write(b"".join(write_rows(spelled, rows)))
            # The aliases are written first, so that a failure leaves no vectors without them.
            if os.path.isfile(raw.name):
                aliases.write_beside(path, raw.tell(), shared)
            elif shared:
                warn(f"{path} is no file, so the keys that share a row cannot be kept beside it.")


def with_underscores(vectors: Vectors) -> Vectors:
    """Join the parts of each phrase as word2vec does, unless two words would become one."""
    words = [_BLANK.sub("_", word) for word in vectors.words]
    if len(set(words)) < len(words):
        merged = [
            old
            for old, new in zip(vectors.words, words, strict=True)
            if old != new and new in vectors
        ]
        raise ArgumentError(
            f"With underscores, some words would be spelled alike ({some(merged) or 'phrases'}). "
            "Write a store (.wt), which holds any word."
        )
    origin = vectors.origin
    shared = {key: _BLANK.sub("_", word) for key, word in (origin.aliases or {}).items()}
    origin = replace(origin, digest=None, aliases=shared)
    if misread := [_BLANK.sub("_", word) for word in words_not_utf8(vectors)]:
        listed = {NOT_UTF8: json.dumps(misread).encode()}
        origin = replace(origin, attachments={**origin.attachments, **listed})
    return trusted(words, vectors.matrix, vectors.name, origin)


def _aliases_of(parts: Sequence[Vectors], words: list[str]) -> dict[str, str]:
    """The aliases whose words are among those written."""
    shared = {k: word for part in parts for k, word in (part.origin.aliases or {}).items()}
    written = set(words) if shared else set()
    return {key: word for key, word in shared.items() if word in written and key not in written}


def _check_words(path: PathLike, words: Iterable[str]) -> None:
    unfit = [w for w in words if _UNWRITABLE.search(w) or len(w.encode()) > MAX_WORD_BYTES]
    if unfit:
        raise FileError(
            f"Cannot write {path}: word2vec's formats cannot hold {counted(len(unfit), 'word')} "
            f"({some(unfit, 3)}). Write a store (.wt), which holds any word, or replace spaces "
            f"with {option('underscores')}."
        )


def _blocks(
    parts: Sequence[Vectors], reading: Reading, advance: progress.Advance
) -> Iterator[tuple[list[str], Floats]]:
    for part in parts:
        for words, rows in reading.in_blocks(part.words, part.matrix):
            yield words, np.ascontiguousarray(rows, "<f4")
            advance(len(words))


def _as_bytes(word: str, misread: set[str]) -> bytes:
    """A word that was not UTF-8 gets the very bytes that it came in, whatever they meant."""
    if word not in misread:
        return word.encode()
    import ftfy.bad_codecs  # noqa: F401

    return word.encode("sloppy-windows-1252")


def _binary_rows(words: list[bytes], rows: Floats) -> Iterator[bytes]:
    for word, row in zip(words, rows, strict=True):
        yield b"%b %b\n" % (word, row.tobytes())


def _text_rows(words: list[bytes], rows: Floats) -> Iterator[bytes]:
    layout = b"%b" + b" %.9g" * rows.shape[1] + b"\n"  # Nine digits give back any float32.
    for word, row in zip(words, rows.tolist(), strict=True):
        yield layout % (word, *row)
