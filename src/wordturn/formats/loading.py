"""From what a user names to vectors."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from wordturn.errors import ArgumentError, FileError
from wordturn.formats import published, store, token_table
from wordturn.formats.caching import Loader
from wordturn.formats.detect import read_path
from wordturn.formats.reading import Block, Reading
from wordturn.formats.repositories import HubModel
from wordturn.limits import check_count
from wordturn.support.files import PathLike
from wordturn.support.wording import suggestion
from wordturn.vectors import Vectors, head

CACHE_ABOVE = 4 * 2**20
"""A file of fewer bytes is parsed about as fast as a store opens."""


def load(source: PathLike, *, limit: int | None = None, cache: bool = True) -> Vectors:
    """Read word vectors. The format is detected from the content.

    `source` is a path, a well-known name such as `glove-6b-300d`, or `hf:OWNER/MODEL` for a token
    table. `archive.zip::member` picks from a zip, and `matrix.npy::words.txt` names a word list.
    `limit` keeps, and reads, only the first rows. A large file is converted once and memory-mapped
    from then on, unless `cache` is false.
    """
    check_count("limit", limit)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(f"Expected a path or a model's name; got {type(source).__name__}.")
    spec = os.fspath(source)
    if os.path.lexists(spec):
        return _load_path(Path(spec), [], limit, cache)
    if spec.startswith("hf:") and not os.path.isdir(spec[3:]):
        return _load_from_hub(spec, limit, cache)
    if spec in published.MODELS:
        with published.fetched(spec, cache) as (path, lasting):
            return _load_path(path, [], limit, cache and lasting, name=spec)
    first, *choices = spec.removeprefix("hf:").split("::")
    path = Path(os.path.expanduser(first))
    if not first or not os.path.exists(path):
        raise _not_found(spec, path)
    return _load_path(path, choices, limit, cache)


def _load_path(
    path: Path, choices: list[str], limit: int | None, cache: bool, name: str | None = None
) -> Vectors:
    if not choices and _is_store(path):
        return head(store.open_store(path)[0], limit)
    real = Path(os.path.realpath(path))
    # A word list named by a relative path is another file in another working folder.
    key = "::".join(
        [str(real), *(os.path.realpath(c) if os.path.exists(c) else c for c in choices)]
    )
    name = name or "::".join([path.absolute().name, *choices])
    loader = Loader(key, name, str(path), partial(read_path, path, choices))
    if not cache or not _is_large(path):
        return loader.into_memory(limit)
    return _cached(loader, limit, None)


def _load_from_hub(spec: str, limit: int | None, cache: bool) -> Vectors:
    model = HubModel(spec.removeprefix("hf:"))
    revision = model.resolve()

    def read(reading: Reading) -> Iterator[Block]:
        reading.revision = model.commit
        return token_table.read(model, reading)

    loader = Loader(spec, spec, spec, read)
    if not cache:
        return loader.into_memory(limit)
    # The whole tensor comes down either way, so all of it is kept.
    return head(_cached(loader, None, revision), limit)


def _cached(loader: Loader, limit: int | None, revision: str | None) -> Vectors:
    if (cached := loader.from_cache(limit, revision)) is not None:
        return cached
    return loader.through_cache() if limit is None else loader.into_memory(limit)


def _is_store(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(store.MAGIC)) == store.MAGIC
    return False


def _is_large(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir() or path.stat().st_size > CACHE_ABOVE
    return False


def _not_found(spec: str, path: Path) -> FileError:
    neighbours: list[str] = []
    with suppress(OSError, ValueError):
        neighbours = [entry.name for entry in path.parent.iterdir()]
    advice = suggestion(path.name, [*neighbours, *published.MODELS]) or (
        f" Give the path of a vector file, hf:OWNER/MODEL, or one of {', '.join(published.MODELS)}."
    )
    return FileError(f"There is no file or model {spec!r}.{advice}")
