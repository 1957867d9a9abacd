"""The two places where a model's files can be: a folder, and the Hugging Face hub."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordturn.errors import ArgumentError, DownloadError, FileError
from wordturn.formats.reading import Reading
from wordturn.formats.source import CHUNK
from wordturn.support import download
from wordturn.support.download import HttpError
from wordturn.support.files import unreadable

_WEIGHTS = "model.safetensors"


class Folder:
    def __init__(self, path: Path, reading: Reading, weights: str = _WEIGHTS) -> None:
        self._path, self._reading, self.weights = path, reading, weights

    def has(self, name: str) -> bool:
        return (self._path / name).is_file()

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        path = self._reading.uses(self._path / name)
        try:
            with path.open("rb") as file:
                size = path.stat().st_size
                span = range(size) if span is None else span
                if span.stop > size:
                    raise FileError(f"{path} is truncated or damaged. Download it again.")
                file.seek(span.start)
                if file.peek(30).startswith(b"version https://git-lfs") or (
                    span.start == 0 and not size
                ):
                    raise FileError(f"{path} is a git-LFS pointer or empty. Run `git lfs pull`.")
                for start in span[::CHUNK]:
                    yield file.read(min(CHUNK, span.stop - start))
        except OSError as error:
            raise unreadable(path, error) from error


class HubModel:
    """`owner/name` or `owner/name@revision`, read by range requests at one commit."""

    weights = _WEIGHTS

    def __init__(self, spec: str) -> None:
        if not re.fullmatch(r"(\w([\w.-]*\w)?/)?\w([\w.-]*\w)?(@[\w./-]+)?", spec, re.ASCII):
            raise ArgumentError(
                f"'hf:{spec}' is no model name. Write it like hf:openai-community/gpt2, "
                "or give the path of a model's folder."
            )
        self._model, _, revision = spec.partition("@")
        self._revision = revision or "main"
        self._files: set[str] = set()

    def resolve(self) -> str:
        """Pin the commit that the revision now points at, and return it."""
        import json
        from urllib.parse import quote

        from huggingface_hub import constants

        if constants.HF_HUB_OFFLINE:
            raise HttpError("HF_HUB_OFFLINE is set")
        url = f"{constants.ENDPOINT}/api/models/{self._model}/revision/{quote(self._revision, '')}"
        try:
            about = json.loads(b"".join(download.stream(url, _headers())))
            self._files = {sibling["rfilename"] for sibling in about["siblings"]}
            self._revision = str(about["sha"])
        except (ValueError, LookupError, TypeError) as error:
            raise HttpError("the answer did not come from the hub") from error
        return self._revision

    def local_snapshot(self) -> Path | None:
        """The model's folder in the hub library's own cache, if the weights are there."""
        from huggingface_hub import try_to_load_from_cache

        def cached(name: str) -> str | None:
            path = try_to_load_from_cache(self._model, name, revision=self._revision)
            return path if isinstance(path, str) else None

        weights = cached(_WEIGHTS)
        return Path(weights).parent if weights and cached("tokenizer.json") else None

    def has(self, name: str) -> bool:
        return name in self._files

    def read(self, name: str, span: range | None = None) -> Iterator[bytes]:
        from huggingface_hub import constants

        url = f"{constants.ENDPOINT}/{self._model}/resolve/{self._revision}/{name}"
        try:
            yield from download.stream(url, _headers(), span)
        except HttpError as error:
            raise self.explain(error) from error

    def explain(self, error: HttpError) -> DownloadError:
        if error.status in (401, 403, 404):
            remedy = "Check the name. For a private or gated model, set HF_TOKEN."
        else:
            remedy = (
                "There is no cached copy. Connect to the network and run this once more, or give "
                "the path of a vector file or of a folder with the model's model.safetensors and "
                "tokenizer.json."
            )
        return DownloadError(f"Cannot download hf:{self._model}: {error}. {remedy}")


def _headers() -> dict[str, str]:
    from huggingface_hub import get_token

    token = get_token()
    return {"Authorization": f"Bearer {token}"} if token else {}
