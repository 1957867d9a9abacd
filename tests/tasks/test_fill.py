import csv
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import wordturn as wt
from wordturn.methods.consensus import survey
from wordturn.tasks.fill import guessing

EXAMPLES = [("france", "paris"), ("japan", "tokyo"), ("spain", "madrid"), ("china", "beijing")]
CAPITALS = {"egypt": "cairo", "russia": "moscow", "greece": "athens"}
SHEET = "Country,Capital\nfrance,paris\negypt,\njapan,tokyo\nspain,madrid\nslowly,\nxqz,\n"


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file, limit=6000)


def targets(result):
    return [row["target"] for row in result.rows]


def printed(result):
    return " ".join(str(result).split())


def test_each_word_gets_a_row_and_an_unknown_one_a_note(vectors):
    result = wt.fill(vectors, EXAMPLES, ["egypt", "xqz", "russia", "egypt", "japan", None])
    assert targets(result) == ["cairo", None, "moscow", "cairo", "tokyo", None]
    assert list(result.rows[0]) == ["source", "target", "confidence", "runner_up", "note"]
    notes = [row["note"] for row in result.rows]
    assert notes == ["", "not in the vectors", "", "", "given as an example", "no word"]
    summary = json.loads(result.to_json())
    chances = [row["confidence"] for row in result.rows if row["target"]]
    assert (summary["filled"], summary["expected_right"]) == (4, pytest.approx(sum(chances)))
    assert f"Filled 4 of 6 words; about {round(sum(chances))} should be right" in printed(result)
    assert pickle.loads(pickle.dumps(result)).rows == result.rows


def test_an_answer_depends_neither_on_the_other_words_nor_on_the_examples_order(vectors):
    words = vectors.words[500:530]
    together = wt.fill(vectors, EXAMPLES, words).rows
    for place in (0, 13, 29):
        assert wt.fill(vectors, EXAMPLES[::-1], [words[place]]).rows == [together[place]]


def test_a_doubtful_answer_is_kept_in_the_rows_but_not_counted_as_filled(vectors):
    result = wt.fill(vectors, EXAMPLES, ["russia", "slowly"])
    sure, doubtful = result.rows
    assert doubtful["confidence"] < 0.3 < 0.5 < sure["confidence"]
    assert doubtful["target"]
    assert "Filled 1 of 2 words" in printed(result)
    assert "Filled 2 of 2" in printed(
        wt.fill(vectors, EXAMPLES, ["russia", "slowly"], min_confidence=0)
    )
    with pytest.raises(wt.ArgumentError, match="from 0 to 1"):
        wt.fill(vectors, EXAMPLES, ["russia"], min_confidence=80)


def test_is_seldom_sure_about_words_that_the_relation_does_not_hold_for(vectors):
    words = sorted({pair.source for pair in wt.load_dataset("google").pairs})
    rows = wt.fill(vectors, EXAMPLES, list(filter(str.islower, words))).rows
    chances = np.array([row["confidence"] for row in rows if row["target"]])
    assert len(chances) > 150
    assert (chances > 0.5).mean() < 0.05


def test_a_words_case_variants_never_answer(vectors):
    near = vectors["cairo"] + 0.01 * vectors["egypt"]
    cased = wt.Vectors([*vectors.words, "EGYPT"], np.vstack([vectors.matrix, near]))
    for case in ("fold", "exact"):
        (row,) = wt.fill(cased, EXAMPLES, ["egypt"], case=case).rows
        assert "egypt" not in (row["target"].lower(), row["runner_up"].lower())


def test_the_cases_of_an_answer_count_as_one(vectors):
    cased = wt.Vectors([*vectors.words, "Cairo"], np.vstack([vectors.matrix, vectors["cairo"]]))
    (row,) = wt.fill(cased, EXAMPLES, ["egypt"]).rows
    assert row["target"] == "cairo" != row["runner_up"].lower()
    assert row["confidence"] > 0.6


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


@pytest.mark.parametrize("case", [str.title, str.upper])
def test_answers_are_capitalised_as_the_examples_are(vectors, case):
    cased = [(case(source), case(target)) for source, target in EXAMPLES]
    assert targets(wt.fill(vectors, cased, [case("egypt")])) == [case("cairo")]


@pytest.mark.parametrize("slip", [("russia", "music"), ("russia", "moscwo")])
@pytest.mark.filterwarnings("ignore:.*no vector for 'moscwo'")
def test_an_example_is_named_only_if_it_is_doubtful(vectors, slip):
    right = [*EXAMPLES, ("italy", "rome")]
    assert "Check" not in printed(wt.fill(vectors, right, ["egypt"]))
    result = wt.fill(vectors, [*right[:2], slip, *right[2:]], ["egypt"])
    summary = json.loads(result.to_json())
    assert [row["doubtful"] for row in summary["examples"]] == [False, False, True] + [False] * 3
    assert summary["least_fitting"] == summary["examples"][2]
    assert f"Check the example russia : {slip[1]}. The others say 'moscow'" in printed(result)
    assert targets(result) == ["cairo"]


