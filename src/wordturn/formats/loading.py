"""From what a user names or passes to vectors."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wordturn.encoders import context
from wordturn.errors import FileError, warn
from wordturn.formats import (
    aliases,
    attachments,
    integrity,
    memory,
    models,
    published,
    spacy,
    store,
    token_table,
)
from wordturn.formats.caching import Loader
from wordturn.formats.detect import read_path
from wordturn.formats.reading import Block, Reading
from wordturn.formats.repositories import HubModel
from wordturn.formats.spec import Spec, parse_spec
from wordturn.limits import check_count
from wordturn.spaces import transformed
from wordturn.support.wording import suggestion
from wordturn.vectors import Attachments, Vectors, head

CACHE_ABOVE = 4 * 2**20
"""A file of fewer bytes is parsed about as fast as a store opens."""

VectorsLike = Any
"""Anything that `load` takes."""


@dataclass(frozen=True)
class Loading:
    """How vectors are read."""

    limit: int | None = None
    cache: bool = True
    device: str | None = None
    skip_bad_lines: bool = False
    mapped: bool = False
    """Cache a file of any size whole, so that a cluster's workers can map it."""

    def __post_init__(self) -> None:
        check_count("limit", self.limit)


def as_vectors(given: VectorsLike, options: Loading) -> Vectors:
    """What `load` does."""
    if not isinstance(given, str | os.PathLike):
        vectors, steps = memory.adapt(given), []
    else:
        spec = parse_spec(os.fspath(given))
        fetch = partial(_whole_attachments, spec, options)
        vectors, steps = attachments.restored(_load(spec, options), fetch), spec.steps
    vectors = transformed(vectors, steps, options.limit, mapped=options.mapped)
    composer = vectors.origin.composer
    is_run = isinstance(given, str | os.PathLike) and composer and composer.always
    if options.device is not None and not is_run:
        warn(
            f"The device is not used for {vectors.name}. It is for a model that wordturn loads and "
            "runs, such as hf:MODEL::layer=2."
        )
    return vectors


def _whole_attachments(spec: Spec, options: Loading) -> Attachments:
    return _load(spec, replace(options, limit=None)).origin.attachments


def _load(spec: Spec, options: Loading) -> Vectors:
    source, choices = spec.source, spec.choices
    is_file = os.path.lexists(source)
    if not is_file and source in published.MODELS:
        with published.fetched(source, options.cache) as (path, lasting):
            options = replace(options, cache=options.cache and lasting)
            return _load_path(path, choices, options, spec.name)
    if not is_file and source.startswith("spacy:"):
        name = source.removeprefix("spacy:")
        folder = Path(name) if os.path.isdir(name) else spacy.installed(name)
        return _load_path(folder, choices, options, spec.name)
    first = source if is_file else source.removeprefix("hf:")
    path = Path(os.path.expanduser(first))
    on_hub = first != source and not os.path.isdir(path if first else "")
    if not on_hub and not (first and os.path.lexists(path)):
        raise _not_found(source, path)
    is_model = on_hub or path.is_dir()
    if is_model and any(map(context.is_choice, choices)):
        return models.open_encoder(
            first if on_hub else path,
            choices,
            f"hf:{first}" if on_hub else path.absolute().name,
            limit=options.limit,
            device=options.device,
            cache=options.cache,
        )
    asks_for_table = choices == ["table"] and (is_model or path.suffix == ".safetensors")
    if asks_for_table:
        choices = []
    if on_hub and choices and choices[0] not in ("output", "table") and "=" not in choices[0]:
        vectors = _load_path(*models.fetch_file(first, choices), options, spec.name)
    elif on_hub:
        vectors = _load_from_hub("::".join([source, *choices]), first, choices, options)
    else:
        vectors = _load_path(path, choices, options)
    return token_table.named(vectors, source, asks_for_table)


def _load_path(
    path: Path, choices: list[str], options: Loading, name: str | None = None
) -> Vectors:
    limit = options.limit
    if not choices and _is_store(path):
        integrity.check(path, use_cache=options.cache)
        return head(store.open_store(path)[0], limit)

    def read(reading: Reading) -> Iterator[Block]:
        reading.skip_bad_lines = options.skip_bad_lines
        return read_path(path, choices, reading)

    # The key has absolute paths, since a relative one names another file in another folder.
    key = "::".join(os.path.realpath(c) if os.path.exists(c) else c for c in [str(path), *choices])
    strict = Loader(key, name or "::".join([path.absolute().name, *choices]), str(path), read)
    loader = replace(strict, key=f"{key}::skip") if options.skip_bad_lines else strict
    if not options.cache or not (options.mapped or _is_large(path)):
        vectors = loader.into_memory(limit)
    # A file that was read with nothing skipped has no bad lines, so its store serves either way.
    elif cached := strict.from_cache(limit) or loader.from_cache(limit):
        vectors = cached
    elif limit is None or options.mapped:
        vectors = head(loader.through_cache(), limit)
    else:
        vectors = loader.into_memory(limit)
    return aliases.with_those_beside(vectors, path)


def _load_from_hub(spec: str, name: str, choices: list[str], options: Loading) -> Vectors:
    model, limit = HubModel(name), options.limit
    revision = model.resolve()

    def read(reading: Reading) -> Iterator[Block]:
        reading.revision, reading.wanted = model.commit, limit or reading.wanted
        return token_table.read(model, reading, choices)

    whole = Loader(spec, spec, spec, read)
    if not options.cache:
        return whole.into_memory(limit)
    # The first rows are cached under their own key, so that they too are downloaded only once.
    part = replace(whole, key=f"{spec}::limit={limit}") if limit else whole
    return (
        whole.from_cache(limit, revision)
        or part.from_cache(limit, revision)
        or part.through_cache()
    )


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
