"""Threads, interrupts, and a read-only install."""

import _thread
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oracle
import pytest
from threadpoolctl import threadpool_info

import wordturn as wt
from wordturn.search.cpu import kernel

QUESTIONS = {"all": oracle.random_questions(0)}


@pytest.fixture(scope="module")
def vectors():
    return oracle.random_vectors(0, rows=200_000)


@pytest.fixture
def on_each_tile(monkeypatch):
    scan_tile = kernel.scan_tile

    def watch(action):
        def watched(job, tile, rows, *arguments):
            if len(rows) > 1:  # One row is the warm-up.
                action()
            return scan_tile(job, tile, rows, *arguments)

        monkeypatch.setattr(kernel, "scan_tile", watched)

    return watch


def run_python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]]


def test_concurrent_calls_agree_and_leave_blas_as_it_was(vectors):
    before, alone = blas_threads(), wt.evaluate(vectors, QUESTIONS).rows
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda _: wt.evaluate(vectors, QUESTIONS).rows, range(8))) == [alone] * 8
        )
    assert blas_threads() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
@pytest.mark.parametrize("busy", ["single_threaded_blas()", "ranking._compiling()"])
def test_the_child_of_a_fork_during_a_scan_can_scan(busy):
    script = f"""
import os, signal, threading, time, threadpoolctl, wordturn as wt
from wordturn.search import ranking, single_threaded_blas
def blas(): return [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
def work():
    with {busy}:
        inside.set()
        time.sleep(0.3)
before, inside = blas(), threading.Event()
threading.Thread(target=work).start()
inside.wait()
if not os.fork():
    signal.alarm(60)
    def child():
        with single_threaded_blas(), ranking._compiling():
            print(max(blas(), default=1))
    (thread := threading.Thread(target=child)).start()
    thread.join()
    print(blas() == before, flush=True)
    os._exit(0)
os.wait()
"""
    assert run_python(script, OPENBLAS_NUM_THREADS="2").split() == ["1", "True"]


def test_threads_are_as_many_as_asked(vectors, on_each_tile):
    seen = set()
    on_each_tile(lambda: seen.add((threading.get_ident(), *blas_threads())))
    wt.evaluate(vectors, QUESTIONS, threads=1, limit=20_000)
    assert len(seen) == 1
    assert set(seen.pop()[1:]) <= {1}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no CPU affinity here")
def test_cpu_affinity_sets_the_default(vectors, on_each_tile):
    seen, allowed = set(), os.sched_getaffinity(0)
    on_each_tile(lambda: seen.add(threading.get_ident()))
    os.sched_setaffinity(0, {min(allowed)})
    try:
        wt.evaluate(vectors, QUESTIONS)
    finally:
        os.sched_setaffinity(0, allowed)
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("count", "options"),
    [(25, {}), (4000, {"methods": "offset", "k": 1000, "limit": 4096})],
    ids=["between 98 tiles", "inside two tiles that pause over 100 times each"],
)
def test_ctrl_c_stops_the_workers(vectors, on_each_tile, count, options):
    tiles, noticed = [], threading.Event()

    def interrupt(*_):
        noticed.set()
        raise KeyboardInterrupt

    def tile():
        tiles.append(1)
        if len(tiles) == 5:
            _thread.interrupt_main()  # On Windows, os.kill would end the process.
        if len(tiles) >= 5:
            noticed.wait(30)
            threading.Event().wait(0.05)

    on_each_tile(tile)
    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            wt.evaluate(vectors, {"all": oracle.random_questions(0, count)}, threads=2, **options)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert 5 <= len(tiles) <= 40
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("wordturn")]


def test_a_workers_failure_reaches_the_caller(vectors, on_each_tile):
    on_each_tile(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        wt.evaluate(vectors, QUESTIONS)


def test_it_works_where_no_compiled_code_can_be_kept():
    script = (
        "import numpy, tempfile, wordturn\n"
        "def refuse(*a, **k): raise PermissionError\n"
        "tempfile.TemporaryFile = refuse\n"  # Numba's test for a writable folder.
        "from wordturn.search import paired_dots\n"
        "print(paired_dots(numpy.full((1, 2), 3.0), [0], [0])[0])\n"
        "print(wordturn.search.cpu.exact.dot_pairs.stats.cache_path)"
    )
    assert run_python(script).split() == ["18.0", "None"]


def test_one_query_imports_no_compiler():
    script = (
        "import sys, wordturn as wt\n"
        "toy = {'a': [1, 0, 0], 'b': [1, 1, 0], 'c': [1, 0, 1], 'd': [1, 1, 1]}\n"
        "print(wt.solve(toy, 'a', 'b', 'c', 'cosmul')[0].word, wt.nearest(toy, 'a')[0].word)\n"
        "print('numba' in sys.modules)"
    )
    assert run_python(script).split() == ["d", "b", "False"]


def test_compiled_code_is_not_reused_after_a_change_to_what_it_inlines(tmp_path):
    package = tmp_path / "wordturn"
    shutil.copytree(Path(wt.__file__).parent, package, ignore=shutil.ignore_patterns("*.nb?"))
    (package / "search" / "form.py").write_text(
        "from wordturn.search.cpu.scores import GATED\n"
        "from wordturn.support.jit import compiled\n"
        "@compiled\n"
        "def gated(): return GATED\n"
    )

    def run():
        script = "from wordturn.search.form import gated; print(gated())"
        return int(run_python(script, PYTHONPATH=str(tmp_path)))

    assert run() == 3
    queries = package / "search" / "queries.py"
    queries.write_text(queries.read_text("utf-8").replace("GATED = 3", "GATED = 33"), "utf-8")
    assert run() == 33


def test_a_small_linear_job_compiles_only_what_it_uses():
    script = (
        "import numpy, wordturn as wt\n"
        "from wordturn.search.cpu import kernel, product\n"
        "matrix = numpy.random.default_rng(0).standard_normal((4, 9), 'f4')\n"
        "wt.evaluate(wt.Vectors('abcd', matrix), {'all': [tuple('abcd')]})\n"
        "(signature,) = kernel.scan_tile.signatures\n"
        "print('form' in signature[0][0].dtype.fields, len(product._multiply.signatures))"
    )
    assert run_python(script).split() == ["False", "0"]
