"""The two places where a model's files can be: a folder, and the Hugging Face hub."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from wordturn._version import __version__
from wordturn.errors import ArgumentError, DownloadError, FileError
from wordturn.formats.reading import Reading
from wordturn.formats.source import CHUNK
from wordturn.support import download
from wordturn.support.download import HttpError
from wordturn.support.files import unreadable
from wordturn.support.wording import some

_WEIGHTS = "model.safetensors"
_LAYOUTS = (_WEIGHTS, f"{_WEIGHTS}.index.json", f"0_StaticEmbedding/{_WEIGHTS}")
_NO_VECTORS = re.compile(r"(^|/)\.|\.(md|json|py|png|\w+\.npy)$|^LICENSE")
"""Hidden files, text about the model, and the arrays that gensim saves beside one."""


class Folder:
    offer = ""

    def __init__(self, path: Path, reading: Reading, weights: str = _WEIGHTS) -> None:
        self._path, self._reading, self.weights = path, reading, weights

    def has(self, name: str) -> bool:
        return (self._path / name).is_file()

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        return _read_file(self._reading.uses(self._path / name), span)


class HubModel:
    """`owner/name` or `owner/name@revision`, at one commit.

    A file is read from huggingface_hub's cache if it is there. That library downloads only whole
    files, so any other is read by range requests, which can fetch one tensor of a large model.
    """

    weights = _WEIGHTS

    def __init__(self, spec: str) -> None:
        if not re.fullmatch(r"(\w([\w.-]*\w)?/)?\w([\w.-]*\w)?(@[\w./-]+)?", spec, re.ASCII):
            raise ArgumentError(
                f"'hf:{spec}' is no model name. Write it like hf:openai-community/gpt2, "
                "or give the path of a model's folder."
            )
        self._model, _, revision = spec.partition("@")
        self._revision = revision or "main"
        self.files: set[str] = set()
        self._failure: HttpError | None = None
        self._commit: str | None = None
        self._seen: defaultdict[str, dict[str, str]] = defaultdict(dict)

    def resolve(self) -> str | None:
        """The revision's commit, or None if the hub does not tell at once and a copy must serve."""
        try:
            return self._ask(retries=0)
        except HttpError as error:
            self._failure = error
        for layout in _LAYOUTS:
            if path := self._cached(layout, self._revision):
                self._commit = path.parents[layout.count("/")].name
        return None

    @property
    def commit(self) -> str:
        """The commit that is read. With no copy at hand, a busy hub is worth waiting for."""
        try:
            return self._commit or self._ask(download.RETRIES)
        except HttpError as error:
            raise self._explain(error) from error

    @property
    def offer(self) -> str:
        names = sorted(name for name in self.files if not _NO_VECTORS.search(name))
        if not names or "config.json" in self.files:  # With that file, it is a transformer.
            return ""
        return (
            f" If it is a repository of word vectors, name their file, as in "
            f"hf:{self._model}::{names[0]}. It has {some(names)}."
        )

    def has(self, name: str) -> bool:
        return self._cached(name, self.commit) is not None or name in self.files

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        from huggingface_hub import constants

        if path := self._cached(name, self.commit):
            yield from _read_file(path, span)
        elif self._failure:
            raise self._explain(self._failure, f" of {name}")
        else:
            url = f"{constants.ENDPOINT}/{self._model}/resolve/{self.commit}/{quote(name)}"
            start, stop = (0, None) if span is None else (span.start, span.stop)
            try:
                yield from download.stream(url, _headers(), start, stop, seen=self._seen[url])
            except HttpError as error:
                raise self._explain(error, f" of {name}") from error

    def _ask(self, retries: int) -> str:
        """Pin the commit that the revision points at, and learn its files."""
        from huggingface_hub import constants

        if constants.HF_HUB_OFFLINE:
            raise HttpError("HF_HUB_OFFLINE is set", "Unset it")
        url = f"{constants.ENDPOINT}/api/models/{self._model}/revision/{quote(self._revision, '')}"
        try:
            about = json.loads(b"".join(download.stream(url, _headers(), retries=retries)))
            self.files = {sibling["rfilename"] for sibling in about["siblings"]}
            self._commit, self._failure = str(about["sha"]), None
        except (ValueError, LookupError, TypeError) as error:
            raise HttpError("the answer did not come from the hub", "Check any proxy") from error
        return self._commit

    def _cached(self, name: str, revision: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        try:
            path = try_to_load_from_cache(self._model, name, revision=revision)
        except (OSError, ValueError):  # The library refuses a name that no model can have.
            return None
        return Path(path) if isinstance(path, str) else None

    def _explain(self, error: HttpError, which: str = "") -> DownloadError:
        if error.status in (401, 403, 404):
            remedy = "Check the name. For a private or gated model, set HF_TOKEN."
        else:
            remedy = (
                f"There is no cached copy{which}. {error.advice}, or give the path of a vector "
                "file or of a folder with the model's model.safetensors and tokenizer.json."
            )
        return DownloadError(f"Cannot download hf:{self._model}: {error.cause}. {remedy}")


def _headers() -> dict[str, str]:
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    return build_hf_headers(library_name="wordturn", library_version=__version__)


def _read_file(path: Path, span: range | None) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            span = range(size) if span is None else span
            if span.stop > size:
                raise FileError(f"{path} is truncated or damaged. Download it again.")
            file.seek(span.start)
            if not size or file.peek(30).startswith(b"version https://git-lfs"):
                raise FileError(f"{path} is a git-LFS pointer or empty. Run `git lfs pull`.")
            for start in span[::CHUNK]:
                yield file.read(min(CHUNK, span.stop - start))
    except OSError as error:
        raise unreadable(path, error) from error
