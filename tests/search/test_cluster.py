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


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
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
                "cluster" in description and victims and os.kill(victims.pop(), signal.SIGKILL)
            )
        )

    with progress.listening(kill_after_the_first_shard):
        there = wt.evaluate(store, methods="midpoint", client=client)
    assert not victims
    assert there.questions.rows == wt.evaluate(store, methods="midpoint").questions.rows


def test_a_worker_that_cannot_see_the_store(client, store, glove_file):
    vectors = wt.load(store)
    shutil.move(store, store.with_name("moved"))
    with pytest.raises(wt.FileError, match=r"worker tcp://.* cannot see the store .*No such file"):
        wt.evaluate(vectors, methods="offset", client=client)
    wt.save(glove_file, store)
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
