import csv
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import wordturn as wt

EXAMPLES = [("france", "paris"), ("japan", "tokyo"), ("spain", "madrid"), ("china", "beijing")]
CAPITALS = {"egypt": "cairo", "russia": "moscow", "greece": "athens"}


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file, limit=6000)


def targets(result):
    return [row["target"] for row in result.rows]


def test_each_word_gets_a_row_and_an_unknown_one_a_note(vectors):
    result = wt.fill(vectors, EXAMPLES, ["egypt", "xqz", "russia", "egypt", "japan", None])
    assert targets(result) == ["cairo", None, "moscow", "cairo", "tokyo", None]
    assert list(result.rows[0]) == ["source", "target", "confidence", "runner_up", "note"]
    notes = [row["note"] for row in result.rows]
    assert notes == ["", "not in the vectors", "", "", "given as an example", "no word"]
    summary = json.loads(result.to_json())
    chances = [row["confidence"] for row in result.rows if row["target"]]
    assert (summary["filled"], summary["expected_right"]) == (4, pytest.approx(sum(chances)))
    assert f"4 of 6 words; about {round(sum(chances))} should be right" in str(result)
    assert pickle.loads(pickle.dumps(result)).rows == result.rows


def test_answers_are_those_of_solve_and_do_not_depend_on_the_other_words(vectors):
    words = vectors.words[500:530]
    for word, row in zip(words, wt.fill(vectors, EXAMPLES, words).rows, strict=True):
        best, second = wt.solve(vectors, EXAMPLES, word, method="consensus", k=2, bar="c")
        if not row["note"]:
            assert (row["target"], row["runner_up"]) == (best.word, second.word)
            assert row["confidence"] == pytest.approx(best.score, abs=1e-4)


def test_a_doubtful_cell_stays_blank(vectors):
    sure, doubtful = wt.fill(vectors, EXAMPLES, ["russia", "slowly"]).rows
    least = (sure["confidence"] + doubtful["confidence"]) / 2
    assert doubtful["confidence"] < 0.3 < sure["confidence"]
    result = wt.fill(vectors, EXAMPLES, ["russia", "slowly"], min_confidence=least)
    assert targets(result) == ["moscow", None]
    assert result.rows[1]["note"] == f"too doubtful: perhaps {doubtful['target']!r}"
    with pytest.raises(wt.ArgumentError, match="from 0 to 1"):
        wt.fill(vectors, EXAMPLES, ["russia"], min_confidence=80)


def test_a_words_case_variants_never_answer(vectors):
    near = vectors["cairo"] + 0.01 * vectors["egypt"]
    cased = wt.Vectors([*vectors.words, "EGYPT"], np.vstack([vectors.matrix, near]))
    for case in ("fold", "exact"):
        (row,) = wt.fill(cased, EXAMPLES, ["egypt"], case=case).rows
        assert "EGYPT" not in (row["target"], row["runner_up"])


def test_an_examples_target_may_answer(vectors):
    languages = [("brazil", "portuguese"), ("mexico", "spanish"), ("peru", "spanish")]
    languages += [("austria", "german"), ("cuba", "spanish")]
    assert targets(wt.fill(vectors, languages, ["chile", "colombia"])) == ["spanish"] * 2


def test_candidates_are_a_closed_set_in_the_users_spelling(vectors):
    listed = ["Cairo", "MOSCOW", "war"]
    result = wt.fill(vectors, EXAMPLES, [*CAPITALS, "france", "cairo"], candidates=listed)
    assert targets(result)[:2] == ["Cairo", "MOSCOW"]
    assert {*targets(result), *(row["runner_up"] for row in result.rows)} <= set(listed)
    assert result.signature != wt.fill(vectors, EXAMPLES, CAPITALS).signature


def test_answers_are_capitalised_as_the_examples_are(vectors):
    titled = [(a.title(), b.title()) for a, b in EXAMPLES]
    assert targets(wt.fill(vectors, titled, ["Egypt"])) == ["Cairo"]


def test_the_example_that_fits_least_is_named(vectors):
    result = wt.fill(vectors, [*EXAMPLES[:2], ("russia", "music"), *EXAMPLES[2:]], ["egypt"])
    least = json.loads(result.to_json())["least_fitting"]
    assert (least["source"], least["prediction"]) == ("russia", "moscow")
    assert "least is russia : music. They say 'moscow'" in " ".join(str(result).split())


def test_an_example_with_an_unknown_word_is_left_out_aloud(vectors):
    with pytest.warns(wt.WordturnWarning, match="leaves out 1 example. Did you mean 'moscow'"):
        result = wt.fill(vectors, [*EXAMPLES, ("russia", "moscwo")], ["egypt"])
    assert result.rows == wt.fill(vectors, EXAMPLES, ["egypt"]).rows
    with pytest.raises(wt.CoverageError, match="no example can be used"):
        wt.fill(vectors, [("russia", "moscwo")], ["egypt"])


