"""The HTML report of `evaluate` and `compare`, in a browser."""

import io
import re
from itertools import permutations
from typing import get_args

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import wordturn as wt
from wordturn.methods.base import Kind
from wordturn.plane import flatten
from wordturn.report import figures
from wordturn.report.analogy.facts import MEANINGS
from wordturn.support.arrays import unit

MARKUP = ["<script>", "</s>", "</script>", "<!--", "&amp;", "a|b", "$x$", "\"'`"]


@pytest.fixture
def show(page, tmp_path):
    def show(report):
        report.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return show


@pytest.fixture(scope="module")
def results(glove_file):
    return wt.evaluate(glove_file, methods=["paper", "controls"], sample=60)


@pytest.fixture(scope="module")
def vectors():
    return wt.Vectors(MARKUP, np.random.default_rng(0).normal(size=(8, 4)), name="<u>_&")


def rows_of(results, method):
    return [row for row in results.questions.rows if row["method"] == method and row["covered"]]


def test_it_opens_with_the_conclusion_and_the_categories(show, results):
    page = show(results)
    conclusion = page.locator("#conclusion")
    assert " ".join(conclusion.inner_text().split()) in " ".join(results.to_text().split())
    assert "right most often" in conclusion.inner_text()
    assert conclusion.bounding_box()["y"] < 100
    assert page.get_by_role("table", name="top-1 by category").bounding_box()["y"] < 720
    assert "(a) is to" in page.inner_text("dl")
    assert "offset repeats the step from a to b" in page.inner_text(".bars")
    page.get_by_text("google: errors by category").click()
    assert page.get_by_role("table", name="google: errors by category").is_visible()


def test_eight_methods_fit_a_laptop_and_the_page_a_phone(show, results):
    page = show(results)
    for category in ("gram2-opposite", "gram6-nationality-adjective", "city-in-state"):
        page.select_option("#category", label=category)
        last = page.locator("#listing th").nth(8).bounding_box()
        assert last["x"] + last["width"] <= 1280
    page.set_viewport_size({"width": 360, "height": 700})
    page.eval_on_selector_all("details", "all => all.forEach((one) => (one.open = true))")
    page.wait_for_function("() => document.documentElement.scrollWidth <= 360", timeout=5000)


def test_the_questions_can_be_filtered(show, results):
    offset, rotation = rows_of(results, "offset"), rows_of(results, "rotation")
    wanted = [
        mine
        for mine, theirs in zip(rotation, offset, strict=True)
        if theirs["correct"] and not mine["correct"]
    ]
    page = show(results)
    assert page.inner_text("#count") == f"1–12 of {len(offset)}"
    page.select_option("#right", label="offset")
    page.select_option("#wrong", label="rotation")
    page.click("#next")
    assert page.inner_text("#count") == f"13–24 of {len(wanted)}"
    assert "{a} : {b} :: {c} : {d}".format(**wanted[12]) in page.inner_text("#listing tbody tr")
    page.select_option("#kind", label="neighbour")
    wanted = [row for row in wanted if row["error"] == "neighbour"]
    assert page.inner_text("#count").endswith(f"of {len(wanted)}")
    cell = page.locator("#listing tbody td").nth(2).inner_text()
    assert cell == "{prediction}\nneighbour, d\u00a0#{rank}".format(**wanted[0])
    page.select_option("#category", label=wanted[0]["category"])
    count = sum(row["category"] == wanted[0]["category"] for row in wanted)
    assert page.inner_text("#count").endswith(f"of {count}")
    page.fill("#search", "no-such-word")
    assert page.inner_text("#count") == "No question matches."


