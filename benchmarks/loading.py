"""Reading files against gensim. Each load is in a new process, with the file in the page cache."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import workload
from measure import duration, medians, sized, table

_TIMED = """
import sys, time
from measure import status_bytes
{imports}
before, start = status_bytes("VmRSS"), time.perf_counter()
vectors = {load}
print(time.perf_counter() - start, status_bytes("VmHWM") - before)
"""


def main(folder: Path) -> None:
    files = ((sized(25_000), ".vec"), (sized(400_000), ".bin"))
    rows = (_compare(workload.file(folder, rows, suffix), rows, folder) for rows, suffix in files)
    table(["File", "gensim", "First load", "Reopening"], rows)


def _compare(path: Path, rows: int, folder: Path) -> list[str]:
    peaks = {}

    def timed(name: str, imports: str, load: str, cache: str) -> float:
        script = _TIMED.format(imports=imports, load=load)
        environment = os.environ | {
            "WORDTURN_CACHE": cache,
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        taken, peaks[name] = map(
            float,
            subprocess.check_output([sys.executable, "-c", script, path], env=environment).split(),
        )
        return taken

    def ours(name: str, cache: str) -> float:
        return timed(name, "import wordturn", "wordturn.load(sys.argv[1])", cache)

    def first_load() -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            return ours("first load", empty)

    theirs = f"KeyedVectors.load_word2vec_format(sys.argv[1], binary={path.suffix == '.bin'})"
    with tempfile.TemporaryDirectory(dir=folder) as kept:
        for _ in range(2):  # One call makes the store, and the next checks it once and for all.
            ours("reopening", kept)
        taken = {"gensim": timed("gensim", "from gensim.models import KeyedVectors", theirs, kept)}
        taken |= medians(
            3,
            {
                "first load": first_load,
                "reopening": lambda: ours("reopening", kept),
            },
        )
    return [
        f"{'Text' if path.suffix == '.vec' else 'Binary'}, {rows:,} × {workload.DIMENSIONS}",
        *(f"{duration(seconds)}, {peaks[name] / 1e6:.0f} MB" for name, seconds in taken.items()),
    ]
