"""The same scan on Dask workers, each of which maps the store for itself."""

import pickle
import warnings
from typing import Any

import numpy as np

from wordturn.errors import ArgumentError, FileError, WordturnError, warn
from wordturn.search.cpu import tiles
from wordturn.search.machine import Machine
from wordturn.search.queries import Partial, Problem
from wordturn.support import progress
from wordturn.support.arrays import Floats, read_only
from wordturn.support.stacked import Stacked
from wordturn.vectors import MappedMatrix, Vectors, stored_rows

# Several shards a thread even out slow workers, and little is redone when one dies.
_SHARDS_PER_THREAD = 4
# An adaptive cluster starts with no workers, and grows with the number of tasks that wait.
_THREADS_IF_NONE = 8
_PATIENCE_SECONDS = 30


def scan(problem: Problem, vectors: Vectors, starts: range, client: Any) -> Partial:
    import distributed

    mapped = vectors.origin.mapped
    if mapped is None:
        raise ArgumentError(
            f"Dask workers read vectors from a store, and {vectors.name} is only in memory. "
            "Write one where all can see it, with `wordturn convert VECTORS FILE.wt`, and use that."
        )
    # The rows that the store lacks come last. They are few, and travel with the problem.
    stored = stored_rows(vectors)
    added = np.asarray(vectors.matrix[stored:])
    threads = sum(client.nthreads().values()) or _THREADS_IF_NONE
    step = -(-len(starts) // (_SHARDS_PER_THREAD * threads))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # As a task, unlike scattered data, the problem outlives every worker that holds it.
        # As bytes, it is not searched for other tasks, and each shard gets a copy to write to.
        shared = client.submit(bytes, pickle.dumps((problem, mapped, added)), pure=False)
    shards = distributed.as_completed(loop=client.loop)
    shards.update(
        client.submit(_scan_shard, shared, stored, starts[first : first + step], pure=False)
        for first in range(0, len(starts), step)
    )
    found = Partial.empty(len(problem.queries), problem.k)
    try:
        with progress.task("Scanning on the cluster", -(-len(starts) // step)) as advance:
            _warn_if_no_worker_comes(client)
            for shard in shards:
                found.merge(shard.result())
                advance(1)
    except (distributed.KilledWorker, distributed.CancelledError, OSError, ImportError) as error:
        raise WordturnError(
            f"The Dask cluster failed: {error}. Check that it is up, "
            "and that every worker has this version of wordturn."
        ) from error
    finally:
        shards.clear()
    return found


def _warn_if_no_worker_comes(client: Any) -> None:
    """This is no error, because a cluster on a job queue can take many minutes to start."""
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError:
        warn(
            f"The Dask scheduler has had no worker for {_PATIENCE_SECONDS} s, and the scan is "
            f"waiting for one. Start one with `dask worker {client.scheduler.address}`."
        )


def _scan_shard(pickled: bytes, stored: int, starts: range) -> Partial:
    problem, mapped, added = pickle.loads(pickled)
    head = whole = _map(mapped)
    if mapped.rows is not None:
        # Only this shard of a subset is gathered. The other rows stay zero, and take no memory.
        head = np.zeros((stored, whole.shape[1]), whole.dtype)
        shard = slice(starts[0], min(starts[-1] + starts.step, stored))
        head[shard] = whole[mapped.rows[shard]]
    matrix = Stacked([head[:stored], added])
    tiles.warm_up(problem.queries, matrix)
    return tiles.scan(problem, matrix, starts, Machine(1))


def _map(mapped: MappedMatrix) -> Floats:
    import distributed

    try:
        with mapped.path.open("rb") as file:
            if file.read(len(mapped.header)) == mapped.header:
                return read_only(np.memmap(file, "<f4", "r", mapped.offset, mapped.shape))
        cause = "it finds a different file there"
    except OSError as error:
        cause = str(error.strerror)
    except ValueError:
        cause = "its copy is cut short"
    raise FileError(
        f"The Dask worker {distributed.get_worker().address} cannot see the store {mapped.path}: "
        f"{cause}. Put the store at the same path on every machine."
    )
