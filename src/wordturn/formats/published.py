"""Well-known models by name, as gensim-data publishes them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wordturn.errors import DownloadError, warn
from wordturn.support import cache, progress
from wordturn.support.download import HttpError, download
from wordturn.support.files import WriteError

ADDRESS = "https://github.com/piskvorky/gensim-data/releases/download/{0}/{0}.gz"


class Model(NamedTuple):
    release: str
    size: int
    md5: str


MODELS = {
    "google-news": Model(
        "word2vec-google-news-300", 1743563840, "a5e5354d40acb95f9ec66d5977d140ef"
    ),
    "glove-6b-50d": Model("glove-wiki-gigaword-50", 69182535, "c289bc5d7f2f02c6dc9f2f9b67641813"),
    "glove-6b-100d": Model(
        "glove-wiki-gigaword-100", 134300434, "40ec481866001177b8cd4cb0df92924f"
    ),
    "glove-6b-200d": Model(
        "glove-wiki-gigaword-200", 264336934, "59652db361b7a87ee73834a6c391dfc1"
    ),
    "glove-6b-300d": Model(
        "glove-wiki-gigaword-300", 394362229, "29e9329ac2241937d55b852e8284e89b"
    ),
    # This is wiki-news-300d-1M-subword, which scores differently from the plain variant.
    "fasttext-wiki-news": Model(
        "fasttext-wiki-news-subwords-300", 1005007116, "de2bb3a20c46ce65c9c131e1ad9a77af"
    ),
}


@contextmanager
def fetched(name: str, use_cache: bool) -> Iterator[tuple[Path, bool]]:
    """The model's file, and whether it will still be there afterwards."""
    model = MODELS[name]
    file_name = f"{model.release}.gz"
    gensim_folder = Path(os.environ.get("GENSIM_DATA_DIR", "~/gensim-data")).expanduser()
    kept = cache.shelf("downloads") / file_name
    copies = [gensim_folder / model.release / file_name]
    if use_cache:
        copies.append(kept)
    for copy in copies:
        if os.path.isfile(copy) and copy.stat().st_size == model.size:
            yield copy, True
            return
    if use_cache:
        try:
            _download(name, kept)
        except WriteError as error:
            warn(cache.describe_failure(error))
        else:
            yield kept, True
            return
    with TemporaryDirectory() as folder:
        _download(name, Path(folder, file_name))
        yield Path(folder, file_name), False


def _download(name: str, target: Path) -> None:
    model = MODELS[name]
    url = ADDRESS.format(model.release)
    try:
        with progress.task(
            f"Downloading {model.release} ({model.size / 1e6:,.0f} MB)", model.size
        ) as advance:
            download(url, f"md5:{model.md5}", target, advance)
    except HttpError as error:
        raise DownloadError(
            f"Cannot download {name}: {error}, or fetch {url} by hand and give its path."
        ) from error
