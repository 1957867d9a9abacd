"""Whole commands at the paper's scale: 3,000,000 × 300."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workload
from measure import WORDTURN, floor, medians, run, seconds, show

import wordturn as wt

ROWS = 3_000_000
CAP = 2**30

_GENSIM = """
import sys
from gensim.models import KeyedVectors
KeyedVectors.load_word2vec_format(sys.argv[1], binary=True).most_similar(["woman", "king"], ["man"])
"""


def main(folder: Path) -> None:
    print(f"Whole commands on a store of {ROWS:,} × 300")
    binary, store = (workload.file(folder, ROWS, suffix) for suffix in (".bin", ".wt"))
    evaluate, solve = (
        [*WORDTURN, "evaluate", store],
        [*WORDTURN, "solve", store, "man", "woman", "king"],
    )
    matrix = wt.load(store).matrix
    memory = run(evaluate).private_bytes
    taken = medians(
        3,
        {
            "floor": lambda: floor(matrix),
            "evaluate": lambda: run(evaluate).seconds,
            "solve": lambda: run(solve).seconds,
            "gensim": lambda: run([sys.executable, "-c", _GENSIM, binary]).seconds,
        },
    )
    show("floor", f"{taken['floor']:.1f} s")
    show(
        "evaluate, four methods",
        f"{taken['evaluate']:.1f} s, {taken['evaluate'] / taken['floor']:.2f}× floor",
    )
    show("its memory beyond the mapped matrix", f"{memory / 1e6:.0f} MB")
    show("gensim's binary load and most_similar", f"{taken['gensim']:.1f} s")
    show(
        "solve, four methods",
        f"{taken['solve']:.2f} s, {taken['gensim'] / taken['solve']:.1f}× faster",
    )
    capped = run(evaluate, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)))
    show("evaluate, allowed to allocate only 1 GiB", f"{capped.seconds:.1f} s")
    show("from Ctrl-C to exit", f"{_interrupt(evaluate):.2f} s")
    with tempfile.TemporaryDirectory() as empty:
        small = [*WORDTURN, "evaluate", workload.file(folder, 5000, ".wt")]
        cold, warm = (run(small, env=os.environ | {"NUMBA_CACHE_DIR": empty}) for _ in range(2))
    show("compiling, on the first run", f"{cold.seconds - warm.seconds:.1f} s")


def _interrupt(arguments: list) -> float:
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    with subprocess.Popen(
        arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        time.sleep(10)
        child.send_signal(signal.SIGINT)
        return seconds(child.wait)
