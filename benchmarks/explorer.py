"""The explorer's size and speed on 30,000 × 300, in Chromium.

`python benchmarks/explorer.py VECTORS...` instead counts the first answers that equal `solve`'s.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from urllib.parse import urlencode

import workload
from measure import duration, table
from playwright.sync_api import Browser, Page, sync_playwright

import wordturn as wt

WORDS = 30_000
METHODS = ("offset", "rotation", "midpoint", "three-point", "cosmul")

# A task that is queued during a frame runs once that frame has been painted.
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_ENTER = f"""async ([selector, value]) => {{
    const [start, box] = [performance.now(), document.querySelector(selector)];
    box.value = value;
    box.dispatchEvent(new Event("input", {{ bubbles: true }}));
    await {_PAINTED};
    return performance.now() - start;
}}"""
_ANSWERS = """async (address) => {
    location.hash = address;
    await new Promise((done) => addEventListener("hashchange", done, { once: true }));
    return [...document.querySelectorAll(".method .winner bdi")].map((word) => word.textContent);
}"""


def main(folder: Path) -> None:
    table([f"A page of {WORDS:,} words × {workload.DIMENSIONS}", "Figure"], _figures(folder))


def _figures(folder: Path) -> Iterator[tuple[str, str]]:
    vectors = workload.synthetic(WORDS)
    path = folder / "explorer.html"
    wt.explore(vectors).save(path)
    yield "Size", f"{path.stat().st_size / 1e6:.1f} MB"
    words = random.Random(0).sample([word for word in vectors if word.isalpha()], 9)
    with _browser() as browser:
        page = _open(browser, path)
        opening = page.evaluate(f"{_PAINTED}.then(() => performance.now())")
        yield "Opening, to the first answer", duration(opening / 1000)
        for what, view, box, values in [
            ("An answer by five methods, with the sphere", "analogy", "#c", words),
            ("A step of the slider", "analogy", "#slider", [step / 9 for step in range(9)]),
            ("An expression", "sum", "#sum", [f"{word} - man + woman" for word in words]),
            ("The first similar pairs", "pairs", "[name=a]", words),
        ]:
            page.click(f"nav [value={view}]")
            times = [page.evaluate(_ENTER, [box, value]) for value in values]
            yield what, duration(statistics.median(times) / 1000)
        page.evaluate(_ENTER, ["[name=a]", "girl"])
        start = time.perf_counter()
        page.locator("#searching").wait_for(state="hidden", timeout=300_000)
        yield "The full search for similar pairs", duration(time.perf_counter() - start)


def agreement(source: str, folder: Path) -> list[str]:
    """For each method, on how many of 500 questions the page and `solve` agree."""
    vectors = wt.load(source, limit=WORDS)
    path = folder / "explorer.html"
    wt.explore(vectors).save(path)
    text = (resources.files("wordturn.datasets") / "data/questions-words.txt").read_text()
    known = {word.lower() for word in vectors}
    lines = [tuple(line.split()[:3]) for line in text.splitlines() if not line.startswith(":")]
    covered = sorted({words for words in lines if known.issuperset(map(str.lower, words))})
    equal = dict.fromkeys(METHODS, 0)
    with _browser() as browser:
        page = _open(browser, path)
        for a, b, c in random.Random(0).sample(covered, 500):
            answers = page.evaluate(_ANSWERS, urlencode({"a": a, "b": b, "c": c}))
            solved = wt.solve(vectors, a, b, c, METHODS, 1).rows
            for row, answer in zip(solved, answers, strict=True):
                equal[row["method"]] += answer == row["word"]
    return [vectors.name, *map(str, equal.values())]


@contextmanager
def _browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def _open(browser: Browser, path: Path) -> Page:
    page = browser.new_page(offline=True)
    page.goto(path.resolve().as_uri())
    assert page.text_content("#answer") not in ("", "?")
    return page


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sources := sys.argv[1:]:
            table(["Vectors", *METHODS], (agreement(one, Path(scratch)) for one in sources))
        else:
            main(Path(scratch))
