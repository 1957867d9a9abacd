"""The connection that `--scheduler` asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer import BadParameter

from wordturn.errors import WordturnError
from wordturn.support.wording import import_extra


@contextmanager
def connected(address: str | None, threads: int | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    if threads:
        raise BadParameter("the Dask workers have their own threads.", param_hint="--threads")
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordturnError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from error
    with client:
        yield client
