"""The page's scripts compute what Python does."""

import random
from urllib.parse import urlencode

import numpy as np
import pytest

import wordturn as wt
from wordturn.plane import flatten
from wordturn.support.arrays import unit
from wordturn.tasks.nearest.expression import parse, spell
from wordturn.vectors import find_rows

METHODS = ["offset", "rotation", "midpoint", "three-point", "cosmul"]

READ_EACH = """async ([addresses, selector]) => {
    const found = [];
    for (const address of addresses) {
        const shown = new Promise((done) => addEventListener("hashchange", done, { once: true }));
        location.hash = address;
        await shown;
        found.push([...document.querySelectorAll(selector)].map((item) => item.textContent));
    }
    return found;
}"""


def read_each(page, states, selector):
    return page.evaluate(READ_EACH, [[urlencode(state, True) for state in states], selector])


def listed(page, selector):
    """The words of a ranked list that are not struck out, and their scores."""
    items = page.locator(f"{selector} li:not(:has(s))").all_text_contents()
    words, scores = zip(*(item.replace("−", "-").rsplit(" ", 1) for item in items), strict=True)
    return list(words), list(map(float, scores))


def assert_lists(page, selector, expected):
    words, scores = listed(page, selector)
    assert words[:3] == [word for word, _ in expected[:3]]
    assert scores[:3] == pytest.approx([score for _, score in expected[:3]], abs=0.006)


def units(vectors, words):
    rows = np.array([vectors[word] for word in words], np.float64)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_first_answers_equal_the_exact_scans(visit, english, gensim_data, tmp_path):
    lines = (gensim_data / "questions-words.txt").read_text().lower().splitlines()
    covered = {line for line in lines if all(word in english for word in line.split())}
    sampled = random.Random(0).sample(sorted(line for line in covered if line[0] != ":"), 500)
    (tmp_path / "sampled.txt").write_text("\n".join(sampled))
    # One evaluation gives `solve`'s first answers far sooner than 2,500 calls would.
    rows = wt.evaluate(english, tmp_path / "sampled.txt", methods=METHODS).questions.rows
    exact = np.reshape([row["prediction"] for row in rows], (len(METHODS), 500))
    states = [{key: row[key] for key in "abc"} for row in rows[:500]]
    shown = np.array(read_each(visit(), states, ".method .winner bdi"))
    assert np.equal(shown.T, exact).mean(axis=1).min() >= 0.99


def test_partway_is_pythons_fraction(visit, english):
    page = visit(a="france", b="paris", c="japan", t=0.6)
    for method in METHODS[:4]:
        name = f"{method.replace('offset', 'damped')}:fraction=0.6"
        assert_lists(page, f".method.{method}", wt.solve(english, "france", "paris", "japan", name))


def test_several_pairs_are_averaged(visit, english):
    sources, targets = ["france", "italy", "egypt"], ["paris", "rome", "cairo"]
    page = visit(a=sources, b=targets, c="japan")
    for method in METHODS:
        expected = wt.solve(english, sources, targets, "japan", method)
        assert_lists(page, f".method.{method}", expected)


@pytest.mark.parametrize("cased", [False, True])
def test_similar_pairs_equal_pythons(visit, english, cased):
    words, matrix = english.words[:8000], english.matrix[:8000]
    if cased:
        noise = np.random.default_rng(0).normal(scale=0.1, size=(2000, 50))
        words = [*words[:2000], *(word.upper() for word in words[:2000] if word.islower())]
        matrix = np.vstack([matrix[:2000], (matrix[:2000] + noise)[np.char.islower(words[:2000])]])
    vectors = wt.Vectors(words, matrix)
    page = visit(vectors, view="pairs", a="france", b="paris")
    page.locator("#searching").wait_for(state="hidden")
    expected = wt.pairs(vectors, "france", "paris", k=10).rows
    shown = page.locator("#pairs .span").all_text_contents()
    assert shown == ["france → paris", *("{source} → {target}".format(**row) for row in expected)]
    scores = list(map(float, page.locator("#pairs small").all_text_contents()))
    assert scores == pytest.approx([row["score"] for row in expected], abs=0.006)


def test_a_sum_and_its_steps_equal_nearests(visit, english):
    page = visit(view="sum", sum="King-man + woman -")
    for step, text in enumerate(["king", "king - man", "king - man + woman"], 1):
        assert_lists(page, f".step:nth-child({step})", wt.nearest(english, text))


