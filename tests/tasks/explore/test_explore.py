"""Making the page, from Python and from the command line."""

import base64
import json
import pickle
import re

import numpy as np
import pytest

import wordturn as wt

TOY = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}


def embedded(page, name):
    return re.search(f'id="{name}">(.*?)</script>', page, re.DOTALL)[1]


def words_of(page):
    return json.loads(embedded(page, "data"))["words"]


def test_the_command_holds_the_first_words_and_says_so(cli, glove, glove_file, tmp_path):
    done = cli("explore", glove_file, "-o", "page.html", "--limit", 500)
    assert "Wrote page.html: the first 500 words of glove.bin" in done.err
    assert words_of((tmp_path / "page.html").read_text("utf-8")) == glove.words[:500]
    assert str(wt.explore(glove)).startswith("the first 30,000 words of glove,")


def test_the_command_needs_no_arguments(cli, hub, tmp_path):
    default = hub("sentence-transformers/all-MiniLM-L6-v2")
    assert cli("explore").status == 0
    assert words_of((tmp_path / "explorer.html").read_text("utf-8")) == default.words


def test_candidates_come_from_anywhere_in_the_vocabulary(glove):
    rare = glove.words[300_000]
    with pytest.warns(wt.WordturnWarning, match="qqqzz"):
        page = wt.explore(glove, candidates=[rare, "king", "qqqzz"])
    assert words_of(page.to_html()) == ["king", rare]
    assert str(page).startswith("2 chosen words of glove")


def test_only_candidates_can_be_composed(cli, glove_file, tmp_path):
    (tmp_path / "words.txt").write_text("paris\nice cream\n")
    assert "--candidates" in cli("explore", glove_file, "--compose").err
    assert cli("explore", glove_file, "--compose", "--candidates", "words.txt").status == 0
    assert words_of((tmp_path / "explorer.html").read_text("utf-8")) == ["paris", "ice cream"]


def test_inputs_are_never_overwritten(cli, tmp_path):
    wt.save(TOY, tmp_path / "toy.vec")
    assert "also an input" in cli("explore", "toy.vec", "-o", "toy.vec").err
    with pytest.raises(wt.FileError, match="also an input"):
        wt.explore(tmp_path / "toy.vec").save(tmp_path / "toy.vec")


def test_words_without_a_direction_are_left_out_aloud():
    with pytest.warns(wt.WordturnWarning, match="leaves out 1 word .*pad"):
        page = wt.explore({"pad": [0, 0, 0], **TOY})
    assert words_of(pickle.loads(pickle.dumps(page)).to_html()) == list(TOY)


def test_a_page_that_no_browser_could_open_is_refused(monkeypatch):
    monkeypatch.setattr("wordturn.tasks.explore._MOST_VALUES", 10)
    with pytest.raises(wt.ArgumentError, match="at most 3 words"):
        wt.explore(TOY)


@pytest.mark.parametrize("shape", [(1, 1), (3, 5), (40, 300)])
def test_values_are_rounded_to_twelve_bits(shape):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=shape) * 10.0 ** rng.integers(-9, 9, (shape[0], 1))
    page = wt.explore(([f"w{row}" for row in range(shape[0])], matrix)).to_html()
    bits = np.unpackbits(np.frombuffer(base64.b64decode(embedded(page, "matrix")), np.uint8))
    values = bits.reshape(-1, 12)[: matrix.size] @ 2 ** np.arange(12)[::-1] - 2048
    exact = 2047 * matrix / np.abs(matrix).max(axis=1, keepdims=True)
    assert np.abs(values - exact.ravel()).max() < 0.501


def test_examples_are_found_in_any_language():
    rng = np.random.default_rng(0)
    stems, plural = rng.normal(size=(20, 40)), 0.5 * rng.normal(size=40)
    words = [f"слово{i}{ending}" for ending in ("", "ы") for i in range(20)]
    vectors = wt.Vectors(words, np.vstack([stems, stems + plural]))
    examples = json.loads(embedded(wt.explore(vectors).to_html(), "data"))["examples"]
    first = examples["analogy"][0]["changes"]
    (a,), (b,), c = first["a"], first["b"], first["c"]
    assert a.rstrip("ы") == b.rstrip("ы") != c.rstrip("ы")
    assert wt.solve(vectors, a, b, c)[0].word.rstrip("ы") == c.rstrip("ы")