def test_categories_sort_and_lead_to_their_wrong_answers_and_back(show, glove_file):
    results = wt.evaluate(glove_file, methods="offset", sample=30)
    rows = [row for row in results.rows if row["category"]]
    rows.sort(key=lambda row: -row["accuracy_at_1"])
    page = show(results)
    table = page.get_by_role("table", name="top-1 by category")
    table.get_by_role("button", name="offset").click()
    names = table.locator("td:first-child").all_inner_texts()
    assert names[:14] == [row["category"] for row in rows]
    assert names[-1] == "all (micro)"
    (family,) = [row for row in rows if row["category"] == "family"]
    wrong = f"of {family['covered'] - family['correct_at_1']}"
    table.get_by_role("link", name="family").click()
    expect(page.locator("#count")).to_be_in_viewport()
    assert page.inner_text("#count").endswith(wrong)
    assert page.locator("#listing .right").count() == 0
    assert page.input_value("#picture") == "family"
    page.select_option("#category", "currency")
    page.go_back()
    expect(page.locator("#category")).to_have_value("family")
    page.reload()
    assert (page.input_value("#category"), page.input_value("#wrong")) == ("family", "offset")
    assert page.inner_text("#count").endswith(wrong)
    page.go_back()
    expect(page.locator("#category")).to_have_value("")
    assert page.inner_text("#count").endswith(f"of {sum(row['covered'] for row in rows)}")


def test_search_puts_whole_words_first_and_takes_a_pasted_question(show, glove_file):
    questions = ["germany berlin romania bucharest", "king queen man woman", "man woman king queen"]
    page = show(wt.evaluate(glove_file, list(map(str.split, questions)), "offset"))
    for text, first, count in [
        ("man", "king : queen", 3),
        ("man : woman :: king : ?", "man : woman", 2),
        ("Man is to woman as king is to what?", "man : woman", 2),
        ("king\tqueen\tman\twoman", "king : queen", 2),
    ]:
        page.fill("#search", text)
        found = page.locator("#listing tbody tr").all_inner_texts()
        assert (found[0][: len(first)], len(found)) == (first, count)


def test_no_chart_contradicts_its_figure(show, hub, monkeypatch):
    drawn, data_url = [], figures.data_url
    monkeypatch.setattr(figures, "data_url", lambda one: drawn.extend(one.axes) or data_url(one))
    options = {"protocol": "pitis2016", "unknown_wrong": True, "sample": 20}
    results = wt.evaluate(
        hub("sentence-transformers/all-MiniLM-L6-v2"), methods="offset", **options
    )
    page = show(results)
    whole, right = (
        page.locator(part).first.bounding_box() for part in (".split:has(i)", ".split i")
    )
    assert right["width"] / whole["width"] == pytest.approx(results.accuracy(), abs=0.003)
    assert results.accuracy() > results.accuracy(2)
    assert "Top-1 is left out" in page.inner_text(".charts")
    (ticks, rates), _ = [(axes.get_xticklabels(), axes.lines[0].get_ydata()) for axes in drawn]
    ks = [int(tick.get_text()) for tick in ticks]
    assert ks[0] == 2
    assert rates == pytest.approx([100 * results.accuracy(k) for k in ks])


def test_a_winning_control_does_not_change_the_conclusion(page, cli, tmp_path):
    # Each d lies next to its c, and the example's step leads away from it.
    toy = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1], "d": [0.3, 0, 1], "e": [-1, 1, 1]}
    wt.save(toy, "v.txt")
    (tmp_path / "q.txt").write_text("a b c d\n")
    run = cli("evaluate", "v.txt", "-d", "q.txt", "--html", "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    conclusion, controls = page.locator("#conclusion p").all_inner_texts()
    assert conclusion in " ".join(run.out.split())
    assert controls.startswith("A control ")
    assert "only-c gets 100.0%" in controls


def test_headings_stay_in_view_and_cut_answers_unfold(show, glove_file):
    answers = ["animal", "mammal", "creature", "pet", "canine"]
    page = show(wt.evaluate(glove_file, [("cat", answers), ("dog", answers)], "offset"))
    page.get_by_text("2 more").first.click()
    expect(page.get_by_text("pet, canine").first).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 200})
    page.locator("#listing tbody tr").last.evaluate("row => row.scrollIntoView()")
    expect(page.locator("#listing th").first).to_be_in_viewport()


