"""The page reads what people type and paste, and says what it made of it."""

import numpy as np
from browsing import click
from playwright.sync_api import expect

import wordturn as wt

CAPITALS = [("france", "paris"), ("italy", "rome"), ("egypt", "cairo"), ("japan", "tokyo")]
BROKEN_WORDS = """main => [...main.querySelectorAll("bdi")]
    .filter((word) => {
        const range = document.createRange();
        range.selectNodeContents(word);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
    })
    .map((word) => word.textContent)"""


def drawn_pairs(page):
    rows = page.locator("#relation .row").all_text_contents()
    return [tuple(row.split("\u200e → ")) for row in rows]


def table(layout, header=""):
    lines = [layout.format(*pair, n=n) for n, pair in enumerate(CAPITALS)]
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


def test_a_hyphen_that_is_read_as_a_minus_gets_a_notice(visit):
    words = ["x", "ray", "doctor", "e-mail", "nurse"]
    page = visit((words, np.eye(5)), view="sum", sum="x-ray + doctor")
    notice = "“x-ray” is not a word of this page, so it is read as x − ray."
    assert page.locator("#message .notice").all_inner_texts() == [notice]
    for text in ("x - ray + doctor", "e-mail + doctor"):
        page.fill("#sum", text)
        assert page.locator(".notice").count() == 0


def test_words_without_signs_and_a_claimed_answer(visit, english):
    page = visit(view="sum", sum="king man")
    assert page.inner_text("#message").startswith("Put + or − between the words.")
    click(page, "king − man")
    assert page.inner_text("#total") == wt.nearest(english, "king - man")[0].word
    page.fill("#sum", "king - man + woman = queen")
    assert page.inner_text("#total") == "queen"
    cosine = wt.nearest(english, "king - man + woman")[0].score
    said = (
        f"queen, has a cosine of {cosine:.2f} with the sum. Counting barred words, it is number 2"
    )
    assert said in page.inner_text("#message")
    page.fill("#sum", "king - man + woman = qqq")
    assert "“qqq”, is not a word of this page" in page.inner_text("#message")


def test_a_spreadsheets_text_gives_its_pairs(visit):
    page = visit(view="relation")
    for text, notice in [
        (table("{}\t{}"), ""),
        (table("{};{}"), ""),
        (table('"{}","{}"'), ""),
        (table('"{}" "{}"'), ""),
        (table("{}, {},"), ""),
        (table("{n}\t{}\t{}\t0.5"), ""),
        (table("{}\t{}", "country\tcapital"), "Left out as a header: country, capital."),
        (table('"{}";"{}"', '"Land";"Seat"'), "Left out as a header: Land, Seat."),
        (table("{},{}", "name,value"), "Left out as a header: name, value."),
        (table("{n},{},{}", ",source,target"), "Left out as a header: source, target."),
        (table("{}\t{}\tearth"), "Only the first two columns"),
        (table("{}\t{}") + "spain\t\n", "Left out as not a pair: line 5."),
    ]:
        page.fill("#list", text)
        assert drawn_pairs(page) == CAPITALS, text
        notices = page.locator("#message .notice").all_inner_texts()
        assert [said[: len(notice)] for said in notices] == ([notice] if notice else []), text


def test_a_pair_that_was_taken_for_a_header_can_be_drawn(visit):
    page = visit(view="relation", list=table("{}\t{}", "country\tcapital"))
    click(page, "It is a pair")
    assert drawn_pairs(page) == [("country", "capital"), *CAPITALS]


def test_a_phrase_whose_pair_is_left_out_is_not_called_drawn(visit):
    page = visit(view="relation", list=table("{},{}") + '"new york",qqq\nsouth korea,seoul')
    page.set_viewport_size({"width": 390, "height": 700})
    expect(page.get_by_text("Left out for a missing word: new york → qqq.")).to_be_in_viewport()
    assert "Drawn as the mean of their words: south korea." in page.inner_text("#not-drawn")


def test_the_axis_keeps_a_lone_phrase_whole(visit):
    page = visit(view="axis", words="police officer")
    (label,) = page.locator("#axis .listed").all_text_contents()
    assert label.startswith("police officer")
    click(page, "Draw each word apart")
    assert page.locator("#axis .listed").count() == 2


def test_a_word_in_another_case_is_barred_as_in_python(visit):
    vectors = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 2], "queen": [0, 1, 2]}
    vectors |= {"King": [0.2, 0.7, 0.9], "WOMAN": [0.2, 0.7, 0.8]}
    page = visit(vectors, a="man", b="woman", c="king")
    assert wt.solve(vectors, "man", "woman", "king", skip_variants=False)[0].word != "queen"
    assert (
        page.inner_text("#answer") == wt.solve(vectors, "man", "woman", "king")[0].word == "queen"
    )
    assert {"King", "WOMAN"} <= set(page.locator(".method.offset s").all_inner_texts())
    click(page, "Arithmetic")
    page.fill("#sum", "king - man + woman")
    assert page.inner_text("#total") == wt.nearest(vectors, "king - man + woman")[0].word == "queen"
    page.get_by_role("switch").check()
    assert page.inner_text("#total") in ("King", "WOMAN")


def test_no_word_breaks_on_a_phone(visit, english):
    words = "granddaughter grandmother daughter grandfather grandson son mother father"
    page = visit((words.split(), english[words.split()]), view="pairs", a="father", b="mother")
    page.set_viewport_size({"width": 320, "height": 700})
    for view in ("Similar pairs", "Analogy", "Arithmetic"):
        click(page, view)
        assert "granddaughter" in page.inner_text("main")
        assert page.locator("main").evaluate(BROKEN_WORDS) == []


def test_a_header_is_found_under_a_title(visit):
    page = visit(view="relation", list=table("{},{}", "Capitals of the world,\n,\ncountry,capital"))
    assert drawn_pairs(page) == CAPITALS
    assert "Left out as not a pair: line 1." in page.inner_text("#message")
