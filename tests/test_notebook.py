"""What people type in a notebook works, or gets a message that shows the right call."""

import pickle

import numpy as np
import pandas as pd
import pytest

import wordturn as wt

PAIRS = [("man", "woman"), ("king", "queen"), ("boy", "girl")]
QUESTIONS = [(*one, *other) for one in PAIRS for other in PAIRS if one != other]


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file, limit=5000)


def asked(vectors, dataset):
    rows = wt.evaluate(vectors, dataset, "offset").questions.rows
    return sorted((row["a"], row["b"], row["c"], row["d"], row["rank"]) for row in rows)


@pytest.mark.parametrize(
    "dataset",
    [
        QUESTIONS,
        PAIRS,
        [list(pair) for pair in PAIRS],
        dict(PAIRS),
        {"family": PAIRS},
        np.array(QUESTIONS),
        pd.DataFrame(QUESTIONS),
        pd.DataFrame(PAIRS, columns=["male", "female"]).assign(category="family"),
        pd.DataFrame(PAIRS, columns=["source", "target"])[["target", "source"]],
    ],
    ids=type,
)
def test_a_dataset_in_any_shape(vectors, dataset):
    assert asked(vectors, dataset) == asked(vectors, wt.Dataset.from_questions({"q": QUESTIONS}))


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ([("man", "woman", "king")], "Expected four words, or a pair"),
        ([*PAIRS, QUESTIONS[0]], "mixes questions and pairs"),
        (pd.DataFrame([*PAIRS, ("uncle", None)]), "Row 3 of the data frame has a missing value"),
        (pd.DataFrame([("a", "b", "c")]), "two or four columns"),
    ],
)
def test_a_dataset_of_no_known_shape(vectors, dataset, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.evaluate(vectors, dataset)


def test_vectors_as_a_frame_or_an_archive(vectors, tmp_path):
    np.savez(tmp_path / "v.npz", vocabulary=vectors.words, table=vectors.matrix)
    with np.load(tmp_path / "v.npz") as archive:
        for source in (pd.DataFrame(vectors.matrix, vectors.words), tmp_path / "v.npz", archive):
            loaded = wt.load(source)
            assert loaded.words == vectors.words
            np.testing.assert_array_equal(loaded.matrix, vectors.matrix)


def test_rows_and_cosines_as_in_gensim(vectors):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(vectors.words, vectors.matrix)
    np.testing.assert_array_equal(vectors[["king", "queen"]], keyed[["king", "queen"]])
    assert vectors.similarity("war", "dog") == pytest.approx(keyed.similarity("war", "dog"))


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (lambda v: wt.solve("man", "woman", "king"), "wt.solve(vectors, 'man', 'woman', 'king')"),
        (lambda v: wt.nearest("king - man + woman"), "wt.nearest(vectors, 'king - man + woman')"),
        (lambda v: wt.similarity(v, "cat", "dog"), "vectors.similarity('cat', 'dog')"),
    ],
)
def test_a_slip_is_shown_the_right_call(vectors, call, shown):
    with pytest.raises(wt.ArgumentError) as refusal:
        call(vectors)
    assert shown in str(refusal.value)


@pytest.mark.parametrize(
    "ask",
    [lambda v: wt.solve(v, "man", "woman", "king"), lambda v: wt.nearest(v, "king-man+woman")],
)
def test_answers_are_a_list_and_a_report(vectors, ask, tmp_path):
    found = ask(vectors)
    assert isinstance(found, list)
    assert str(found) == repr(found) == repr(list(found))
    assert found.to_pandas()["word"].tolist() == [word for word, _ in found]
    found.save(tmp_path / "found.csv")
    assert set(pd.read_csv(tmp_path / "found.csv")["signature"]) == {found.signature}
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.signature) == (found, found.signature)


@pytest.mark.parametrize("method", ["3cosmul", "damped:0.8", "Rotation"])
def test_a_result_knows_a_method_by_the_name_it_was_given(vectors, method):
    alone = wt.evaluate(vectors, PAIRS, method).accuracy()
    assert wt.evaluate(vectors, PAIRS, ["only-c", method]).accuracy(method=method) == alone


def test_compare_takes_rated_pairs(vectors):
    rated = [("war", "army", 8), ("war", "dog", 1), ("king", "queen", 9), ("boy", "car", 2)]
    rows = wt.compare([vectors, vectors], rated).rows
    assert [row["spearman"] for row in rows] == [
        wt.similarity(vectors, rated).rows[0]["spearman"]
    ] * 2


def test_an_empty_result_keeps_its_columns(vectors, tmp_path):
    results = wt.evaluate(vectors, [("man", "woman", "king", "queen")], "offset")
    results.errors.save(tmp_path / "none.csv")
    results.questions.save(tmp_path / "one.csv")
    empty, full = (pd.read_csv(tmp_path / name) for name in ("none.csv", "one.csv"))
    assert (len(empty), list(empty.columns)) == (0, list(full.columns))
    assert list(results.errors.to_pandas().columns) == list(results.questions.to_pandas().columns)


def test_an_alignment_of_encoded_words_pickles(vectors):
    words = vectors.words[:200]
    encoded = wt.embed(lambda texts: vectors[list(texts)], words)
    result = wt.align(encoded, encoded, zip(words, words, strict=True), csls=False)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.rows, copy.vectors.words) == (result.rows, result.vectors.words)


def test_results_draw_their_main_chart(vectors, tmp_path):
    results = wt.evaluate(vectors, PAIRS, ["offset", "only-c"])
    (axes,) = results.plot(tmp_path / "chart.svg").axes
    right = [bar.get_width() / 100 for bar in axes.containers[0]]
    assert right == pytest.approx([results.accuracy(method=m) for m in ("offset", "only-c")])
    assert (tmp_path / "chart.svg").read_text().count("<svg") == 1


def test_a_page_can_go_to_a_pipe_or_to_save(cli, glove_file, tmp_path):
    arguments = ["evaluate", glove_file, "--limit", 5000, "--sample", 3]
    piped = cli(*arguments, "--html", "-", "--save", "page.html")
    assert piped.out == (tmp_path / "page.html").read_text("utf-8")
    assert not (tmp_path / "-").exists()


def test_a_datasets_name_is_no_formula_in_a_header(vectors, tmp_path):
    data = wt.Dataset.from_questions({"family": QUESTIONS}, name="=SUM(A1)")
    wt.compare([vectors, vectors], data).summary.save(tmp_path / "summary.csv")
    header = pd.read_csv(tmp_path / "summary.csv").columns
    assert {name[:2] for name in header if "SUM" in name} == {"'="}
