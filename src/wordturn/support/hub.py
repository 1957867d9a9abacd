"""A model on the Hugging Face hub, and how that company's libraries are called."""

import glob
import logging
import re
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from wordturn.errors import ArgumentError, DownloadError
from wordturn.support import progress
from wordturn.support.wording import import_extra

RANGE_BYTES = 16 * 2**20
"""The most that one request asks for. The library repeats a request that is cut."""
RETRY_SECONDS = (1, 4, 15)
"""The waits before asking a busy hub again about a model of which there is no copy."""

_NAME = re.compile(r"(\w([\w.-]*\w)?/)?\w([\w.-]*\w)?(@[\w./-]+)?", re.ASCII)
_EXPORTS = ("coreml/", "onnx/", "openvino/")
"""Folders with copies of a model for other runtimes."""


class HubModel:
    """`owner/name` or `owner/name@revision`, pinned to one commit when it is opened.

    If the hub cannot be asked, the model is what `huggingface_hub` has in its cache.
    """

    def __init__(self, spec: str) -> None:
        if not _NAME.fullmatch(spec):
            raise ArgumentError(
                f"'hf:{spec}' is no model name. Write it like hf:openai-community/gpt2, "
                "or give the path of a model's folder."
            )
        self.id, _, revision = spec.partition("@")
        self.name = f"hf:{spec}"
        self._revision = revision or "main"
        self._current_id = self.id
        self._commit: str | None = None
        self._files: list[str] = []
        self._is_busy = False
        self.failure: str | None = None
        """Why the hub could not be asked, and what to do about it."""
        self._ask()
        if self.failure:
            self._use_cached_copy()

    @property
    def commit(self) -> str:
        self._require_commit()
        return str(self._commit)

    @property
    def files(self) -> list[str]:
        self._require_commit()
        return self._files

    def cached(self, file: str) -> Path | None:
        """The file in `huggingface_hub`'s cache, if it is there."""
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(self.id, file, revision=self.commit)
        return Path(path) if isinstance(path, str) else None

    def stream(self, file: str, span: range | None = None) -> Iterator[bytes]:
        """A file's bytes from the hub, or only some, such as one tensor of a large model."""
        from huggingface_hub import HfFileSystem

        if self.failure:
            raise self.no_copy(f" of {file}")
        with self._explained():
            path = f"{self._current_id}@{self.commit}/{file}"
            remote = HfFileSystem().open(path, cache_type="none")
        with remote:
            span = range(remote.size) if span is None else span
            if span.stop > remote.size:
                raise DownloadError(f"{file} of {self.name} is truncated or damaged on the hub.")
            for start in span[::RANGE_BYTES]:
                size = min(RANGE_BYTES, span.stop - start)
                with self._explained():
                    remote.seek(start)
                    chunk = remote.read(size)
                if len(chunk) != size:
                    raise DownloadError(
                        f"Cannot download {self.name}: the server sent the wrong part of {file}. "
                        f"Check any proxy, or fetch the whole model with `hf download {self.id}`."
                    )
                yield chunk

    def download(self, patterns: Sequence[str]) -> Path:
        """The commit's folder in `huggingface_hub`'s cache, with the files that match a pattern."""
        from huggingface_hub import snapshot_download

        wanted = [
            file
            for file in self.files
            if any(fnmatchcase(file, pattern) for pattern in patterns)
            and not file.startswith(_EXPORTS)
        ]
        folder = self._snapshot(self.commit)
        if folder and all(map(self.cached, wanted)):
            return folder
        literal = [glob.escape(file) for file in wanted]
        with self._explained(), progress.task(f"Downloading {self.name}"):
            # Asking by name records which commit the name means, which offline use needs.
            folder = Path(
                snapshot_download(self.id, revision=self._revision, allow_patterns=literal)
            )
            if folder.name == self.commit and all(map(self.cached, wanted)):
                return folder
            return Path(snapshot_download(self.id, revision=self.commit, allow_patterns=literal))

    def _ask(self) -> None:
        """Learn the commit that the revision points at, and its files."""
        from huggingface_hub import HfApi, constants

        try:
            with quiet():
                about = HfApi().model_info(
                    self.id, revision=self._revision, timeout=constants.HF_HUB_ETAG_TIMEOUT
                )
        except Exception as error:  # The library lets its HTTP client's exceptions through.
            status = _status_of(error)
            self._is_busy = status == 429 or status >= 500
            self.failure = self._explain(error)
            return
        self._current_id = about.id  # The hub redirects from a model's earlier names.
        self._commit = about.sha
        self._files = [sibling.rfilename for sibling in about.siblings or ()]
        self.failure = None

    def _use_cached_copy(self) -> None:
        if folder := self._snapshot(self._revision):
            self._commit = folder.name
            found = filter(Path.is_file, folder.rglob("*"))
            self._files = sorted(path.relative_to(folder).as_posix() for path in found)

    def _snapshot(self, revision: str) -> Path | None:
        """The revision's folder in the cache, however few of its files are there."""
        from huggingface_hub import snapshot_download

        with suppress(OSError, ValueError), quiet():
            folder = snapshot_download(
                self.id, revision=revision, allow_patterns=[], local_files_only=True
            )
            return Path(folder)
        return None

    def _require_commit(self) -> None:
        for seconds in RETRY_SECONDS:
            if self._commit is None and self._is_busy:
                time.sleep(seconds)
                self._ask()
        if self._commit is None:
            raise self.no_copy()

    def no_copy(self, which: str = "") -> DownloadError:
        return DownloadError(
            f"Cannot download {self.name}, and there is no cached copy{which}: {self.failure}"
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with quiet():
                yield
        except Exception as error:
            raise DownloadError(f"Cannot download {self.name}: {self._explain(error)}") from error

    def _explain(self, error: Exception) -> str:
        from huggingface_hub import errors

        status = _status_of(error)
        if isinstance(error, errors.OfflineModeIsEnabled):
            return "HF_HUB_OFFLINE is set. Unset it, or give the path of the model's folder."
        if isinstance(error, errors.GatedRepoError) or status == 403:
            return (
                f"the hub refuses access. If the model is gated, accept its terms at "
                f"https://huggingface.co/{self.id}, and set HF_TOKEN to that account's token."
            )
        if status in (401, 404):
            return "the hub has no such model. Check the name. For a private model, set HF_TOKEN."
        if status == 429:
            return "the hub's rate limit was reached. Try again in a few minutes."
        if status:
            return f"the hub answered {status}. Try again later."
        return (
            f"{cause_of(error)}. Check the network and any proxy, or give the path of a vector "
            "file or of a model's folder."
        )


def _status_of(error: BaseException | None) -> int:
    """The HTTP status behind an error or its causes, or 0 if the server gave none."""
    while error is not None:
        if status := getattr(getattr(error, "response", None), "status_code", None):
            return int(status)
        error = error.__cause__
    return 0


def cause_of(error: BaseException) -> str:
    """A library's first sentence. What follows is advice for its own callers."""
    return re.split(r"\n|\. (?=[A-Z])", str(error).strip())[0].rstrip(". ") or type(error).__name__


def require(module: str, purpose: str = "This model") -> Any:
    """Import a package of the `transformers` extra."""
    package = module.replace("_", "-")
    return import_extra(module, "transformers", f"Cannot import the package {package}. {purpose}")


@contextmanager
def quiet() -> Iterator[None]:
    """Silence the Hugging Face libraries, and restore their settings afterwards."""
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with ExitStack() as restore:
        restore.enter_context(warnings.catch_warnings(action="ignore"))
        restore.enter_context(disable_progress_bars())
        for name in ("huggingface_hub", "sentence_transformers", "transformers"):
            logger = logging.getLogger(name)
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
