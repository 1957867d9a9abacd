"""The page keeps a person's work: Back, each view's own input, and the slider."""

from browsing import click
from playwright.sync_api import expect


def go_back(page, box, value):
    page.go_back()
    expect(page.locator(box)).to_have_value(value)
    expect(page.locator(box)).to_be_visible()


def test_back_returns_to_the_previous_question_or_view(visit):
    page = visit()
    page.get_by_role("switch").check()
    click(page, "france : paris :: japan")
    click(page, "Arithmetic")
    click(page, "Arithmetic")
    page.fill("#sum", "paris - france")
    go_back(page, "#sum", "king − man + woman")
    go_back(page, "#c", "japan")
    go_back(page, "#c", "king")
    expect(page.get_by_role("switch")).to_be_checked()
    page.go_forward()
    expect(page.locator("#c")).to_have_value("japan")


def test_a_typed_word_is_one_step_however_many_words_it_passes(visit):
    page = visit()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    for word in ("father", "qqq", "uncle"):
        page.locator("#c").select_text()
        page.keyboard.type(word)
        page.clock.run_for(2000)
    go_back(page, "#c", "father")
    go_back(page, "#c", "king")


def test_each_view_keeps_its_own_input(visit):
    page = visit(a=["france", "italy"], b=["paris", "rome"], c="japan")
    click(page, "Axis")
    click(page, "poor → rich")
    assert "yacht" in page.input_value("#words")
    page.fill("#words", "tea, coffee")
    click(page, "cold → hot")
    assert (page.input_value("[name=a]"), page.input_value("#words")) == ("cold", "tea, coffee")
    click(page, "Similar pairs")
    assert page.input_value("[name=a]") == "man"
    click(page, "Analogy")
    assert (page.locator("[name=a]").count(), page.inner_text("#answer")) == (2, "tokyo")
    assert "coffee" not in page.url
    page.reload()
    click(page, "Axis")
    assert (page.input_value("[name=a]"), page.input_value("#words")) == ("cold", "tea, coffee")


def test_going_back_past_a_view_does_not_lose_its_input(visit):
    page = visit()
    click(page, "Relation")
    page.fill("#list", "cat kitten\ndog puppy")
    page.evaluate("history.go(-2)")
    expect(page.locator("#c")).to_be_visible()
    click(page, "Relation")
    assert page.input_value("#list") == "cat kitten\ndog puppy"


def test_a_new_word_resets_the_slider(visit):
    page = visit(a="france", b="paris", c="china", t=0.1)
    page.fill("#c", "japan")
    assert (page.inner_text("#progress"), page.inner_text("#answer")) == ("100%", "tokyo")
    click(page, "Play")
    page.fill("#c", "italy")
    expect(page.get_by_role("button", name="Play")).to_be_visible(timeout=1000)
    assert page.inner_text("#progress") == "100%"


def test_back_restores_a_list_that_other_pairs_replaced(visit):
    page = visit(view="relation")
    page.fill("#list", "cat\tkitten\ndog\tpuppy")
    click(page, "Similar pairs")
    click(page, "Draw these pairs as a relation")
    assert page.input_value("#list").startswith("man → woman")
    go_back(page, "[name=a]", "man")
    click(page, "Relation")
    assert page.input_value("#list") == "cat\tkitten\ndog\tpuppy"


def test_a_new_address_is_not_overwritten_before_it_is_read(visit):
    page = visit()
    page.evaluate(
        """() => {
            let pending;
            window.setTimeout = (action) => { pending = action; };
            document.querySelector("#zoom").click();
            location.hash = "a=france&b=paris&c=japan";
            pending();
        }"""
    )
    expect(page.locator("#answer")).to_have_text("tokyo")