def test_every_kind_of_method_is_explained():
    assert set(MEANINGS) == set(get_args(Kind))


def test_the_bars_divide_the_answers_by_kind(show, results):
    kinds = [row["error"] for row in rows_of(results, "offset")]
    parts = show(results).locator(".split:has(i)").first.locator("i").all()
    names = ["right", "variant", "neighbour", "another answer", "other"]
    counts = map(kinds.count, [None, "variant", "neighbour", "other_answer", "other"])
    assert [part.get_attribute("title") for part in parts] == list(
        map("{}: {}".format, names, counts)
    )


def test_unanswerable_questions_are_marked(show, glove_file):
    questions = [("man", "woman", "king", "queen"), ("dog", "dogs", "sheep", "sheep")]
    page = show(wt.evaluate(glove_file, {"all": questions}, "offset"))
    assert "1 of the 2 questions cannot be won" in page.inner_text("#conclusion")
    page.select_option("#kind", label="unanswerable")
    (row,) = page.locator("#listing tbody tr").all_inner_texts()
    assert "sheep : sheep" in row
    assert row.endswith("unanswerable")


def test_words_stay_text(show, vectors):
    questions = {
        word: list(permutations(np.roll(MARKUP, n)[:4].tolist()))[:5]
        for n, word in enumerate(MARKUP)
    }
    questions["a|b"].append(("<img src=x>", *MARKUP[:3]))
    page = show(wt.evaluate(vectors, questions, ["offset", "rotation", "only-c", "average"]))
    assert page.locator("script").count() == 3
    assert page.locator("img:not(.charts *), s, u").count() == 0
    assert "<img src=x>" in page.inner_text("body")
    for word in MARKUP:
        page.fill("#search", word)
        assert word in page.inner_text("#listing tbody tr")
    page.select_option("#dataset", index=1)
    assert page.locator("#listing th").all_inner_texts() == [
        "question",
        "average",
        "average:fraction=fit",
    ]
    page = show(wt.compare([vectors, vectors], {"all": [MARKUP[:4]]}))
    assert "<u>_& (2)" in page.inner_text(".bars")
    assert "<u>_& (2) · offset" in page.inner_text("#listing")


def test_a_comparison_opens_with_its_leading_table(show, glove, gensim_data):
    words, matrix = glove.words[:10_000], glove.matrix[:10_000]
    rivals = [wt.Vectors(words, matrix[:, :size], name=f"glove{size}") for size in (2, 50)]
    page = show(wt.compare(rivals, gensim_data / "wordsim353.tsv"))
    assert "glove50 leads" in page.inner_text("#conclusion")
    worse, best = page.locator("table").first.locator("tbody tr").all()
    assert "†" in worse.inner_text()
    assert (worse.locator("strong").count(), best.locator("strong").count()) == (0, 1)
    assert "†" not in best.inner_text()
    assert page.locator("#filters").count() == 0
    assert "glove2 lacks" in page.inner_text("body")


@pytest.mark.parametrize("count", [2, 4])
def test_every_bar_of_a_table_has_one_scale(show, glove, count):
    names = ["a", "a model whose heading is far wider than any bar", "c", "d"][:count]
    rivals = {
        name: (glove.words[:5000], glove.matrix[:5000, : 50 - 10 * n])
        for n, name in enumerate(names)
    }
    with pytest.warns(wt.WordturnWarning, match="covers only"):
        page = show(wt.compare(rivals, methods="offset", sample=30))
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 2400})
        table = page.get_by_role("table", name="top-1 by category")
        scales = []
        for bar in table.locator("tr:has(.total) .bar > *").all()[-2 * count :]:
            bar.evaluate(
                "bar => { bar.style.color = 'transparent'; bar.style.setProperty('--fill', 'red');"
                "bar.scrollIntoView({ block: 'center', inline: 'center' }); }"
            )
            red, green = imread(io.BytesIO(bar.screenshot()))[5, :, :2].T
            scales.append(np.sum(red - green > 0.3) / float(bar.inner_text().rstrip("%")))
        assert min(scales) > 0.5
        assert scales == pytest.approx([scales[0]] * len(scales), abs=0.06)