def test_a_data_frame_gets_its_blanks_back_under_their_labels(vectors):
    rows = [("egypt", None), *EXAMPLES, ("russia", ""), ("greece", np.nan)]
    frame = pd.DataFrame(rows, index=list("abcdefg"), columns=["country", "capital"])
    answers = wt.fill(vectors, frame.assign(note=1)).to_pandas()["target"]
    assert answers.to_dict() == {"a": "cairo", "f": "moscow", "g": "athens"}
    column = wt.fill(vectors, dict(EXAMPLES), frame["country"][["a", "g"]]).to_pandas()["target"]
    assert column.to_dict() == {"a": "cairo", "g": "athens"}
    with pytest.raises(wt.ArgumentError, match="Give one or the other"):
        wt.fill(vectors, frame, ["peru"])


TABLES = {
    "plain.csv": "source,target\nfrance,paris\negypt,{}\njapan,tokyo\nxqz,\n",
    "excel.csv": '\ufeffid;target;source;note\r\n1;paris;france; a \r\n2;{};egypt;"x;""y"""\r\n'
    "3;tokyo;japan;\r\n;;;\r\n",
    "ragged.tsv": "# capitals\nfrance\tparis\n\negypt[\t]{}\njapan\ttokyo\n",
    "spaces.txt": "france paris\njapan tokyo\negypt[ ]{}\n",
    "r.csv": '"","source","target","note"\n"1","france","paris","a"\n"2","egypt",{},"a \\"b,\\""\n'
    '"3","japan","tokyo","c"\n',
    "table.md": "| source | target |\n|---|---|\n| france | paris |\n| egypt | {} |\n"
    "| japan | tokyo |\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_comes_back_with_only_its_blanks_changed(vectors, name, encoding, tmp_path):
    text = TABLES[name].lstrip("\ufeff" * (encoding == "utf-16"))
    blank = text.replace("[\t]", "").replace("[ ]", "").format("")
    (tmp_path / name).write_bytes(blank.encode(encoding))
    wt.fill(vectors, tmp_path / name).save_table(out := tmp_path / f"filled-{name}")
    assert out.read_bytes() == text.replace("[", "").replace("]", "").format("cairo").encode(
        encoding
    )


@settings(max_examples=25, phases=[Phase.generate])
@given(
    notes=st.lists(st.text("ab ,;\t\"'\n=é", max_size=8), min_size=7, max_size=7),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_other_columns_survive_whatever_they_hold(vectors, tmp_path, notes, delimiter, quoting):
    def table(pairs):
        rows = [[note, *pair, note] for note, pair in zip(notes, pairs, strict=True)]
        return [["note", "source", "target", "remark"], *rows]

    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        blank = [*EXAMPLES, *((word, "") for word in CAPITALS)]
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(table(blank))
    wt.fill(vectors, tmp_path / "in.csv").save_table(tmp_path / "out.csv")
    written = io.StringIO((tmp_path / "out.csv").read_bytes().decode(), newline="")
    assert list(csv.reader(written, delimiter=delimiter)) == table([*EXAMPLES, *CAPITALS.items()])


@pytest.mark.parametrize(("word", "cell"), [("=1+1", "'=1+1"), ('a,"b', '"a,""b"')])
def test_an_answer_stays_text(vectors, word, cell, tmp_path):
    renamed = wt.Vectors([word if x == "cairo" else x for x in vectors.words], vectors.matrix)
    (tmp_path / "t.csv").write_text(TABLES["plain.csv"].format(""))
    wt.fill(renamed, tmp_path / "t.csv").save_table(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == TABLES["plain.csv"].format(cell)


def test_the_command(cli, glove_file, tmp_path):
    (tmp_path / "t.csv").write_text(TABLES["plain.csv"].format(""))
    run = cli("fill", glove_file, "t.csv", "-o", "out.csv", "--save", "rows.csv", "--limit", 6000)
    assert (tmp_path / "out.csv").read_text() == TABLES["plain.csv"].format("cairo")
    assert pd.read_csv("rows.csv")["source"].tolist() == ["egypt", "xqz"]
    assert "1 of 2 words" in run.out
    cli("fill", glove_file, "t.csv", "-o", "out.csv", "--min-confidence", 1, "--limit", 6000)
    assert (tmp_path / "out.csv").read_text() == TABLES["plain.csv"].format("")


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        (TABLES["plain.csv"].format(""), "t.csv", "t.csv"),
        (TABLES["plain.csv"].format(""), "out.xlsx", "End its name in .csv"),
        ("source,target\negypt,\n", "out.csv", "has no example"),
        ("source,target\negypt,cairo\n", "out.csv", "nothing to fill in"),
        ("france paris\nsouth korea seoul\negypt\n", "out.csv", "line 2: spaces part 3 words"),
    ],
)
def test_what_cannot_be_filled_is_refused(cli, glove_file, text, output, message, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    run = cli("fill", glove_file, "t.csv", "-o", output, "--limit", 6000)
    assert (run.status, message in run.err) == (1, True), run.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", text)]
