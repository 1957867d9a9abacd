"""From what a user names or passes to vectors."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wordturn.encoders import context, transformer
from wordturn.encoders.checkpoint import Checkpoint
from wordturn.errors import FileError, keeps_warnings, warn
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
from wordturn.formats.repositories import Folder, HubRepository
from wordturn.formats.spec import Spec, parse_spec
from wordturn.limits import check_count
from wordturn.spaces import transformed
from wordturn.support.hub import HubModel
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


@keeps_warnings
def as_vectors(given: VectorsLike, options: Loading) -> Vectors:
    """What `load` does."""
    if isinstance(given, str | os.PathLike):
        spec = parse_spec(os.fspath(given))
        fetch = partial(_whole_attachments, spec, options)
        vectors = attachments.restored(_load(spec, options), fetch)
        steps = spec.steps
        is_run = isinstance(vectors.origin.composer, transformer.Encoder)
    else:
        vectors = memory.adapt(given)
        steps = []
        is_run = False
    if options.device is not None and not is_run:
        warn(
            f"The device is not used for {vectors.name}. It is for a model that wordturn loads and "
            "runs, such as hf:MODEL::layer=2."
        )
    return transformed(vectors, steps, options.limit, mapped=options.mapped)


def _whole_attachments(spec: Spec, options: Loading) -> Attachments:
    return _load(spec, replace(options, limit=None)).origin.attachments


def _load(spec: Spec, options: Loading) -> Vectors:
    source = spec.source
    if os.path.lexists(os.path.expanduser(source)):
        return _load_local(Path(os.path.expanduser(source)), spec, options)
    if source in published.MODELS:
        with published.fetched(source, options.cache) as (path, lasting):
            options = replace(options, cache=options.cache and lasting)
            return _load_path(path, spec.choices, options, spec.name)
    if source.startswith("spacy:"):
        name = source.removeprefix("spacy:")
        folder = Path(name) if os.path.isdir(name) else spacy.installed(name)
        return _load_path(folder, spec.choices, options, spec.name)
    if source.startswith("hf:"):
        name = source.removeprefix("hf:")
        if os.path.isdir(os.path.expanduser(name)):
            return _load_local(Path(os.path.expanduser(name)), spec, options)
        return _load_from_hub(name, spec, options)
    raise _not_found(source)


def _load_local(path: Path, spec: Spec, options: Loading) -> Vectors:
    if path.is_dir() and any(map(context.is_choice, spec.choices)):
        asked = context.Context.parse(spec.choices)
        return _open_encoder(path, asked, path.absolute().name, options)
    asks_for_table = spec.choices == ["table"] and (path.is_dir() or path.suffix == ".safetensors")
    vectors = _load_path(path, [] if asks_for_table else spec.choices, options)
    return token_table.named(vectors, spec.source, asks_for_table)


def _load_from_hub(name: str, spec: Spec, options: Loading) -> Vectors:
    if any(map(context.is_choice, spec.choices)):
        asked = context.Context.parse(spec.choices)
        return _open_encoder(HubModel(name), asked, spec.source, options)
    asks_for_table = spec.choices == ["table"]
    choices = [] if asks_for_table else spec.choices
    if choices and choices[0] not in ("output", "table") and "=" not in choices[0]:
        path, choices = _download_file(HubModel(name), choices)
        vectors = _load_path(path, choices, options, spec.name)
    else:
        vectors = _load_hub_table(HubModel(name), choices, options)
    return token_table.named(vectors, spec.source, asks_for_table)


def _open_encoder(
    model: HubModel | Path, asked: context.Context, name: str, options: Loading
) -> Vectors:
    """The token table's words, as the model encodes them."""
    repository = Folder(model, Reading(name)) if isinstance(model, Path) else HubRepository(model)
    with models.explained(name):
        models.refuse_router(repository, name)
        if asked.layers is None:
            models.refuse_other_encoders(repository, name)
        words = list(models.read_tokenizer(repository, name).words.values())
        static = models.is_static(repository)
    checkpoint = Checkpoint(model, options.device, asked.dtype, static)
    return transformer.open_vectors(checkpoint, asked, words[: options.limit], name, options.cache)


def _download_file(model: HubModel, choices: list[str]) -> tuple[Path, list[str]]:
    """Download the file that the first choice names. Return it, and the choices for its reader.

    The arrays that gensim saves beside a model come too, as does a word list that a choice names.
    """
    file, *others = choices
    if file not in model.files:
        advice = (
            suggestion(file, [*model.files, "output", "sentence", "table"])
            or HubRepository(model).advice
            or " A transformer takes ::layer=N, ::sentence, ::table, ::output or ::tensor=NAME."
        )
        raise FileError(f"{model.name} has no file {file!r}.{advice}")
    folder = model.download([*map(glob.escape, choices), f"{glob.escape(file)}.*.npy"])
    return folder / file, [str(folder / one) if one in model.files else one for one in others]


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
    parts = [str(path), *choices]
    strict = Loader(
        key="::".join(os.path.realpath(part) if os.path.exists(part) else part for part in parts),
        name=name or "::".join([path.absolute().name, *choices]),
        place=str(path),
        read=read,
    )
    loader = replace(strict, key=f"{strict.key}::skip") if options.skip_bad_lines else strict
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


def _load_hub_table(model: HubModel, choices: list[str], options: Loading) -> Vectors:
    name = "::".join([model.name, *choices])
    limit = options.limit

    def read(reading: Reading) -> Iterator[Block]:
        reading.revision = model.commit
        reading.wanted = limit or reading.wanted
        return token_table.read(HubRepository(model), reading, choices)

    whole = Loader(key=name, name=name, place=name, read=read)
    if not options.cache:
        return whole.into_memory(limit)
    # The first rows are cached under their own key, so that they too are downloaded only once.
    part = replace(whole, key=f"{name}::limit={limit}") if limit else whole
    # While the hub is out of reach, a store of any commit serves.
    revision = None if model.failure else model.commit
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


def _not_found(spec: str) -> FileError:
    path = Path(os.path.expanduser(spec))
    neighbours: list[str] = []
    with suppress(OSError, ValueError):
        neighbours = [entry.name for entry in path.parent.iterdir()]
    advice = suggestion(path.name, [*neighbours, *published.MODELS]) or (
        f" Give the path of a vector file, hf:OWNER/MODEL, or one of {', '.join(published.MODELS)}."
    )
    return FileError(f"There is no file or model {spec!r}.{advice}")
