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
from measure import show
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
    vectors, path = workload.synthetic(WORDS), folder / "explorer.html"
    wt.explore(vectors).save(path)
    print(f"The explorer, for {WORDS:,} × {vectors.dimensions}")
    show("size", f"{path.stat().st_size / 1e6:.1f} MB")
    words = random.Random(0).sample([word for word in vectors if word.isalpha()], 30)
    with _browser() as browser:
        openings = []
        for _ in range(5):
            page = _open(browser, path)
            openings.append(page.evaluate(f"{_PAINTED}.then(() => performance.now())"))
            page.close()
        page = _open(browser, path)
        _show_times("opening, to the first answer on screen", openings)
        for what, view, box, values in [
            ("an answer by five methods, with the sphere", "analogy", "#c", words),
            ("a step of the slider", "analogy", "#slider", [step / 30 for step in range(30)]),
            ("an expression", "sum", "#sum", [f"{word} - man + woman" for word in words]),
            ("the first similar pairs", "pairs", "[name=a]", words[:10]),
        ]:
            page.click(f"nav [value={view}]")
            _show_times(what, [page.evaluate(_ENTER, [box, value]) for value in values])
        page.evaluate(_ENTER, ["[name=a]", "girl"])
        start = time.perf_counter()
        page.locator("#searching").wait_for(state="hidden")
        show("the full search for pairs", f"{time.perf_counter() - start:.1f} s")


def agreement(source: str, folder: Path) -> None:
    vectors, path = wt.load(source, limit=WORDS), folder / "explorer.html"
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
            for method, answer in zip(METHODS, answers, strict=True):
                equal[method] += answer == wt.solve(vectors, a, b, c, method, 1)[0].word
    print(f"First answers that equal solve's, for {vectors!r}")
    for method, count in equal.items():
        show(method, f"{count} of 500")


@contextmanager
def _browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def _open(browser: Browser, path: Path) -> Page:
    page = browser.new_page(offline=True)
    page.goto(path.resolve().as_uri())
    assert page.text_content("#answer") not in ("", "?")
    return page


def _show_times(what: str, times: list[float]) -> None:
    show(what, f"{statistics.median(times):.0f} ms; slowest of {len(times)}, {max(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for source in sys.argv[1:]:
            agreement(source, Path(scratch))
        if not sys.argv[1:]:
            main(Path(scratch))
