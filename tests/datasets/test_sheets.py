import pytest
from samples import write

import wordturn as wt
from wordturn.datasets import read_sheet

PHRASES = "".join(f"new word {n}\n" for n in range(150))


@pytest.mark.parametrize(
    ("content", "separator", "pair", "last"),
    [
        ("walk,walked\ngo,\n", ",", (0, 1), ["go", ""]),
        (PHRASES + "walk;walked\n", ";", (0, 1), ["walk", "walked"]),
        ("I ran, fast.\tI run, fast.\nHe sat, then.\t\n", "\t", (0, 1), ["He sat, then.", ""]),
        ("walk walked\n# a comment\n\ngo\n", " ", (0, 1), ["go", ""]),
        ("Verbs\nnotes,target,source\nok,went,go\n,,see\n", ",", (2, 1), ["", "", "see"]),
        (',verb,past\n0,go,went\n1,"a, b",,more\n', ",", (1, 2), ["1", "a, b", "", "more"]),
        ("go\nsee\n", " ", (0, 1), ["see", ""]),
    ],
    ids=range(7),
)
def test_a_sheet_keeps_every_line_and_cell(tmp_path, content, separator, pair, last):
    sheet = read_sheet(write(tmp_path / "t", content))
    assert [text for _, text in sheet.lines] == content.splitlines()
    assert (sheet.table.separator, sheet.pair) == (separator, pair)
    assert sheet.rows[content.count("\n")] == last


def test_a_sheets_columns_can_be_chosen(tmp_path):
    path = write(tmp_path / "t", "past,verb,level\nwent,go,A\n,see,B\n")
    sheet = read_sheet(f"{path}::columns=verb,past")
    assert (sheet.pair, list(sheet.rows), sheet.table.doubt) == ((1, 0), [2, 3], "")
    with pytest.raises(wt.FileError, match="expected two columns"):
        _ = read_sheet(f"{path}::columns=1-3").pair


def test_a_comment_that_could_be_a_row_is_named(tmp_path):
    (tmp_path / "t.csv").write_text('source,target\n# 1 fan,x\n"# 2 fan",y\n')
    with pytest.warns(wt.WordturnWarning, match="line 2: taken for a comment"):
        assert read_sheet(tmp_path / "t.csv").rows == {3: ["# 2 fan", "y"]}