@pytest.mark.filterwarnings("ignore:.*is read as")
def test_expressions_are_read_as_nearest_reads_them(visit):
    words = ["e-mail", "e", "mail", "c++", "c", "-", "-1", "1", "é", "a + b"]
    rng = random.Random(0)
    joints = ["-", "+", "−", " - ", " + ", " -", "+ ", " – ", "–", "＋", "－"]
    texts = {
        rng.choice(["", "", "-", "+ "])
        + "".join(rng.choice([*words, "x"]) + rng.choice(joints) for _ in range(rng.randrange(3)))
        + rng.choice(words)
        + rng.choice(["", "", "", " = ?", "＝"])
        for _ in range(150)
    }
    expected = {}
    for text in sorted(texts):
        terms = parse(text, words.__contains__)
        usable = all(word in words for _, word in terms)
        if not usable or any(sum(s for s, w in terms if w == word) for _, word in terms):
            expected[text] = [spell(terms)] if usable else []
    # While a sign waits for its word, the page answers without it.
    expected = {text: read for text, read in expected.items() if read or text[-2:] != " -"}
    page = visit((words, np.eye(len(words))))
    states = [{"view": "sum", "sum": text} for text in expected]
    shown = read_each(page, states, ".result:not([inert]) .step:last-child h3")
    assert dict(zip(expected, shown, strict=True)) == expected
    assert 50 < sum(map(len, shown)) < len(shown)


def test_the_axis_gives_cosines_with_the_step(visit, english):
    words = ["nurse", "engineer", "queen", "king"]
    page = visit(view="axis", a="man", b="woman", words="nurse engineer  queen king")
    step = np.diff(units(english, ["man", "woman"]), axis=0)[0]
    values = units(english, words) @ step / np.linalg.norm(step)
    labels = page.locator("#axis .listed").all_text_contents()
    shown = [label.replace("−", "-").split("\u200e ") for label in labels]
    assert [word for word, _ in shown] == [words[i] for i in values.argsort()]
    assert [float(value) for _, value in shown] == pytest.approx(np.sort(values), abs=0.006)


def test_the_axis_keeps_phrases(visit, english):
    page = visit(view="axis", a="man", b="woman", words="police officer, software developer")
    step = unit(np.diff(units(english, ["man", "woman"]), axis=0)[0])
    expected = [
        f"{phrase}\u200e {unit(units(english, phrase.split()).mean(0)) @ step:.2f}".replace(
            "-", "−"
        )
        for phrase in ("police officer", "software developer")
    ]
    assert sorted(page.locator("#axis .listed").all_text_contents()) == expected
    assert "mean of their words" in page.inner_text("#left-out")


def test_a_relation_is_drawn_in_pythons_plane(visit, english):
    pairs = [("walk", "walked"), ("go", "went"), ("put", "put"), ("eat", "ate"), ("fly", "flew")]
    page = visit(view="relation", list="\n".join(map(" ".join, pairs)), shuffled="true")
    plane = flatten(*(units(english, words) for words in zip(*pairs, strict=True)))
    dots = page.locator("#relation g:first-child circle").evaluate_all(
        "all => all.map(({ cx, cy }) => [cx.baseVal.value, -cy.baseVal.value])"
    )
    drawn, places = dots - np.mean(dots, axis=0), np.vstack([plane.starts, plane.ends])
    assert drawn / np.linalg.norm(drawn) == pytest.approx(places / np.linalg.norm(places), abs=1e-3)
    figures = page.locator("#relation .aside").all_text_contents()
    for place, (_, lost, cosines, agreement) in enumerate(plane.pairings):
        assert figures[place].startswith(f"{lost:.0%}")
        assert figures[2 + place].startswith(f"Mean {agreement:.2f}")
        cells = page.locator(f"#relation g:nth-child({3 + place}) title").all_text_contents()
        shown = [float(cell.split()[-1].replace("−", "-")) for cell in cells]
        assert shown == pytest.approx(cosines[~np.isnan(cosines)], abs=0.006)


def test_the_sphere_says_how_much_lies_outside(visit, english):
    basis = np.linalg.qr(units(english, ["man", "woman", "king"]).T).Q
    outside = 1 - np.sum((units(english, ["queen"]) @ basis) ** 2)
    assert visit().text_content("#sphere text.answer") == f"queen\u200e {outside:.0%} outside"


def test_words_find_the_rows_that_they_find_in_python(visit):
    words = [
        "us",
        "US",
        "new_york",
        "New_York",
        "Straße",
        "caf\u00e9",
        "\u0131l\u0131k",
        "ΟΔΟΣ",
        "c++",
        "c",
    ]
    typed = [*words, "Us", "New York", "NEW YORK", "STRASSE", "cafe\u0301", "ilik", "οδοσ", "C++"]
    vectors = wt.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 9)))
    rows = find_rows(vectors, typed)
    states = [{"view": "sum", "sum": word, "inputs": "true"} for word in typed]
    expected = [[words[rows[word]] if word in rows else "?"] for word in typed]
    assert read_each(visit(vectors), states, "#total") == expected


def test_opposite_and_equal_words(visit):
    vectors = {"up": [0, 1, 0], "down": [0, -1, 0], "east": [2, 1, 0], "west": [-2, 0, 1]}
    page = visit(vectors, a="up", b="down", c="east", method="rotation")
    assert page.inner_text("#answer") == "?"
    assert "opposite" in page.inner_text("#message")
    for method in ("offset", "three-point", "cosmul"):
        assert_lists(page, f".method.{method}", wt.solve(vectors, "up", "down", "east", method))
    page.fill("[name=b]", "up")
    for method in METHODS:
        assert_lists(page, f".method.{method}", wt.solve(vectors, "up", "up", "east", method))
