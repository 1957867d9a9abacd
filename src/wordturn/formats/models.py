"""A model's repository as something other than a token table: a model to run, or plain files."""

import glob
from collections.abc import Sequence
from pathlib import Path

from wordturn.encoders import transformer
from wordturn.encoders.checkpoint import Checkpoint, download
from wordturn.encoders.context import Context
from wordturn.errors import FileError
from wordturn.formats import static_models, token_table
from wordturn.formats.reading import Reading
from wordturn.formats.repositories import Folder, HubModel
from wordturn.formats.tokenizer_files import read_tokenizer
from wordturn.support import progress
from wordturn.support.wording import suggestion
from wordturn.vectors import Vectors

_OPTIONS = " A transformer takes ::layer=N, ::sentence, ::output or ::tensor=NAME."


def open_encoder(
    model: str | Path,
    choices: Sequence[str],
    name: str,
    *,
    limit: int | None,
    device: str | None,
    cache: bool,
) -> Vectors:
    """The token table's words, as the model of this hub name or in this folder encodes them."""
    context, reading = Context.parse(choices), Reading(name)
    repository = Folder(model, reading) if isinstance(model, Path) else HubModel(model)
    if isinstance(repository, HubModel):
        repository.resolve()
    with token_table.explained(reading):
        words = list(read_tokenizer(repository, name).words.values())
        static = static_models.is_static(repository)
    checkpoint = Checkpoint(model, device, context.dtype, static)
    return transformer.open_vectors(checkpoint, context, words[:limit], name, cache)


def fetch_file(model: str, choices: Sequence[str]) -> tuple[Path, list[str]]:
    """Download the file that the first choice names. Return it, and the choices for its reader.

    The arrays that gensim saves beside a model come too, as does a word list that a choice names.
    """
    hub, (file, *others) = HubModel(model), choices
    hub.resolve()
    listed = [glob.escape(choice) for choice in choices]
    owner_and_name, _, revision = model.partition("@")
    with progress.task(f"Downloading {file}"):
        folder = download(owner_and_name, revision or None, [*listed, f"{listed[0]}.*.npy"])
    if not (folder / file).is_file():
        advice = suggestion(file, [*hub.files, "output", "sentence"]) or hub.offer
        raise FileError(f"hf:{model} has no file {file!r}.{advice or _OPTIONS}")
    return folder / file, [str(folder / c) if (folder / c).is_file() else c for c in others]
