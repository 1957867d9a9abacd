import csv
import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

import wordturn as wt
from wordturn.tasks.compare.chart import as_checkpoints
from wordturn.vectors import amended

FILES = Path(__file__).parents[2] / "release" / "files"
TWO = ["compare", FILES / "first.vec", FILES / "second.vec", "-d", FILES / "questions.txt"]
FAMILY = {"family": [("man", "woman", "king", "queen")]}
TOY = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1.2]}


def part(glove, rows, columns):
    return wt.Vectors([glove.words[row] for row in rows], glove.matrix[rows, :columns])


@pytest.fixture(scope="module")
def systems(glove):
    rows = range(12_000)
    return {
        "d10": part(glove, rows, 10),
        "d50": part(glove, rows[:11_000], 50),
        "d48": part(glove, rows, 48),
    }


@pytest.fixture(scope="module")
def results(systems, gensim_data):
    datasets = ["google", gensim_data / "wordsim353.tsv"]
    with pytest.warns(wt.WordturnWarning, match="says little"):
        return wt.compare(systems, datasets, sample=150)


def test_the_table_has_a_line_for_each_and_a_column_for_each_dataset_and_group(results):
    lines = results.summary.rows
    assert [line["vectors"] for line in lines] == ["d10", "d50", "d48"]
    scores = [row for row in [*results.rows, *results.groups] if row["category"] is None]
    assert len(scores) == 3 * 4
    for row in scores:
        line = next(line for line in lines if line["vectors"] == row["vectors"])
        column = f"{row['dataset']} {row.get('group', '')}".strip()
        assert line[column] == row["accuracy_at_1" if row["method"] else "spearman"]
        best = line[column] == max(other[column] for other in lines)
        assert (line[f"{column} mark"] == "best") == best
    assert [line["google mark"] for line in lines].count(None) == 1
    assert lines[0]["google mark"] == "worse"
    assert lines[1]["google coverage"] < lines[2]["google coverage"]
    best = max(line["google"] for line in lines)
    assert f"| **{100 * best:.1f}** |" in results.summary.to_markdown()
    assert f" {100 * best:.1f}* " in str(results)
    assert f" {100 * lines[0]['google']:.1f}† " in str(results)


def test_all_pairs_are_one_family(results):
    pairs = results.pairwise
    assert [(row["against"], row["vectors"]) for row in pairs] == 4 * list(
        combinations(["d10", "d50", "d48"], 2)
    )
    ordered = sorted(pairs, key=lambda row: row["p"])
    scaled = np.array([row["p"] for row in ordered]) * np.arange(12, 0, -1)
    assert [row["p_holm"] for row in ordered] == pytest.approx(
        np.minimum(np.maximum.accumulate(scaled), 1)
    )
    row = next(row for row in results.rows if row["vectors"] == "d50")
    assert pairs[0]["difference"] == row["accuracy_at_1_difference"]


def test_similarity_is_scored_on_the_pairs_that_all_cover(results, systems, gensim_data):
    lines = (gensim_data / "wordsim353.tsv").read_text().lower().splitlines()
    rated = [line.split("\t") for line in lines if line[0] != "#"]
    shared = [(a, b, float(r)) for a, b, r in rated if a in systems["d50"] and b in systems["d50"]]
    for row in results.rows[-3:]:
        own = systems[row["vectors"]]
        unit = {word: own[word] / np.linalg.norm(own[word].astype(float)) for word in own}
        cosines = [round(float(unit[a] @ unit[b]), 9) for a, b, _ in shared]
        assert row["covered"] == len(shared)
        assert row["own_covered"] == sum(a in own and b in own for a, b, _ in rated)
        assert row["spearman"] == pytest.approx(spearmanr(cosines, [r for *_, r in shared])[0])


def test_both_kinds_of_row_make_one_csv(results, tmp_path):
    results.save(tmp_path / "all.csv")
    first, *_, last = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    assert (first["spearman"], last["accuracy_at_1"]) == ("", "")
    assert float(first["accuracy_at_1"]) == results.rows[0]["accuracy_at_1"]
    assert float(last["spearman"]) == results.rows[-1]["spearman"]


def test_the_first_screen_is_one_table_and_a_conclusion(results):
    text = " ".join(str(results).split())
    assert str(results).count("\nvectors ") == 1 < results.to_text().count("\nvectors ")
    lines = results.summary.rows
    best, level = ([r["vectors"] for r in lines if r["google mark"] == m] for m in ("best", None))
    assert f"{best[0]} scores best, but its lead over {level[0]} could be chance." in text
    assert "sampled questions of google" in text


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (TOY, "a and b tie for the best score."),
        (TOY | {"queen": [-1, 0, 0]}, "a scores best, but on too few words"),
    ],
)
def test_the_conclusion_claims_no_more_than_is_shown(other, said):
    systems = {"a": TOY | {"rock": [0, 0, 1]}, "b": other | {"rock": [0, 0, 1]}}
    assert said in " ".join(str(wt.compare(systems, FAMILY)).split())


