"""Reading files against gensim. Each load is in a new process, with the file in the page cache."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import workload
from measure import duration, medians, table

_TIMED = """
import sys, time
from measure import status_bytes
{imports}
before, start = status_bytes("VmRSS"), time.perf_counter()
vectors = {load}
print(time.perf_counter() - start, status_bytes("VmHWM") - before)
"""


def main(folder: Path) -> None:
    files = ((50_000, ".vec"), (400_000, ".bin"))
    rows = (_compare(workload.file(folder, rows, suffix), rows, folder) for rows, suffix in files)
    table(["File", "gensim", "First load", "`--no-cache`", "Reopening"], rows)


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

    def ours(name: str, cache: str, options: str = "") -> float:
        return timed(name, "import wordturn", f"wordturn.load(sys.argv[1]{options})", cache)

    def first_load() -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            return ours("first load", empty)

    theirs = f"KeyedVectors.load_word2vec_format(sys.argv[1], binary={path.suffix == '.bin'})"
    with tempfile.TemporaryDirectory(dir=folder) as kept:
        ours("reopening", kept)
        taken = medians(
            3,
            {
                "gensim": lambda: timed(
                    "gensim", "from gensim.models import KeyedVectors", theirs, kept
                ),
                "first load": first_load,
                "no cache": lambda: ours("no cache", kept, ", cache=False"),
                "reopening": lambda: ours("reopening", kept),
            },
        )
    return [
        f"{'Text' if path.suffix == '.vec' else 'Binary'}, {rows:,} × {workload.DIMENSIONS}",
        *(f"{duration(seconds)}, {peaks[name] / 1e6:.0f} MB" for name, seconds in taken.items()),
    ]
