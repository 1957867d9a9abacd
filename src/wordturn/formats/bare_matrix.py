"""A matrix with no words: finding its word list, and naming its rows from that."""

import re
import shlex
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from wordturn.errors import FileError
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source, owner_of
from wordturn.support.text import read_bytes
from wordturn.support.wording import counted
from wordturn.tabular.hints import is_hint
from wordturn.tabular.word_lists import UnnamedMatrix, read_words

_LIST_NAMES = ("metadata", "meta", "vocab", "words", "labels", "dict")
_LIST_SUFFIXES = (".txt", ".tsv", ".csv", ".json", "")


def name_rows(
    source: Source, reading: Reading, choices: list[str], blocks: Iterator[Block], rows: int = 0
) -> Iterator[Block]:
    """Name the rows of `blocks`. If their number is not given, they are counted only at need."""
    path = reading.uses(_locate(source, choices))
    done = 0
    read_ahead: list[Block] = []

    @cache
    def count() -> int:
        if rows:
            return rows
        read_ahead.extend(blocks)
        return done + sum(len(block) for _, block in read_ahead)

    if words := [] if choices else _dumped_words(path, reading, count):
        if spare := count() - len(words):
            reading.note(
                "n-grams",
                f"{source.name}: the last {spare:,} rows are n-grams, and were left out. "
                "fastText adds them to a word's own row, so load the .bin for its vectors.",
            )
        for _, block in chain(read_ahead, blocks):
            own = words[done : done + len(block)]
            done += len(block)
            yield own, block[: len(own)]
            if spare and done >= len(words):
                break
        return
    if reading.encoding:
        choices.append(f"encoding={reading.encoding}")
    words = read_words(
        "::".join([str(path), *choices]), UnnamedMatrix(source.name, count, reading.decode)
    )
    choices.clear()
    for _, block in chain(read_ahead, blocks) if rows in (0, len(words)) else ():
        done += len(block)
        if done > len(words):
            break
        yield words[done - len(block) : done], block
    if count() != len(words):
        headed = shlex.quote(f"{source.name}::{path}::header=1")
        advice = f" If its first line is a heading: {headed}" if len(words) == count() + 1 else ""
        raise FileError(
            f"{path} has {counted(len(words), 'word')}, but {source.name} has "
            f"{counted(count(), 'row')}. Give the list that was saved with the matrix.{advice}"
        )


def _dumped_words(path: Path, reading: Reading, count: Callable[[], int]) -> list[str]:
    """The words of a matrix, if the list is from `fasttext dump MODEL dict` and can name it."""
    if not re.match(rb"\d+\s+\S+ \d+ (word|label)\s", data := read_bytes(path)):
        return []
    top, *lines = filter(None, data.splitlines())
    entries = [re.fullmatch(rb"(.+) \d+ (word|label)", line) for line in lines]
    if top != b"%d" % len(entries) or not all(entries):
        return []
    # A classifier's output matrix has a row for each label, and every other one for each word.
    words = reading.decode([entry[1] for entry in entries if entry and entry[2] == b"word"])
    labels = reading.decode([entry[1] for entry in entries if entry and entry[2] == b"label"])
    if count() >= len(words):
        return words
    return labels if count() == len(labels) else []


def _locate(source: Source, choices: list[str]) -> Path:
    folder = source.path.parent
    if choices and not is_hint(choices[0]):
        chosen = Path(choices.pop(0)).expanduser()
        return folder / chosen if not chosen.exists() and (folder / chosen).exists() else chosen
    if model := owner_of(source.path.name, [x.name for x in folder.iterdir() if x.is_file()]):
        shown = shlex.quote(str(folder / model))
        raise source.fail(f"this is one array of a gensim model. Load the model: {shown}")
    stem = re.sub(r"(\.(npy|npz|tsv|csv|txt))?(\.(gz|bz2|xz|zip))?$", "", source.path.name, count=1)
    base = re.sub(r"(vectors?|vecs?|tensors?|embeddings?|emb|matrix)$", "", stem)
    # The most particular names come first. Between two equally good ones, the user must choose.
    for stems in (
        [f"{stem}{joint}{name}" for joint in "._-" for name in _LIST_NAMES],
        [f"{base}{name}" for name in _LIST_NAMES],
        [stem] if source.head.startswith(b"\x93NUMPY") else [],
        _LIST_NAMES,
    ):
        paths = (folder / f"{name}{suffix}" for name in stems for suffix in _LIST_SUFFIXES)
        found = [path for path in paths if path != source.path and path.is_file()]
        if len(found) == 1:
            return found[0]
        if found:
            break
    seen = (
        f"several lie beside it ({', '.join(p.name for p in found)})"
        if found
        else "none is beside it"
    )
    raise source.fail(
        f"a bare matrix needs a word list, and {seen}. Name it like this: {source.name}::words.txt"
    )
