"""The scan on a real Dask cluster of separate processes."""

import json
import os
import shutil
import signal
from contextlib import contextmanager

import numpy as np
import oracle
import pytest
from distributed import Client, LocalCluster

import wordturn as wt
from wordturn.search import Machine, Queries, Sets, rank_answers
from wordturn.support import progress
from wordturn.support.stacked import Stacked
from wordturn.vectors import subset


@contextmanager
def cluster_of(workers, **options):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **loopback, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with cluster_of(2) as client:
        yield client


@pytest.fixture
def store(glove_file, tmp_path):
    wt.save(glove_file, tmp_path / "glove.wt")
    return tmp_path / "glove.wt"


def test_the_command_gives_the_single_machine_result(client, store, cli):
    arguments = ["evaluate", store, "-m", "paper", "-m", "cosmul", "--limit", 25_000, "--json", "-"]
    there = cli(*arguments, "--scheduler", client.scheduler.address)
    assert json.loads(there.out) == json.loads(cli(*arguments).out)


def test_a_worker_killed_midway_changes_nothing(client, store):
    victims = [next(iter(client.run(os.getpid).values()))]

    @contextmanager
    def kill_after_the_first_shard(description, total):
        yield (
            lambda done: (
                "cluster" in description
                and victims
                and os.kill(victims.pop(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            )
        )

    with progress.listening(kill_after_the_first_shard):
        there = wt.evaluate(store, methods="midpoint", client=client)
    assert not victims
    assert there.questions.rows == wt.evaluate(store, methods="midpoint").questions.rows


def test_an_adaptive_cluster_starts_from_no_workers(store):
    options = {"methods": "offset", "limit": 5000}
    with cluster_of(0, processes=False, protocol="tcp://") as client:
        client.cluster.adapt(minimum=0, maximum=1, interval="50ms", wait_count=1000)
        there = wt.evaluate(store, client=client, **options)
    assert there.accuracy(10) == wt.evaluate(store, **options).accuracy(10)


def test_a_scheduler_without_workers_says_so(store, monkeypatch):
    monkeypatch.setattr("wordturn.search.dask._PATIENCE_SECONDS", 0.1)
    # The tests' settings raise every warning, which ends the wait.
    with cluster_of(0) as client, pytest.raises(wt.WordturnWarning, match="dask worker tcp://"):
        wt.evaluate(store, methods="offset", limit=5000, client=client)


def test_a_worker_that_cannot_see_the_store(client, store, glove_file):
    vectors = wt.load(store)
    shutil.move(store, store.with_name("moved"))
    with pytest.raises(wt.FileError, match=r"worker tcp://.* cannot see the store .*No such file"):
        wt.evaluate(vectors, methods="offset", client=client)
    wt.save(wt.load(glove_file, limit=29_000), store)
    with pytest.raises(wt.FileError, match="a different file"):
        wt.evaluate(vectors, methods="offset", client=client)


def test_vectors_in_memory_need_a_store(client, glove):
    with pytest.raises(wt.ArgumentError, match="wordturn convert"):
        wt.evaluate(glove, methods="offset", limit=1000, client=client)


def test_rows_stacked_on_the_head_of_a_store_are_scanned(client, store):
    stored = wt.load(store, limit=5000)
    added = stored.matrix[:3] + stored.matrix[3:6]
    whole = wt.Vectors([*stored.words, "+0", "+1", "+2"], np.concatenate([stored.matrix, added]))
    stacked = wt.load(store, limit=5003)
    stacked._matrix = Stacked([stored.matrix, added])
    queries, answers = Queries.toward(oracle.unit(added)), Sets.from_lists([[5001], [7], [5002]])
    expected = rank_answers(whole, queries, answers, Sets.empty(3), 5, Machine())
    assert expected.top_rows[:, 0].tolist() == [5000, 5001, 5002]
    for machine in (Machine(2), Machine(client=client)):
        found = rank_answers(stacked, queries, answers, Sets.empty(3), 5, machine)
        np.testing.assert_equal(vars(found), vars(expected))


def test_a_subset_of_a_store_is_scanned(client, store):
    vectors = subset(subset(wt.load(store), np.arange(1, 20_000, 2)), np.arange(500, 9000))
    queries = Queries.toward(oracle.unit(vectors.matrix[[0, 4000, 8499]]))
    asked = vectors, queries, Sets.from_lists([[5001], [7], [8000]]), Sets.empty(3), 5
    found = rank_answers(*asked, Machine(client=client))
    assert found.top_rows[:, 0].tolist() == [0, 4000, 8499]
    np.testing.assert_equal(vars(found), vars(rank_answers(*asked, Machine())))
