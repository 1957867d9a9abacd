import pytest
from rich.cells import cell_len

from wordturn.report import terminal
from wordturn.report.table import BOLD_IS_BEST, Best, Column, Layout, Table, label


def shown(*cells):
    columns = [label("name"), *(Column("95% interval", f"group {n // 2}") for n in range(6))]
    table = Table("title", columns, [[cell, *["[10.0, 20.0]"] * 6] for cell in cells])
    return terminal.page(Layout([("Vectors", cells[0])], [table], cells), "signature")


@pytest.mark.parametrize(
    "text",
    [
        "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "the capitals of countries that are seldom in the news (micro)",
        "three-point:fraction=0.12345 on gram6-nationality-adjective",
        "[bold]国家的首都[/bold] 以及 省会城市的名称 和别的地方的名称",
    ],
)
def test_long_labels_break_only_between_words(text):
    page = shown(text)
    assert max(map(cell_len, page.splitlines())) <= 80
    pieces = page.count("\nname ")
    assert page.count("[10.0, 20.0]") == 6
    for word in text.split():
        assert page.split().count(word) == (pieces + 2) * text.split().count(word)


def test_a_word_wider_than_the_terminal_is_cut_and_loses_nothing():
    page = shown("Z" * 200)
    assert max(map(len, page.splitlines())) <= 80
    assert page.count("Z") == 200 * (page.count("\nname ") + 2)


def test_marks_leave_the_digits_in_line():
    rows = [["a", Best("10.0")], ["b", "9.0†"], ["c", "9.9"]]
    table = Table("t", [label("x"), Column("score", marked=True)], rows, f"{BOLD_IS_BEST}.")
    (text,) = terminal.tables(table)
    assert text.splitlines()[-4:] == ["a  10.0*", "b   9.0†", "c   9.9", "* is the best."]
