"""Every page prints whole: each section, each column, and the charts."""

import os
import re
import shutil
import subprocess
import unicodedata
from collections import Counter

import numpy as np
import pytest
import tiny_transformers as tiny
from matplotlib.image import imread

import wordturn as wt

LONG = "glove.840B.300d.with_only_its_first_25_dimensions.bin"
PARTS = "h1, h2, h4, summary, dt, dd, th, td:not(#listing *), #listing bdi, svg text"
TEXTS = """all => all
    .filter((one) => !one.closest("[hidden], #listing thead, #listing details"))
    .map((one) => one.textContent)"""


pytestmark = pytest.mark.skipif(
    not (shutil.which("pdftotext") or os.environ.get("CI")), reason="pdftotext is not installed"
)


def squeezed(text):
    return re.sub(r"[\s\u200e†]", "", unicodedata.normalize("NFKC", text))


@pytest.fixture
def printed(page, tmp_path):
    """Print with a browser's defaults, which leave out backgrounds, and check the text."""

    def printed(result):
        result.save(tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        wanted = Counter(map(squeezed, page.locator(PARTS).evaluate_all(TEXTS)))
        unfolded = page.locator("details[open]").count()
        page.pdf(path=tmp_path / "page.pdf", format="A4")
        assert page.locator("details[open]").count() == unfolded
        text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "page.pdf", "-"], text=True)
        paper = squeezed(text)
        assert len(wanted) > 20
        assert [part for part, times in wanted.items() if paper.count(part) < times] == []
        return text

    return printed


def test_an_evaluation(printed, glove_file, tmp_path):
    text = printed(wt.evaluate(glove_file, methods=["paper", "controls"], sample=5))
    assert "capital-common-countries 5/5" in text
    # A table that runs over a page repeats its headings.
    for sheet in text.split("\f"):
        assert not re.match(r"(capital-|currency|city-|family|gram)", sheet)
    picture = ["pdftoppm", "-png", "-r", "40", "-singlefile", tmp_path / "page.pdf", tmp_path / "1"]
    subprocess.run(picture, check=True)
    pixels = (255 * imread(tmp_path / "1.png")[..., :3]).round()
    assert (np.abs(pixels - (0x2F, 0x9E, 0x7B)).max(axis=-1) < 3).sum() > 100


def test_a_comparison_with_long_names(printed, glove, gensim_data):
    words, matrix = glove.words[:10_000], glove.matrix[:10_000]
    rivals = {f"{size}.{LONG}": (words, matrix[:, :size]) for size in (10, 25, 50)}
    datasets = ["google", gensim_data / "wordsim353.tsv"]
    printed(wt.compare(rivals, datasets, ["offset", "only-c"], sample=5))


def test_layers(printed, page, tmp_path):
    pairs = [("man", "woman"), ("king", "queen"), ("boy", "girl")]
    model = tiny.save("bert", tmp_path / "bert")
    printed(wt.layers(model, {"one": pairs, "other": pairs[1:]}, ["offset", "rotation"]))
    assert page.locator(".charts img").evaluate("image => image.naturalWidth") > 300
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"


def test_a_relation_in_the_explorer(page, glove_file, tmp_path):
    wt.explore(glove_file, limit=10_000).save(tmp_path / "page.html")
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#view=relation&shuffled=true")
    wanted = page.locator("#relation :is(.title, .source, .target, .row)").all_text_contents()
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "page.pdf", "-"], text=True)
    assert "france\u200e → paris" in wanted
    assert [part for part in wanted if squeezed(part) not in squeezed(text)] == []
