import json

import numpy as np
import oracle
import pandas as pd
import pytest

import wordturn as wt
from wordturn.datasets.choices import is_choices, load_choices

QUESTIONS = [
    {"stem": ["man", "woman"], "choice": [["war", "peace"], ["king", "queen"]], "answer": 1},
    {
        "stem": ["france", "paris"],
        "choice": [["japan", "tokyo"], ["rome", "italy"], ["question", "answer"]],
        "answer": 0,
    },
    {
        "stem": ["big", "small"],
        "choice": [["a", "b"], ["go", "went"], ["hot", "cold"]],
        "answer": 2,
    },
]
WORDS = """man,woman,war,peace,king,queen,,,{}
france,paris,japan,tokyo,rome,italy,question,answer,{}
big,small,a,b,go,went,hot,cold,{}
"""
PAIRS = """man:woman\twar:peace\tking:queen\tB
france:paris\tjapan:tokyo\trome:italy\tquestion:answer\tA
big : small\ta:b\tgo:went\thot:cold\t(c)
"""
FILES = {
    "lines.jsonl": "".join(json.dumps(one) + "\n" for one in QUESTIONS),
    "list.json": json.dumps(QUESTIONS, indent=2),
    "floats.json": json.dumps([one | {"answer": float(one["answer"])} for one in QUESTIONS]),
    "backwards.csv": "answer,choice6,choice5,choice4,choice3,choice2,choice1,stem2,stem1\n"
    + "".join(",".join(line.split(",")[::-1]) + "\n" for line in WORDS.format(*"BAC").split()),
    "from-0.csv": WORDS.format(1, 0, 2),
    "from-1.csv": WORDS.format(2, 1, 3),
    "letters.csv": "s1,s2,a1,a2,b1,b2,c1,c2,Answer\n" + WORDS.format(*"BAC"),
    "excel.csv": "\ufeff" + WORDS.format(*"bac").replace(",", ";").replace("\n", "\r\n"),
    "pairs.tsv": PAIRS,
    "pairs.txt": PAIRS.replace(" : ", ":").replace("\t", " "),
    "named.csv": "id,answer,stem,A,B,C\n1,1,man woman,war peace,king queen,\n"
    "2,0,france paris,japan tokyo,rome italy,question answer\n3,2,big small,a b,go went,hot cold\n",
    "pandas.csv": pd.DataFrame(QUESTIONS).sort_index(axis=1).assign(level="easy").to_csv(),
}


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file)


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_questions(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert load_choices(tmp_path / name).questions == load_choices(QUESTIONS).questions
    assert is_choices(tmp_path / name)


@pytest.mark.parametrize(
    "text", ["man woman king queen\n", "cat,dog,7\ncup,mug,9\n", "a,b,c,d,e\n"]
)
def test_other_kinds_of_data_are_not_taken_for_it(text, tmp_path):
    (tmp_path / "other.csv").write_text(text)
    assert not is_choices(tmp_path / "other.csv")


def test_a_title_above_the_header_is_passed_over(tmp_path):
    (tmp_path / "q.csv").write_text("My questions,,\n\n" + FILES["letters.csv"])
    assert load_choices(tmp_path / "q.csv").questions == load_choices(QUESTIONS).questions


def test_numbers_that_could_count_from_either_end_need_a_choice(tmp_path):
    (path := tmp_path / "q.csv").write_text(WORDS.format(1, 1, 2))
    assert is_choices(path)
    with pytest.raises(wt.FileError, match=r"from 0 or from 1.*::answers-from=0.*answers-from=1"):
        load_choices(path)
    for first, answers in enumerate([[1, 1, 2], [0, 0, 1]]):
        questions = load_choices(f"{path}::answers-from={first}").questions
        assert [one.answer for one in questions] == answers
    with pytest.raises(wt.ArgumentError, match="only for multiple-choice"):
        wt.load_dataset(f"{path}::answers-from=1")


def test_json_counts_from_0_unless_many_questions_lack_that_answer(tmp_path):
    path, line = tmp_path / "q.jsonl", json.dumps(QUESTIONS[2] | {"answer": 1}) + "\n"
    path.write_text(line * 2)
    assert load_choices(path).questions[0].answer == 1
    path.write_text(line * 20)
    with pytest.raises(wt.FileError, match="from 0 or from 1"):
        load_choices(path)
    path.write_text(line + json.dumps(QUESTIONS[2] | {"answer": 3}))
    assert [one.answer for one in load_choices(path).questions] == [0, 2]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.csv", WORDS.format(*"BAD"), "line 3: the answer 'D' is none of the 3 choices"),
        ("q.csv", WORDS.format(*"BAC").replace("tokyo", ""), "line 2: expected a pair"),
        ("q.jsonl", FILES["lines.jsonl"].replace(": 2}", ": true}"), "question 3: the answer True"),
        (
            "q.jsonl",
            FILES["lines.jsonl"].replace('"answer": 0', '"x": 0'),
            "question 2: expected the",
        ),
    ],
)
def test_a_bad_question_is_named_or_skipped(vectors, name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(wt.FileError, match=message):
        wt.choose(vectors, tmp_path / name)
    with pytest.warns(wt.WordturnWarning, match=message):
        assert wt.choose(vectors, tmp_path / name, skip_bad_lines=True).rows[0]["questions"] == 2


@pytest.mark.parametrize("method", ["direction", "offset", "rotation", "three-point"])
def test_picks_and_scores_are_the_oracles(method):
    vectors, rng = oracle.random_vectors(0), np.random.default_rng(1)
    units, questions, right = oracle.unit(vectors.matrix), [], 0
    for size in rng.integers(2, 6, 40):
        (a, b), *options = rows = rng.choice(20, (size + 1, 2), replace=False)
        ratings = [oracle.scores(method, units, *units[[a, b, c]])[d] for c, d in options]
        stem, *choice = [[f"w{row}" for row in pair] for pair in rows]
        questions.append({"stem": stem, "choice": choice, "answer": int(rng.integers(size))})
        right += np.argmax(ratings) == questions[-1]["answer"]
        assert wt.score(vectors, *stem, *choice[0], method) == pytest.approx(ratings[0], abs=1e-9)
    (row,) = wt.choose(vectors, pd.DataFrame(questions), method).rows
    assert (row["correct"], row["accuracy"]) == (right, right / 40)
    assert row["chance"] == pytest.approx(np.mean([1 / len(one["choice"]) for one in questions]))
    assert row["accuracy_low"] < row["accuracy"] < row["accuracy_high"]


def test_a_tie_is_wrong_wherever_the_answer_stands(vectors):
    twice = [
        {"stem": ["man", "woman"], "choice": [["king", "queen"]] * 2, "answer": n} for n in (0, 1)
    ]
    (row,) = wt.choose(vectors, twice).rows
    assert (row["correct"], row["undecided"]) == (0, 2)
    with pytest.raises(wt.UndefinedError, match="cannot rate"):
        wt.score(vectors, "man", "man", "king", "queen")


def test_a_question_with_an_unknown_word_is_skipped_or_wrong(vectors):
    unknown = {"stem": ["man", "woman"], "choice": [["king", "queen"], ["xq", "war"]], "answer": 0}
    skipped, wrong = (
        wt.choose(vectors, [*QUESTIONS[:2], unknown], unknown_wrong=rule) for rule in (False, True)
    )
    assert [one.rows[0]["accuracy"] for one in (skipped, wrong)] == [1, 2 / 3]
    assert json.loads(skipped.to_json())["missing_words"][0]["word"] == "xq"


def test_counts_on_glove_from_an_independent_computation(glove, data):
    files = [data / "multiple-choice" / name for name in ("u2.jsonl", "bats.jsonl")]
    counts = [(row["correct"], row["covered"]) for row in wt.choose(glove, files).rows]
    assert counts == [(89, 245), (1208, 1940)]


def test_the_command(cli, glove_file, tmp_path):
    (tmp_path / "q.jsonl").write_text(FILES["lines.jsonl"])
    run = cli("choose", glove_file, "-d", "q.jsonl", "-m", "offset", "--json", "-")
    assert json.loads(run.out)["rows"] == wt.choose(glove_file, "q.jsonl", "offset").rows
    assert "38.9%" in cli("choose", glove_file, "-d", "q.jsonl").out
