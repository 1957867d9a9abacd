"""A model's files, which are read alike from a folder and from the Hugging Face hub."""

import glob
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wordturn.errors import FileError
from wordturn.formats.reading import Reading
from wordturn.formats.source import CHUNK
from wordturn.support.files import unreadable
from wordturn.support.hub import HubModel
from wordturn.support.wording import some

WEIGHTS = "model.safetensors"

_NO_VECTORS = re.compile(r"(^|/)\.|\.(md|json|py|png|\w+\.npy)$|^LICENSE")
"""Hidden files, text about the model, and the arrays that gensim saves beside one."""


class Folder:
    advice = ""

    def __init__(self, path: Path, reading: Reading, weights: str = WEIGHTS) -> None:
        self._path = path
        self._reading = reading
        self.weights = weights

    @property
    def files(self) -> list[str]:
        try:
            return [path.name for path in self._path.iterdir()]
        except OSError as error:
            raise unreadable(self._path, error) from error

    def has(self, name: str) -> bool:
        return (self._path / name).is_file()

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        return _read_file(self._reading.uses(self._path / name), span)

    def on_disk(self, names: Sequence[str]) -> Path:
        """A folder that has these files."""
        return self._path


class HubRepository:
    """A file comes from `huggingface_hub`'s cache if it is there, and else from the hub."""

    weights = WEIGHTS

    def __init__(self, model: HubModel) -> None:
        self._model = model

    @property
    def files(self) -> list[str]:
        return self._model.files

    @property
    def advice(self) -> str:
        """A further sentence for the message that a file is missing, or nothing."""
        if failure := self._model.failure:
            return f" Only its cached files could be seen: {failure}"
        names = sorted(name for name in self.files if not _NO_VECTORS.search(name))
        if not names or self.has("config.json"):  # With that file, it is a transformer.
            return ""
        return (
            f" If it is a repository of word vectors, name their file, as in "
            f"{self._model.name}::{names[0]}. It has {some(names)}."
        )

    def has(self, name: str) -> bool:
        return name in self.files

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        path = self._model.cached(name)
        return _read_file(path, span) if path else self._model.stream(name, span)

    def on_disk(self, names: Sequence[str]) -> Path:
        return self._model.download([glob.escape(name) for name in names])


Repository = Folder | HubRepository


def read_bytes(repository: Repository, name: str) -> bytes:
    return b"".join(repository.read(name))


def read_json(repository: Repository, name: str) -> Any:
    """A file's content; None if there is no such file."""
    return json.loads(read_bytes(repository, name)) if repository.has(name) else None


def _read_file(path: Path, span: range | None) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if not size or file.peek(30).startswith(b"version https://git-lfs"):
                raise FileError(f"{path} is a git-LFS pointer or empty. Run `git lfs pull`.")
            span = range(size) if span is None else span
            if span.stop > size:
                raise FileError(f"{path} is truncated or damaged. Download it again.")
            file.seek(span.start)
            for start in span[::CHUNK]:
                yield file.read(min(CHUNK, span.stop - start))
    except OSError as error:
        raise unreadable(path, error) from error
