"""Run the benchmarks of docs/internals/performance.md on an idle Linux machine.

They need the dev extra, about 10 GB of memory and 6 GB of disk, and spaCy's en_core_web_lg: either
installed, or in the folder that SPACY_LG names.
"""

import argparse
import os
import pkgutil
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import numpy  # noqa: F401  # Its BLAS must be loaded before it can be described.
from threadpoolctl import threadpool_info

PARTS = {
    "floor": "scanning:against_floor",
    "harder": "harder:main",
    "peers": "scanning:against_peers",
    "asking": "asking:main",
    "lists": "scanning:long_lists",
    "scale": "scale:main",
    "growth": "growth:main",
    "loading": "loading:main",
    "encoding": "encoding:main",
    "layers": "layers:main",
    "monitor": "monitor:main",
    "explorer": "explorer:main",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--folder", type=Path, help="keep the generated files here, for next time")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    blas = (f"{x['internal_api']} for {x.get('architecture')}" for x in threadpool_info())
    versions = (f"{x} {version(x)}" for x in ("wordturn", "numpy", "numba", "gensim", "faiss-cpu"))
    print(f"{len(os.sched_getaffinity(0))} cores;", ", ".join([*versions, *blas]), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts or PARTS:
            start = time.perf_counter()
            pkgutil.resolve_name(PARTS[name])(folder)
            print(f"({name} took {time.perf_counter() - start:.0f} s)\n", flush=True)


if __name__ == "__main__":
    main()