def test_an_example_that_neither_vectors_nor_spelling_can_use_is_left_out_aloud(vectors):
    with pytest.warns(wt.WordturnWarning, match="leaves out 1 example. Did you mean 'moscow'"):
        wt.fill(vectors, [*EXAMPLES, ("russia", "moscwo")], ["egypt"])
    with pytest.raises(wt.CoverageError, match="no example can be used"):
        wt.fill(vectors, [("russia", "moscwo")], ["egypt"])


def test_the_work_for_each_example_does_not_grow_with_their_number(vectors, monkeypatch):
    monkeypatch.setattr(survey, "MAX_EXAMPLES", 20)
    consulted, describe = [], guessing.describe

    def counting(surveyed, batch):
        consulted.extend([batch.summaries.pairs.shape[1]] * len(batch.rows))
        return describe(surveyed, batch)

    monkeypatch.setattr(guessing, "describe", counting)
    pairs = list(zip(vectors.words[1000:1200], vectors.words[2000:2200], strict=True))
    wt.fill(vectors, pairs, ["egypt"])
    assert consulted == [20] * 201


def test_a_data_frame_gets_its_blanks_back_under_their_labels(vectors):
    rows = [("egypt", None), *EXAMPLES, ("russia", ""), ("greece", np.nan)]
    frame = pd.DataFrame(rows, index=list("abcdefg"), columns=["country", "capital"])
    result = wt.fill(vectors, frame.assign(note=1))
    assert result.to_pandas()["target"].to_dict() == {"a": "cairo", "f": "moscow", "g": "athens"}
    assert result.to_sheet()["capital"].to_list() == [
        (dict(EXAMPLES) | CAPITALS)[x] for x, _ in rows
    ]
    assert wt.fill(vectors, result.to_sheet()).rows == result.rows
    column = wt.fill(vectors, dict(EXAMPLES), frame["country"][["a", "g"]]).to_pandas()["target"]
    assert column.to_dict() == {"a": "cairo", "g": "athens"}
    with pytest.raises(wt.ArgumentError, match="Give one or the other"):
        wt.fill(vectors, frame, ["peru"])


@pytest.mark.parametrize(
    ("first", "rest", "is_header"),
    [
        ("Country,Capital", "france,paris\njapan,tokyo\negypt,", True),
        ("Country,Capital", "France,Paris\nJapan,Tokyo\nSpain,Madrid\nEgypt,", True),
        ("verb,past", "walk,walked\nplay,played\ncall,", True),
        ("singular,plural", "car,cars\ncity,cities\nbook,", True),
        ("spain,madrid", "france,paris\njapan,tokyo\negypt,", False),
        ("zorb,zorbed", "walk,walked\ncall,", False),
    ],
)
def test_a_first_row_is_a_header_unless_the_others_bear_it_out(
    vectors, tmp_path, first, rest, is_header
):
    (tmp_path / "t.csv").write_text(f"{first}\n{rest}\n")
    wt.fill(vectors, tmp_path / "t.csv").save_table(tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_text()
    assert written.startswith(f"{first},suggestion,confidence") == is_header


def test_the_command_writes_only_sure_answers_and_learns_only_from_the_person(
    cli, glove_file, tmp_path
):
    def fill(table, output, *options):
        run = cli("fill", glove_file, table, "-o", output, "--limit", 6000, *options)
        with (tmp_path / output).open(newline="") as file:
            return run, {row["Country"]: row for row in csv.DictReader(file)}

    (tmp_path / "t.csv").write_text(SHEET)
    run, rows = fill("t.csv", "out.csv", "--save", "rows.csv")
    assert "Filled 1 of 3 words" in run.out
    assert (rows["egypt"]["Capital"], rows["egypt"]["suggestion"]) == ("cairo", "cairo")
    assert (rows["slowly"]["Capital"], float(rows["slowly"]["confidence"]) < 0.5) == ("", True)
    assert rows["slowly"]["suggestion"]
    assert pd.read_csv("rows.csv")["source"].tolist() == ["egypt", "slowly", "xqz"]

    assert fill("out.csv", "again.csv")[1] == rows
    assert fill("t.csv", "all.csv", "--min-confidence", 0)[1]["slowly"]["Capital"]
    corrected = (tmp_path / "out.csv").read_text().replace("egypt,cairo", "egypt,alexandria")
    (tmp_path / "corrected.csv").write_text(corrected)
    run, rows = fill("corrected.csv", "again.csv")
    assert list(rows["egypt"].values()) == ["egypt", "alexandria", "", ""]
    assert "4 pairs" in run.out


def test_the_command_never_writes_over_its_inputs(cli, glove_file, tmp_path):
    (tmp_path / "t.csv").write_text(SHEET)
    assert cli("fill", glove_file, "t.csv", "-o", "t.csv", "--limit", 6000).status == 1
    assert (tmp_path / "t.csv").read_text() == SHEET
