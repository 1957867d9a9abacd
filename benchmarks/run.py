"""Run the benchmarks on an idle Linux machine: python benchmarks/run.py [PART ...]

All of them take about 25 minutes, 12 GB of memory and 14 GB of disk.
"""

import argparse
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

import growth
import loading
import scale
import scanning

PARTS = {part.__name__: part.main for part in (scanning, loading, scale, growth)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--folder", type=Path, help="keep the generated files here, for next time")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    names = ("wordturn", "numpy", "numba", "gensim", "faiss-cpu")
    print(f"{len(os.sched_getaffinity(0))} cores;", ", ".join(f"{n} {version(n)}" for n in names))
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts or PARTS:
            PARTS[name](folder)
