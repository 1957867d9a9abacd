"""Whole commands, each in a new process, with their files in the page cache."""

import os
import resource
import tempfile
from pathlib import Path

import workload
from measure import WORDTURN, comparison, duration, floor, interrupt, run, sized, table

import wordturn as wt

ROWS = sized(3_000_000)
"""As many as the Google News vectors have."""
CAP = 2**30


def first_runs(folder: Path) -> None:
    def row(name: str, command: list[object], rounds: int) -> list[str]:
        def with_nothing_compiled() -> float:
            with tempfile.TemporaryDirectory(dir=folder) as empty:
                return run(command, env=os.environ | {"NUMBA_CACHE_DIR": empty}).seconds

        run(command)  # This downloads, converts and compiles.
        return comparison(
            name, with_nothing_compiled, "A later one", lambda: run(command).seconds, rounds
        )

    solve = [*WORDTURN, "solve", workload.spacy_store(folder), "man", "woman", "boy"]
    rows = [
        row("`wordturn evaluate`, on MiniLM's table", [*WORDTURN, "evaluate"], rounds=3),
        row("`wordturn solve`, on `en_core_web_lg`", solve, rounds=2),
    ]
    table(["With nothing compiled", "Time", "Against", "Its time", "Ratio"], rows)


def at_scale(folder: Path) -> None:
    store = workload.file(folder, ROWS, ".wt")
    matrix = wt.load(store).matrix
    wt.evaluate(store, limit=100_000)  # This compiles what a large job needs.
    # Every row costs the product the same, so a third of them will do.
    bare = 3 * floor(matrix[: ROWS // 3])
    evaluate = [*WORDTURN, "evaluate", store]
    whole = run(evaluate, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)))
    solve = run([*WORDTURN, "solve", store, "man", "woman", "king"])
    table(
        [f"{ROWS:,} × {workload.DIMENSIONS}", "Figure"],
        [
            ["Floor", duration(bare)],
            ["`wordturn evaluate`, by four methods", duration(whole.seconds)],
            ["Its memory beyond the mapped matrix", f"{whole.private_bytes / 1e6:.0f} MB"],
            ["From Ctrl-C to its exit", duration(interrupt(evaluate, whole.seconds / 4))],
            ["`wordturn solve`", duration(solve.seconds)],
        ],
    )
