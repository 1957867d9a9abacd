"""Fetching over HTTP, with retries, and resuming where a transfer was cut."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordturn.errors import DownloadError
from wordturn.support.files import unwritable
from wordturn.support.progress import Advance

if TYPE_CHECKING:
    import requests

TIMEOUT = (10, 120)
"""Seconds to connect, and to wait for the next bytes."""

RETRIES = 4
"""How often a request is repeated while the server is busy, or while no new byte arrives."""

LONGEST_WAIT = 60
"""Seconds between two tries, whatever Retry-After asks for."""

RESUMABLE_SUFFIX = ".part"


class HttpError(DownloadError):
    """A transfer failed. Callers add what was being fetched, and how else to get it."""

    def __init__(self, cause: str, advice: str = "Try again", status: int | None = None) -> None:
        super().__init__(f"{cause}. {advice}")
        self.cause, self.advice, self.status = cause, advice, status


def stream(
    url: str,
    headers: Mapping[str, str] | None = None,
    start: int = 0,
    stop: int | None = None,
    retries: int = RETRIES,
    seen: dict[str, str] | None = None,
) -> Iterator[bytes]:
    """The bytes at `url` from `start` to `stop`, or to the end.

    Every response must be of one version of the file. Calls that read parts of one file share
    `seen`, in which its ETag and size are noted.
    """
    from urllib3.exceptions import HTTPError

    furthest, fruitless, seen = 0, 0, {} if seen is None else seen
    with _session(retries) as session:
        while fruitless <= retries:
            # A range counts the bytes as they are sent, so they must not be compressed.
            asked = {**(headers or {}), "Accept-Encoding": "identity"}
            if start or stop:
                asked["Range"] = f"bytes={start}-{stop - 1 if stop else ''}"
            with _get(session, url, asked) as response, suppress(HTTPError):
                position = _first_byte(response, start, seen)
                while chunk := response.raw.read1(2**20, decode_content=True):
                    wanted = chunk[max(start - position, 0) : stop - position if stop else None]
                    position, start = position + len(chunk), start + len(wanted)
                    yield wanted
                    if start == stop:
                        return
                # A server may send less of a range than was asked for.
                if stop is None and position >= int(seen.get("size", 0)):
                    return
            furthest, fruitless = start, 0 if start > furthest else fruitless + 1
    raise HttpError("the transfer was cut")


def _first_byte(response: "requests.Response", wanted: int, seen: dict[str, str]) -> int:
    """Where a body starts in its file. A server may ignore the range, and send everything."""
    headers, first = response.headers, 0
    size = "" if "Content-Encoding" in headers else headers.get("Content-Length", "")
    if response.status_code == 206:
        part = re.fullmatch(r"bytes (\d+)-\d+/(\d+|\*)", headers.get("Content-Range", ""))
        if not part or int(part[1]) > wanted:
            raise HttpError("the server sent the wrong part of the file", "Check any proxy")
        first, size = int(part[1]), part[2]
    facts = {"tag": headers.get("ETag", "").removeprefix("W/"), "size": size * size.isdecimal()}
    if any(seen.setdefault(name, fact) != fact for name, fact in facts.items() if fact):
        raise HttpError("the file changed while it was being read")
    return first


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
        advance(kept := file.tell())
        try:
            for chunk in stream(url, start=kept):
                advance(file.write(chunk))
        except HttpError as error:
            if error.status != 416:  # That status says that nothing lies beyond the kept bytes.
                raise
        file.flush()
        os.fsync(file.fileno())
        size = file.tell()
    if _has_checksum(partial, checksum):
        return
    partial.unlink()
    if not kept:
        raise HttpError("the checksum is wrong, so the file is damaged or has changed")
    # The fault may lie in the bytes that an earlier run kept.
    advance(-size)
    _complete(partial, url, checksum, advance)


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    with suppress(FileNotFoundError), path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
        return digest.hexdigest() == expected
    return False


def _session(retries: int) -> "requests.Session":
    import ssl

    import requests
    import urllib3

    class Retry(urllib3.Retry):
        def parse_retry_after(self, retry_after: str) -> float:
            with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
                return super().parse_retry_after(retry_after)
            return 0  # The usual back-off then applies.

    class Session(requests.Session):
        """requests would send credentials from .netrc, in place of any token."""

        def prepare_request(self, request: Any) -> Any:
            login = requests.utils.get_auth_from_url(request.url)
            request.auth = login if any(login) else lambda prepared: prepared
            return super().prepare_request(request)

        def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
            if self.should_strip_auth(response.request.url, prepared_request.url):  # type: ignore[no-untyped-call]
                prepared_request.headers.pop("Authorization", None)

    class Adapter(requests.adapters.HTTPAdapter):
        def build_connection_pool_key_attributes(self, *arguments: Any) -> Any:
            # requests ignores SSL_CERT_FILE. Python's context reads it, and requests then adds
            # its own bundle of certificates to that.
            host, pool = super().build_connection_pool_key_attributes(*arguments)
            return host, {**pool, "ssl_context": ssl.create_default_context()}

    session = Session()
    retry = Retry(
        retries,
        connect=1,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=0.5,
        retry_after_max=LONGEST_WAIT,
        raise_on_status=False,
    )
    session.mount("https://", Adapter(max_retries=retry))
    session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def _get(session: "requests.Session", url: str, headers: dict[str, str]) -> "requests.Response":
    import requests

    try:
        response = session.get(url, headers=headers, stream=True, timeout=TIMEOUT)
    except requests.exceptions.SSLError as error:
        if "CERTIFICATE_VERIFY_FAILED" not in str(error):
            raise HttpError("no secure connection could be made", "Check any proxy") from error
        raise HttpError(
            "the server's certificate is not trusted",
            "If a proxy inspects your traffic, set SSL_CERT_FILE to its certificate",
        ) from error
    except requests.TooManyRedirects as error:
        raise HttpError("the server redirects in a loop", "Check any proxy") from error
    except OSError as error:
        raise HttpError("the server cannot be reached", "Connect to the network") from error
    if response.ok:
        return response
    response.close()
    cause, status = f"the server answered {response.status_code}", response.status_code
    if status != 429:
        raise HttpError(cause, "Try again later", status)
    wait = response.headers.get("Retry-After", "")
    when = f"{wait} s" if wait.isdigit() else "a few minutes"
    raise HttpError(f"{cause}, a rate limit", f"Try again in {when}", status)