def test_checkpoints_are_lines_in_the_order_of_their_numbers(results):
    google, ratings = results.plot().axes
    assert [label.get_text() for label in google.get_xticklabels()] == ["10", "48", "50"]
    assert [(axes.get_xlabel(), axes.get_ylabel()) for axes in (google, ratings)] == [
        ("dimensions", "top-1 accuracy (%)"),
        ("dimensions", "Spearman ρ × 100"),
    ]
    lines = [results.summary.rows[place] for place in (0, 2, 1)]
    semantic = [line for line in google.lines if line.get_linestyle() != "None"][1]
    for drawn, column in ((semantic, "google semantic"), (ratings.lines[0], "wordsim353")):
        assert drawn.get_ydata() == pytest.approx([100 * line[column] for line in lines])


@pytest.mark.parametrize(
    "names", [["a1", "a2"], ["a1", "b2", "a3"], ["1-1", "2-2", "3-3"], ["a1", "b1", "c1"]]
)
def test_other_names_are_no_series(names):
    assert as_checkpoints(names) is None


@pytest.mark.parametrize(
    ("pattern", "axis", "tick"),
    [
        ("w2v-epoch{}.bin", "epoch", "2"),
        ("checkpoint-{}::sentence", "checkpoint", "2"),
        ("news_{}epochs.bin", "epochs", "2"),
        ("gpt2::layer={}", "layer", "2"),
        ("Épocas {}", "Épocas", "2"),
        ("w2v{}.bin", "model", "w2v2.bin"),
        ("word2vec{}.bin", "model", "word2vec2.bin"),
        ("{}", "model", "2"),
    ],
)
def test_the_word_beside_the_number_names_the_axis(pattern, axis, tick):
    series = as_checkpoints([pattern.format(number) for number in (10, 2, 3)], [50] * 3)
    assert (series.axis, next(iter(series.ticks.items()))) == (axis, (pattern.format(2), tick))


def test_other_vectors_are_points_with_intervals():
    results = wt.compare(TWO[1:3], TWO[4])
    (axes,) = results.plot().axes
    whole = [row for row in results.rows if row["category"] is None]
    for row, point, bar in zip(whole, axes.lines, axes.collections, strict=True):
        drawn = [*point.get_xdata(), *bar.get_segments()[0][:, 0]]
        ends = [100 * row[f"accuracy_at_1{end}"] for end in ("", "_low", "_high")]
        assert drawn == pytest.approx(ends)


def test_an_alias_is_a_word_in_common():
    rows = {word.title() if word == "queen" else word: row for word, row in TOY.items()}
    aliased = amended(wt.load(rows | {"rex": [0, 1, 1]}), aliases={"queen": "Queen", "roi": "rex"})
    results = wt.compare({"a": aliased, "b": TOY | {"roi": [0, 1, 1]}}, FAMILY, case="exact")
    assert [row["top"] for row in results.questions.rows] == [["Queen", "rex"], ["queen", "roi"]]


def test_composing_puts_all_on_the_same_questions_and_candidates():
    parts = {"ice": [0, 1, 1], "rock": [0, 0, 1], "dust": [0, 1, 0]}
    systems = {"whole": TOY | parts | {"ice_queen": [1, 2, 2]}, "parts": TOY | parts}
    questions = {"all": [*FAMILY["family"], ("man", "woman", "king", "ice queen")]}
    assert "would add 1 question of questions" in " ".join(
        str(wt.compare(systems, questions)).split()
    )
    results = wt.compare(systems, questions, compose=True, candidates=["rock"])
    whole = [row for row in results.rows if row["category"] is None]
    assert [(row["covered"], row["composed"]) for row in whole] == [(2, 0), (2, 1)]
    for row in results.questions.rows:
        assert {word.replace("_", " ") for word in row["top"]} == {"queen", "ice queen", "rock"}


def test_similarity_sets_alone(cli):
    Path("r.txt").write_text("man woman 8\nking queen 9\nman queen 2\nboy king 1\n")
    run = cli(*TWO[:3], "-d", "r.txt", "--html", "r.html", "--plot", "r.svg", "--json", "-")
    assert [row["covered"] for row in json.loads(run.out)["rows"]] == [4, 4]
    assert "Spearman" in Path("r.html").read_text()
    assert "for analogies" in cli(*TWO[:3], "-d", "r.txt", "--sample", 3).err


