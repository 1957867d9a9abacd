"""Downloading a file whose checksum is known, and going on from where a transfer was cut."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from wordturn.errors import DownloadError
from wordturn.support.files import unwritable
from wordturn.support.progress import Advance

TIMEOUT = 60
"""Seconds to wait for a connection, or for the next bytes."""

RESUMABLE_SUFFIX = ".part"


class HttpError(DownloadError):
    """A transfer failed. Callers add what was being fetched, and how else to get it."""


def download(url: str, checksum: str, target: Path, advance: Advance = lambda size: None) -> None:
    """Save `url` as `target`, which appears only once it has the `algorithm:hex` checksum.

    What has arrived is kept beside the target, and a later call goes on from there.
    """
    from filelock import FileLock

    partial = target.with_name(f".{target.name}{RESUMABLE_SUFFIX}")
    lock = partial.with_suffix(".lock")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A second process waits here, and then finds the file in place.
        with FileLock(lock):
            try:
                if not _has_checksum(target, checksum):
                    _complete(partial, url, checksum, advance)
                    partial.replace(target)
            finally:
                with suppress(OSError):
                    lock.unlink()
                    if not partial.stat().st_size:
                        partial.unlink()
    except OSError as error:
        raise unwritable(target, error) from error


def _complete(partial: Path, url: str, checksum: str, advance: Advance) -> None:
    with partial.open("ab") as file:
        kept = file.tell()
        advance(kept)
        while True:
            before = file.tell()
            if _append(file, url, advance):
                break
            if file.tell() == before:
                raise HttpError("the transfer was cut. Try again")
        file.flush()
        os.fsync(file.fileno())
        size = file.tell()
    if _has_checksum(partial, checksum):
        return
    partial.unlink()
    if not kept:
        raise HttpError("the checksum is wrong, so the file is damaged or has changed. Try again")
    # The fault may lie in the bytes that an earlier run kept.
    advance(-size)
    _complete(partial, url, checksum, advance)


def _append(file: BinaryIO, url: str, advance: Advance) -> bool:
    """Ask once for the bytes that the file lacks. Return whether they all came."""
    response = _request(url, file.tell())
    if response is None:
        return True
    with response:
        # A server that ignores ranges sends the file from its start.
        known = 0 if response.status == 206 else file.tell()
        for chunk in _chunks(response):
            advance(file.write(chunk[known:]))
            known = max(known - len(chunk), 0)
        return not response.length


def _chunks(response: Any) -> Iterator[bytes]:
    """The body, as far as it arrives."""
    from http.client import HTTPException

    with suppress(OSError, HTTPException):
        while chunk := response.read1(2**20):
            yield chunk


def _request(url: str, start: int) -> Any:
    """The server's response, or None if it says that the file ends before `start`."""
    import ssl
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    import certifi

    request = Request(url, headers={"Range": f"bytes={start}-"} if start else {})
    try:
        # Python's own context reads SSL_CERT_FILE, but on some systems knows no public authority.
        context = ssl.create_default_context()
        context.load_verify_locations(os.environ.get("REQUESTS_CA_BUNDLE") or certifi.where())
        return urlopen(request, timeout=TIMEOUT, context=context)
    except HTTPError as error:
        error.close()
        if error.code == 416:
            return None
        raise HttpError(
            f"the server answered {error.code} ({error.reason}). Try again later"
        ) from error
    except (OSError, HTTPException) as error:
        if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
            raise HttpError(
                "the server's certificate is not trusted. If a proxy inspects your traffic, set "
                "SSL_CERT_FILE to its certificate"
            ) from error
        raise HttpError("the server cannot be reached. Connect to the network") from error


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    with suppress(FileNotFoundError), path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
        return digest.hexdigest() == expected
    return False
