"""Whole commands at the paper's scale: 3,000,000 × 300."""

import os
import resource
import tempfile
from pathlib import Path

import workload
from measure import WORDTURN, duration, floor, medians, run, table

import wordturn as wt

ROWS = 3_000_000
CAP = 2**30


def main(folder: Path) -> None:
    store = workload.file(folder, ROWS, ".wt")
    evaluate, matrix = [*WORDTURN, "evaluate", store], wt.load(store).matrix
    memory = run(evaluate).private_bytes
    bare, whole, solve = medians(
        2,
        {
            "floor": lambda: floor(matrix),
            "evaluate": lambda: run(evaluate).seconds,
            "solve": lambda: run([*WORDTURN, "solve", store, "man", "woman", "king"]).seconds,
        },
    ).values()
    capped = run(evaluate, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)))
    with tempfile.TemporaryDirectory() as empty:
        small = [*WORDTURN, "evaluate", workload.file(folder, 50_000, ".wt")]
        cold, warm = (run(small, env=os.environ | {"NUMBA_CACHE_DIR": empty}) for _ in range(2))
    table(
        [f"{ROWS:,} × 300, four methods", "Figure"],
        [
            ["Floor", duration(bare)],
            ["`wordturn evaluate`", f"{duration(whole)} ({whole / bare:.2f}×)"],
            ["Its memory beyond the mapped matrix", f"{memory / 1e6:.0f} MB"],
            ["The same, allowed to allocate only 1 GiB", duration(capped.seconds)],
            ["`wordturn solve`", duration(solve)],
            ["Compiling, in the first `wordturn evaluate`", duration(cold.seconds - warm.seconds)],
        ],
    )