def test_summary_saves_the_table_alone(cli):
    names = ["--name", "old", "--name", "new"]
    run = cli(*TWO, *names, "--summary", "--save", "t.tex", "--save", "t.csv", "--plot", "t.pdf")
    assert (run.status, run.err) == (0, "Wrote t.tex, t.csv, t.pdf\n")
    tex = Path("t.tex").read_text()
    assert tex.count(r"\begin{table}") == tex.count(r"\caption{") == 1
    assert r"\label{tab:compare-questions}" in tex
    assert r"old & \textbf{81.8} & 92 \\" in tex
    assert [line[:3] for line in Path("t.csv").read_text().splitlines()] == ["vec", "old", "new"]


def test_a_datasets_name_is_no_formula_in_the_summary(cli):
    Path("=1+1.txt").write_text(Path(TWO[-1]).read_text())
    cli(*TWO[:-1], "=1+1.txt", "--summary", "--save", "t.csv")
    assert Path("t.csv").read_text().startswith("vectors,'=1+1,'=1+1 ")


@pytest.mark.parametrize("names", [["a"], ["a", "a"], ["a", " "], ["a", "b", "c"]])
def test_each_set_of_vectors_needs_a_name_of_its_own(cli, names):
    run = cli(*TWO, *(part for name in names for part in ("--name", name)))
    assert run.status == 2
    assert "2 different names" in run.err


def test_asking_for_a_page_changes_nothing_else(cli):
    plain = cli(*TWO, "--details", "--json", "plain.json")
    assert cli(*TWO, "--details", "--json", "with.json", "--html", "r.html").out == plain.out
    assert Path("with.json").read_text() == Path("plain.json").read_text()
    assert "accuracy of offset (%)" in Path("r.html").read_text()


def test_identical_vectors_are_said_to_be():
    moved = TOY | {"queen": [1, 1, 1.3]}
    results = wt.compare({"a": TOY, "b": moved, "c": dict(TOY)}, FAMILY)
    assert json.loads(results.to_json())["identical"] == [["a", "c"]]
    for text in (str(results), results.summary.to_markdown(), results.to_html()):
        assert "a and c have identical vectors." in text
    assert "identical" not in str(wt.compare({"a": TOY, "b": moved}, FAMILY))
    longer = wt.compare({"a": TOY, "b": TOY | {"rock": [0, 0, 1]}}, FAMILY)
    assert "identical vectors for the words that were scored." in str(longer)
    rated = [("man", "woman", 2), ("king", "queen", 3), ("man", "queen", 1)]
    assert "a and b have identical vectors." in str(wt.similarity({"a": TOY, "b": TOY}, rated))


@pytest.mark.filterwarnings("ignore:.* says little:wordturn.WordturnWarning")
@pytest.mark.parametrize("method", ["offset", "average"])
def test_with_unknown_words_wrong_each_scores_as_it_does_alone(systems, gensim_data, method):
    rated = gensim_data / "wordsim353.tsv"
    unequal = {"large": systems["d48"], "small": part(systems["d50"], range(1500), 50)}
    options = {"sample": 100, "unknown_wrong": True}
    results = wt.compare(unequal, ["google", rated], method, **options)
    for line in results.summary.rows:
        vectors = unequal[line["vectors"]]
        alone = wt.evaluate(vectors, "google", method, **options).accuracy()
        assert line["google"] == alone == results.accuracy(vectors=line["vectors"])
        correlations = wt.similarity(vectors, rated, unknown_wrong=True)
        assert line["wordsim353"] == correlations.rows[0]["spearman"]
    large, small = results.summary.rows
    row = next(row for row in results.rows if row["vectors"] == "small")
    assert row["accuracy_at_1_difference"] == pytest.approx(small["google"] - large["google"])


def test_bad_lines_are_skipped_only_on_request_and_counted(cli):
    Path("q.txt").write_text((FILES / "questions.txt").read_text() + "man woman king\n")
    assert cli(*TWO[:3], "-d", "q.txt").status == 1
    assert "q: 1 bad line skipped." in cli(*TWO[:3], "-d", "q.txt", "--skip-bad-lines").out


def test_a_cluster_gives_the_same_rows(cli):
    from distributed import LocalCluster

    loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, processes=False, **loopback) as cluster:
        there = cli(*TWO, "--json", "-", "--scheduler", cluster.scheduler_address)
    assert there.status == 0, there.err
    assert json.loads(there.out) == json.loads(cli(*TWO, "--json", "-").out)
