"""Choosing a reader by a file's content."""

from collections.abc import Iterator
from pathlib import Path

from wordturn.errors import FileError
from wordturn.formats import (
    fasttext,
    gensim_pickle,
    npy,
    npz,
    spacy,
    store,
    text,
    token_table,
    word2vec_binary,
)
from wordturn.formats.reading import Block, Reading
from wordturn.formats.repositories import Folder
from wordturn.formats.safetensors import is_safetensors
from wordturn.formats.source import Source, open_source
from wordturn.support import progress
from wordturn.tabular.hints import is_hint, take_encoding


def read_path(path: Path, choices: list[str], reading: Reading) -> Iterator[Block]:
    """Read a file or a model's folder. `choices` name a zip's member, then a matrix's word list."""
    choices = list(choices)
    if path.is_dir():
        if vocab := spacy.find_vocab(path):
            _refuse_unused(str(path), choices)
            yield from spacy.read(vocab, reading)
        else:
            yield from token_table.read(Folder(path, reading), reading, choices)
        return
    if not choices and npz.recognises(path):
        yield from npz.read(path, reading)
        return
    with (
        open_source(reading.uses(path), choices) as source,
        progress.task(f"Reading {path.name}", reading.stamps[-1][1]) as advance,
    ):
        shown = 0
        for block in _read(source, reading, choices):
            _refuse_unused(source.name, choices)
            yield block
            advance(source.disk_position - shown)
            shown = source.disk_position


def _read(source: Source, reading: Reading, choices: list[str]) -> Iterator[Block]:
    head = source.head
    if head.startswith(npy.MAGIC):
        return npy.read(source, reading, choices)
    if fasttext.recognises(head):
        reading.encoding = take_encoding(choices)
        return fasttext.read(source, reading)
    if is_safetensors(head) and source.is_plain:
        chosen = choices.copy()
        choices.clear()
        folder = Folder(source.path.parent, reading, source.path.name)
        return token_table.read(folder, reading, chosen)
    if is_safetensors(head) or (head.startswith(store.MAGIC) and not source.is_plain):
        raise source.fail("this format is read in place, so it cannot be compressed. Unpack it.")
    if gensim_pickle.recognises(head):
        return gensim_pickle.read(source, reading)
    reading.encoding = take_encoding(choices)
    if header := text.HEADER.match(head):
        rows, dimensions = map(int, header.groups())
        reading.check_shape(rows, dimensions)
        if not text.looks_like_rows(head[header.end() :], dimensions):
            return word2vec_binary.read(source, reading, rows, dimensions, header.end())
    return text.read(source, reading, choices)


def _refuse_unused(name: str, choices: list[str]) -> None:
    if choices and is_hint(choices[0]):
        raise FileError(
            f"{name} has a format to which '::{choices[0]}' does not apply. Leave it out."
        )
    if choices:
        raise FileError(
            f"{name} is neither a zip with a member {choices[0]!r} nor a bare matrix that needs a "
            f"word list. Leave out '::{choices[0]}'."
        )
