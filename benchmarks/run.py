"""Measure the tables of docs/internals/performance.md, on an idle Linux machine.

They need the dev extra, about 10 GB of memory and 6 GB of disk, and spaCy's en_core_web_lg: either
installed, or under that name in the folder that SPACY_MODELS names.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs/internals/performance.md"

PARTS = {
    "machine": "measure:describe_machine",
    "peers": "scanning:against_peers",
    "floor": "scanning:against_floor",
    "harder": "scanning:harder_work",
    "asking": "asking:main",
    "first": "commands:first_runs",
    "scale": "commands:at_scale",
    "loading": "loading:main",
    "tasks": "scanning:other_tasks",
    "monitor": "monitor:main",
    "layers": "layers:main",
    "encoding": "encoding:main",
    "explorer": "explorer:main",
}
"""Each is a function that takes a folder for its files, and prints Markdown."""

# These would hold BLAS to a slower kernel or to fewer threads, and so flatter every ratio.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS")


def measured(part: str, folder: Path, quick: bool) -> str | None:
    """What a part prints, or None if it fails. In its own process, no other part affects it."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    environment["BENCHMARKS_QUICK"] = "yes" if quick else ""
    script = (
        "import pathlib, pkgutil, sys\n"
        f"sys.path.insert(0, {str(HERE)!r})\n"
        f"pkgutil.resolve_name({PARTS[part]!r})(pathlib.Path({str(folder)!r}))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    )
    return done.stdout.strip() if done.returncode == 0 else None


def write_into_page(part: str, markdown: str) -> None:
    """Replace what stands between the page's comments `<!-- PART -->` and `<!-- end -->`."""
    page, places = re.subn(
        rf"<!-- {part} -->.*?<!-- end -->",
        lambda _: f"<!-- {part} -->\n\n{markdown}\n\n<!-- end -->",
        PAGE.read_text("utf-8"),
        flags=re.DOTALL,
    )
    if places != 1:
        sys.exit(f"{PAGE} should have one place for {part}, and has {places}.")
    PAGE.write_text(page, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--folder", type=Path, help="keep the generated files here, for next time")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="put the tables into the page")
    mode.add_argument(
        "--quick", action="store_true", help="only check, on small sizes, that they run"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for part in options.parts or PARTS:
            start = time.perf_counter()
            markdown = measured(part, folder, options.quick)
            if markdown is None:
                failed.append(part)
                continue
            print(f"{part}, in {time.perf_counter() - start:.0f} s:\n\n{markdown}\n", flush=True)
            if options.write:
                write_into_page(part, markdown)
    if failed:
        sys.exit(f"These failed, and have no new figures: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
