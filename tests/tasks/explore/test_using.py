"""What a student does with the page."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import click
from playwright.sync_api import expect

import wordturn as wt
from wordturn.vectors import amended

VIEWS = ["Analogy", "Arithmetic", "Similar pairs", "Relation", "Axis"]
SVG = "{http://www.w3.org/2000/svg}"
BOXES = "texts => texts.map((text) => text.getBoundingClientRect().toJSON())"
PICTURED = "main => [...main.querySelectorAll('svg')].map((one) => one.textContent).join()"
OVERFLOWING = """main => [...main.querySelectorAll("label, output, h3, li, li > *, .span > bdi")]
    .filter((one) => one.clientWidth && one.scrollWidth > one.clientWidth + 8)
    .map((one) => one.outerHTML)"""


def assert_apart(boxes):
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 4  # A box includes its text's halo.


def saved_picture(page):
    with page.expect_download() as download:
        click(page, "Save as SVG")
    return ElementTree.parse(download.value.path()).getroot()


def test_it_opens_on_an_example_and_offers_more(visit):
    page = visit()
    assert page.inner_text("#answer") == "queen"
    assert page.inner_text("#holds") == "Holds the first 30,000 words of glove.bin"
    click(page, "france : paris :: japan")
    assert (page.input_value("#c"), page.inner_text("#answer")) == ("japan", "tokyo")


def test_typing_with_completion_and_spelling(visit):
    page = visit()
    page.fill("#c", "")
    page.keyboard.type("uncl")
    assert page.inner_text("#answer") == "?"
    assert page.get_by_role("option").all_inner_texts()[:2] == ["unclear", "uncle"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert page.input_value("#c") == "uncle"
    assert page.locator(".method .winner").count() == 5
    page.fill("#c", "knig")
    assert "“knig” is not among this page’s 30,000 words" in page.inner_text("#message")
    assert "a higher --limit" in page.inner_text("#message")
    click(page, "king")
    assert page.inner_text("#answer") == "queen"
    expect(page.locator("#c")).to_be_focused()
    page.keyboard.type("d")
    expect(page.locator("#offers")).to_be_visible()
    page.keyboard.type("om")
    expect(page.locator("#offers")).to_be_hidden()


def test_an_expression_is_completed_and_mended_word_by_word(visit):
    page = visit(view="sum")
    page.fill("#sum", "pariss - france + japa")
    page.get_by_role("option", name="japan", exact=True).click()
    click(page, "paris")
    assert page.input_value("#sum") == "paris − france + japan"
    assert page.inner_text("#total") == "tokyo"
    page.fill("#sum", "king-man")
    assert "To subtract, put spaces around the minus." in page.inner_text("#message")
    page.fill("#sum", "king - king")
    assert "cancel out" in page.inner_text("#message")


def test_barred_words_keep_their_place_and_can_win(visit):
    page = visit()
    click(page, "man : doctor :: woman")
    assert page.locator(".method.offset li").first.locator("s").inner_text() == "doctor"
    assert page.text_content("#sphere .barred") == "doctor"
    assert "nearest word is really doctor" in page.inner_text("#message")
    assert page.inner_text("#answer") == "nurse"
    page.get_by_role("switch").check()
    assert page.inner_text("#answer") == "doctor"
    assert page.locator("#methods s, #sphere .barred").count() == 0


def test_a_method_is_explained_in_the_questions_words(visit):
    page = visit()
    page.click(".method.three-point label")
    assert page.inner_text("#explanation") == (
        "three-point spins the sphere until man lands on king, "
        "and the arrow from man to woman rides along."
    )
    assert page.text_content("#sphere text.chosen") == "three-point"


def test_a_spelling_that_shares_a_row_finds_it_and_is_no_answer(visit, english):
    words = ["man", "woman", "King", "Queen", "prince"]
    rows = wt.Vectors(words, [english[word.lower()] for word in words])
    page = visit(amended(rows, aliases={"king": "King", "KING": "King", "monarch": "King"}))
    assert (page.input_value("#c"), page.inner_text("#answer")) == ("king", "Queen")
    page.fill("#c", "monarch")
    assert page.locator(".method.offset s").first.inner_text() == "King"
    page.fill("#c", "ki")
    assert page.get_by_role("option").all_inner_texts() == ["King"]


def test_playing_carries_c_past_other_words(visit):
    page = visit(a="france", b="paris", c="japan", inputs="true")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    click(page, "Play")
    assert (page.inner_text("#answer"), page.inner_text("#progress")) == ("japan", "0%")
    page.clock.fast_forward(1000)
    click(page, "Pause")
    page.clock.fast_forward(1000)
    assert page.inner_text("#partway") == "25% of the way"
    click(page, "Play")
    page.clock.fast_forward(5000)
    assert (page.inner_text("#answer"), page.inner_text("#progress")) == ("tokyo", "100%")


def test_the_sphere_turns_and_zooms(visit):
    page = visit()
    dot = page.locator("#sphere .dot.input").first
    start, box = dot.bounding_box(), page.locator("#sphere").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 260, box["y"] + 200)
    page.mouse.up()
    assert dot.bounding_box()["x"] > start["x"] + 20
    near = page.locator("#sphere .chosen .shaft").bounding_box()
    click(page, "Zoom in")
    assert page.locator("#sphere .chosen .shaft").bounding_box()["width"] > 1.5 * near["width"]
    click(page, "Reset view")
    assert dot.bounding_box() == start


def test_the_keyboard_reaches_everything_and_the_address_keeps_it(visit):
    page = visit()

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    for selector, keys in [
        ("#add-pair", ["Enter", *"boy", "Tab", *"girl"]),
        ("#c", [*"son"]),
        ("[name=method]", ["ArrowRight"]),
        ("[role=switch]", ["Space"]),
        ("#sphere", ["ArrowRight", "ArrowUp"]),
        ("#slider", ["ArrowLeft"]),
    ]:
        tab_to(selector)
        for key in keys:
            page.keyboard.press(key)
    address = "method=rotation&inputs=true&t=0.99&yaw=10&pitch=-10&a=man&a=boy&b=woman&b=girl&c=son"
    expect(page).to_have_url(re.compile(f"#{address}$"))
    shaft = page.locator("#sphere .chosen .shaft")
    seen = page.inner_text("#methods"), shaft.get_attribute("d")
    page.reload()
    assert seen == (page.inner_text("#methods"), shaft.get_attribute("d"))


def test_a_damaged_address_still_opens(visit):
    page = visit(view="constructor", method="nope", t="x", yaw="1e999", a=["man", "boy"], b="woman")
    assert page.inner_text("#message") == "Type a word in every box."
    page.get_by_role("button", name="Remove this pair").last.click()
    assert page.inner_text("#answer") == "queen"


def test_a_similar_pair_becomes_an_example(visit):
    page = visit(view="pairs", a="france", b="paris")
    click(page, "Add germany and berlin as an example")
    assert page.locator("[name=b]").last.input_value() == "berlin"
    page.keyboard.type("japan")
    assert page.inner_text("#answer") == "tokyo"
    click(page, "draw these pairs")
    assert page.input_value("#list") == "france → paris\ngermany → berlin"
    assert page.locator("#relation .step").count() == 2


def test_a_relation_names_what_it_leaves_out(visit):
    page = visit(view="relation", list="man woman\n\nking, qeen\nboy\nnew york -> albany\nhe: she")
    assert page.locator("#relation text.source").all_text_contents() == ["man", "new york", "he"]
    assert "not a pair: line 4." in page.inner_text("#message")
    click(page, "queen")
    page.get_by_role("switch").check()
    assert page.locator("#relation .step").count() == 8
    assert "king\u200e → albany" in "".join(saved_picture(page).itertext())
    page.fill("#list", "man woman\nwoman man")
    assert "cancel each other out" in page.inner_text("#message")


def test_the_axis_names_the_words_that_it_leaves_out(visit):
    page = visit(view="axis", words="king, qeen, zzzz1, zzzz2, zzzz3")
    assert page.locator("#axis .listed").count() == 1
    assert re.findall(r"qeen|zzzz\d", page.inner_text("#left-out"))[::3] == ["qeen", "zzzz3"]
    click(page, "queen")
    assert "queen" in "".join(saved_picture(page).itertext())


def test_the_saved_picture_needs_no_style_sheet(visit):
    texts = {text.text: text for text in saved_picture(visit()).iter(f"{SVG}text")}
    assert texts["queen"].get("fill") == texts["offset"].get("fill") == "rgb(0, 106, 168)"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (320, "dark")])
def test_every_example_fits_and_no_labels_overlap(visit, width, scheme):
    page = visit()
    page.set_viewport_size({"width": width, "height": 640})
    page.emulate_media(color_scheme=scheme)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
    expect(page.locator("#answer")).to_be_in_viewport(ratio=1)
    for view in VIEWS:
        click(page, view)
        for example in page.locator("#examples button").all():
            example.dispatch_event("click")
            assert page.locator("[inert]").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert_apart(page.locator("svg:visible text").evaluate_all(BOXES))


@pytest.mark.parametrize("width", [390, 1000, 1100])
def test_long_words_are_whole_and_headings_keep_apart(visit, width):
    words = [f"Bundeskanzler{end}" for end in ("", "in", "amt", "innen", "kandidatin", "wahl")]
    page = visit((words, np.random.default_rng(0).normal(size=(6, 5)) + 1))
    page.set_viewport_size({"width": width, "height": 800})
    for view in VIEWS:
        click(page, view)
        assert "…" not in page.locator("main").evaluate(PICTURED)
        assert page.locator("main").evaluate(OVERFLOWING) == []
        assert_apart(page.locator("svg:visible text").evaluate_all(BOXES))


def test_words_stay_text(visit):
    words = ["</script>", "<img/src=x>", "<!--", "&amp;", "\"'`${x}", "__proto__", "a\0\ud800"]
    matrix = np.random.default_rng(0).normal(size=(len(words), 5))
    page = visit(wt.Vectors(words, matrix, name="</title><u>"), a=words[0], b=words[1], c=words[2])
    shown = {*words[:-1], r"a\x00\ud800"}
    assert set(page.locator(".method.offset bdi").all_text_contents()) == shown
    drawn = "".join(saved_picture(page).itertext())
    assert all(word in drawn for word in shown)
    for view in VIEWS:
        click(page, view)
        assert page.locator("img, u").count() == 0
    assert "</title><u>" in page.inner_text("#holds")


@pytest.mark.parametrize(("size", "dimensions"), [(1, 1), (2, 3), (5, 2)])
def test_tiny_vocabularies(visit, size, dimensions):
    matrix = np.random.default_rng(0).normal(size=(size, dimensions))
    page = visit((list("甲乙丙丁戊")[:size], matrix))
    for view in VIEWS:
        click(page, view)
        assert page.inner_text("#message")
        assert "NaN" not in page.inner_html("main")


def test_two_in_a_notebook_keep_apart(visit, english, tmp_path):
    frame = wt.explore(english, limit=5000)._repr_html_()
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{frame}{frame}", "utf-8")
    page = visit(tmp_path / "notebook.html")
    first, second = page.frames[1:]
    first.fill("#c", "father")
    first.wait_for_url(re.compile("c=father"))
    assert (first.inner_text("#answer"), second.inner_text("#answer")) == ("mother", "queen")
    assert "father" not in page.url
    assert "address" not in first.inner_text("footer")