def test_a_star_marks_a_clear_difference_and_no_figure_is_bold(show, results):
    page = show(results)
    page.get_by_text("google: top-1 minus that of offset").click()
    table = page.get_by_role("table", name="top-1 minus that of offset")
    whole = [row for row in results.rows if not row["category"] and row["method"] != "offset"]
    clear = [row["accuracy_gain_low"] > 0 or row["accuracy_gain_high"] < 0 for row in whole]
    stars = table.locator("tr:last-child td:nth-child(n + 3) > *").evaluate_all(
        "all => all.map((one) => getComputedStyle(one, '::after').visibility === 'visible')"
    )
    assert stars == clear
    assert set(clear) == {True, False}
    weights = "all => all.map((one) => getComputedStyle(one).fontWeight)"
    assert set(page.locator(".categories td > *").evaluate_all(weights)) == {"400"}


def test_a_click_shows_that_models_picture_or_says_that_there_is_none(show, glove):
    rivals = {f"d{size}": (glove.words[:9000], glove.matrix[:9000, :size]) for size in (5, 50)}
    family = [("man", "woman"), ("king", "queen"), ("boy", "girl")]
    both_ways = [("hot", "cold", "cold", "hot")]
    page = show(wt.compare(rivals, {"family": family, "both ways": both_ways}, "offset"))
    table = page.get_by_role("table", name="top-1 by category")
    for column, name in enumerate(rivals, 1):
        table.locator("tbody tr").first.get_by_role("link").nth(column).click()
        vectors = wt.load(rivals[name])
        plane = flatten(*(unit(vectors[words]) for words in zip(*family, strict=True)))
        assert page.input_value("#vectors") == name
        assert f"is {plane.pairings[0].agreement:.2f}," in page.inner_text("#judgement")
    table.get_by_role("link", name="both ways").click()
    assert page.inner_text("#judgement").startswith("both ways has no picture")
    expect(page.locator("#relation")).to_be_hidden()


def test_a_table_that_scrolls_says_so(show, results):
    page = show(results)
    hint, box = page.locator(".categories .hint").first, page.locator(".categories .scroll").first
    expect(hint).to_be_hidden()
    page.set_viewport_size({"width": 390, "height": 800})
    expect(hint).to_be_visible()
    expect(box).to_have_class(re.compile("more-right"))
    box.evaluate("box => (box.scrollLeft = box.scrollWidth)")
    expect(box).not_to_have_class(re.compile("more-right"))


def test_the_first_key_leads_to_the_search(show, results):
    page = show(results)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#search")).to_be_focused()
    expect(page.locator("#search")).to_be_in_viewport()


class OwnOffset:
    def fit(self, sources, targets):
        self.step = (targets - sources).mean(axis=0)

    def predict(self, sources):
        return sources + self.step


def test_a_users_own_method_is_shown_as_a_learned_one_is(show, glove_file):
    results = wt.evaluate(glove_file, methods=["offset", "average", OwnOffset()], sample=40)
    page = show(results)
    table = page.get_by_role("table", name="one question for each pair: top-1 by category")
    assert table.locator("th").all_inner_texts()[2:4] == ["average", "OwnOffset"]
    average, own = (table.locator(f"td:nth-child({n})").all_inner_texts() for n in (3, 4))
    assert own == average
    assert "each pair: top-1 minus that of average:fraction=fit" in page.inner_text(".categories")
    table.locator("tbody tr").last.get_by_role("link").nth(2).click()
    assert page.input_value("#wrong") == "OwnOffset"
    labels = [label.get_text() for label in results.plot().axes[0].get_yticklabels()]
    assert f"OwnOffset  {own[-1]}" in labels
