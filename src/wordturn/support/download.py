"""Fetching over HTTP. A cut transfer or a wrong checksum leaves nothing behind."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from wordturn.errors import DownloadError
from wordturn.support.files import atomic_write
from wordturn.support.progress import Advance

TIMEOUT = (10, 120)
"""Seconds to connect, and to wait for the next bytes."""


class HttpError(DownloadError):
    """A transfer failed. Callers add what the user can do about it."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


def stream(
    url: str, headers: Mapping[str, str] | None = None, span: range | None = None
) -> Iterator[bytes]:
    """The body at `url`, or just the bytes in `span`."""
    import requests

    asked = dict(headers or {})
    if span is not None:
        asked |= {"Range": f"bytes={span.start}-{span.stop - 1}", "Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=asked, stream=True, timeout=TIMEOUT) as response:
            if not response.ok:
                raise HttpError(f"the server answered {response.status_code}", response.status_code)
            chunks = response.iter_content(2**20)
            if span is None:
                yield from chunks
            else:
                # A server may ignore the range and send everything.
                yield from _within(chunks, span, span.start if response.status_code == 206 else 0)
    except requests.RequestException as error:
        cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
        raise HttpError(
            "the transfer was cut" if cut else "the server cannot be reached"
        ) from error


def download(url: str, checksum: str, target: Path, advance: Advance = lambda n: None) -> None:
    """Save `url` as `target` if it has the `algorithm:hex` checksum."""
    algorithm, expected = checksum.split(":")
    digest = hashlib.new(algorithm, usedforsecurity=False)
    with suppress(OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target) as file:
        for chunk in stream(url):
            file.write(chunk)
            digest.update(chunk)
            advance(len(chunk))
        if digest.hexdigest() != expected:
            raise HttpError("the checksum is wrong, so the file is damaged or has changed")


def _within(chunks: Iterator[bytes], span: range, position: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[max(span.start - position, 0) : span.stop - position]
        position += len(chunk)
        if position >= span.stop:
            return
    raise HttpError("the transfer was cut")
