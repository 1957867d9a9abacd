"""Methods that learn from pairs: the built-in ones, a user's own, and their baseline."""

import pickle
import warnings

import numpy as np
import oracle
import pytest
import scipy.linalg
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wordturn as wt
from wordturn.scoring import fitting
from wordturn.scoring.analogy import batches

PAIRS = [(row, row + 10) for row in range(7)]
DATA = {"all": [(f"w{source}", f"w{target}") for source, target in PAIRS]}
BASELINE = "average:fraction=fit"


def related(dimensions=12, seed=5, step=1.0):
    """Random words, of which each of PAIRS differs by one offset, a linear term and some noise."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(300, dimensions))
    matrix[10:17] = 0.6 * matrix[:7] + step * rng.normal(size=dimensions) + 0.3 * matrix[10:17]
    return wt.Vectors([f"w{row}" for row in range(300)], matrix)


def answers(vectors, method, data=DATA, **options):
    return wt.evaluate(vectors, data, method, baseline=method, **options).questions.rows


class MeanOffset:
    def fit(self, sources, targets):
        self.step = (targets - sources).mean(axis=0)

    def predict(self, sources):
        return sources + self.step


def expected_scores(method, units, examples, c):
    sources, targets = units[np.transpose(examples)]
    if method == "average":
        return units @ oracle.unit(c + targets.mean(axis=0) - sources.mean(axis=0))
    if method.startswith("linear"):
        penalties = sources.var(axis=0).sum() * 2.0 ** np.arange(10, -6, -1)
        step = RidgeCV(penalties).fit(sources, targets - sources).predict([c])[0]
        return units @ oracle.unit(c + float(method.partition("=")[2] or 1) * step)
    if method.startswith("procrustes"):
        pull = 1e-5 * np.eye(len(c))
        fitted, _ = scipy.linalg.orthogonal_procrustes(
            np.vstack([sources, pull]), np.vstack([targets, pull])
        )
        return units @ oracle.turn(c, c @ fitted, float(method.partition("=")[2] or 1)) @ c
    drawn = np.random.default_rng(0).choice(len(units), 3 * len(examples), replace=False)
    noise = units[[row for row in drawn if row not in np.ravel(examples)][: len(examples)]]
    c_value = float(method.partition("=")[2] or 1)
    has_alpha = "alpha" in LogisticRegression().get_params()
    strength = {"alpha": 1 / c_value} if has_alpha else {"C": c_value}
    labels = [1] * len(targets) + [0] * (len(sources) + len(noise))
    model = LogisticRegression(**strength, class_weight="balanced")
    model.fit(np.vstack([targets, sources, noise]), labels)
    return model.predict_proba(units)[:, 1] * (units @ c)


@pytest.mark.parametrize("dimensions", [4, 30])
@pytest.mark.parametrize(
    "method",
    [
        "average",
        "linear",
        "linear:fraction=1.5",
        "procrustes",
        "procrustes:fraction=1.5",
        "lrcos",
        "lrcos:c=5",
    ],
)
def test_learned_methods_equal_brute_force(method, dimensions):
    vectors = related(dimensions)
    units, rows = oracle.unit(vectors.matrix), answers(vectors, method)
    assert [(row["a"], row["c"], row["d"]) for row in rows] == [(None, *x) for x in DATA["all"]]
    for row, (c, d) in zip(rows, PAIRS, strict=True):
        values = expected_scores(method, units, [x for x in PAIRS if x != (c, d)], units[c])
        order = oracle.ranking(values, [c])
        assert row["top"] == [f"w{n}" for n in order[:10]]
        assert row["rank"] == order.index(d) + 1
        assert row["score"] == pytest.approx(values[d], abs=1e-4)


@pytest.mark.parametrize("examples", [None, 3])
def test_a_users_mean_offset_gives_the_counts_of_average(glove_file, examples):
    results = wt.evaluate(
        glove_file, "google", [MeanOffset(), "average"], limit=8000, examples=examples
    )
    mine, average = (
        [r for r in results.rows if r["method"] == m] for m in ("MeanOffset", "average")
    )
    assert mine[0]["correct_at_1"] > 50
    assert mine[0]["accuracy_gain_p"] is not None
    for ours, theirs in zip(mine, average, strict=True):
        assert ours | {"method": "average"} == pytest.approx(theirs)


@pytest.mark.parametrize("examples", [None, 3])
def test_the_asked_pair_never_reaches_fit_and_each_fit_has_its_own_copy(examples):
    vectors, calls = related(), []
    units = oracle.unit(vectors.matrix)

    def rows_of(points):
        return set((points @ units.T).argmax(axis=1).tolist())

    class Spy(MeanOffset):
        def fit(self, sources, targets):
            assert not vars(self)
            assert np.linalg.norm([sources, targets], axis=2) == pytest.approx(1)
            self.seen = rows_of(sources) | rows_of(targets)
            super().fit(sources, targets)
            sources[:] = targets[:] = 0

        def predict(self, sources):
            calls.append((self.seen, *rows_of(sources)))
            return super().predict(sources)

    # The last pair is the first in another case, so it has the same rows.
    spy, data = Spy(), {"all": [*DATA["all"], ("W0", "W10")]}
    answers(vectors, spy, data, examples=examples)
    assert {c for _, c in calls} == set(range(7))
    assert all(seen and not seen & {c, c + 10} for seen, c in calls)
    assert not vars(spy)


@pytest.mark.parametrize("kind", ["average", "transport", "linear", "procrustes"])
def test_a_fitted_length_never_depends_on_the_asked_pairs_target(kind):
    vectors, method = related(30), f"{kind}:fraction=fit"
    solved = wt.solve(vectors, DATA["all"][1:], "w0", method=method, bar="c")
    for target in ("w10", "w99", "w200"):
        row = answers(vectors, method, {"all": [("w0", target), *DATA["all"][1:]]})[0]
        assert row["top_scores"] == pytest.approx([score for _, score in solved])


@pytest.mark.filterwarnings("ignore:.*narrow cone")
@pytest.mark.parametrize("cone", [0, 30])
@pytest.mark.parametrize("kind", ["average", "transport"])
def test_a_fitted_length_steps_past_the_neighbours_of_c_even_in_a_narrow_cone(kind, cone):
    rng = np.random.default_rng(0)
    sources, noise, drift = oracle.unit(rng.normal(size=(3, 30, 200)))
    targets = sources + 0.3 * oracle.unit(rng.normal(size=200)) + 0.5 * noise
    words = [f"{side}{n}" for side in ("source", "target", "synonym") for n in range(30)]
    matrix = np.vstack([sources, targets, sources + 0.2 * drift]) + cone * np.eye(200)[0]
    pairs = list(zip(words[:30], words[30:60], strict=True))
    results = wt.evaluate((words, matrix), pairs, [kind, f"{kind}:fit"])
    assert results.accuracy(method=kind) < 0.2
    assert results.accuracy(method=f"{kind}:fit") > 0.9


@pytest.mark.parametrize("kind", ["average", "transport", "linear", "procrustes"])
@pytest.mark.parametrize("within", [None, "category"])
def test_a_length_is_fitted_among_few_words_that_are_zero_equal_or_not_finite(kind, within):
    words = ["a", "b", "c", "d", "twin", "zero", "same", "e", "broken"]
    matrix = np.random.default_rng(0).normal(size=(9, 4))
    matrix[4:7], matrix[8] = [matrix[0], np.zeros(4), matrix[7]], np.inf
    pairs = [("a", "b"), ("c", "d"), ("twin", "b"), ("zero", "a"), ("same", "e")]
    with warnings.catch_warnings(action="ignore", category=wt.WordturnWarning):
        rows = answers((words, matrix), f"{kind}:fit", pairs, within=within)
    assert [row["c"] for row in rows if not row["defined"]] == ["zero"]


def test_with_one_example_the_fitted_length_is_1():
    fitted, plain = (
        wt.solve(related(), [("w0", "w10")], "w1", method=m) for m in (BASELINE, "offset")
    )
    assert dict(fitted) == pytest.approx(dict(plain))


def test_learned_methods_are_tested_against_the_fitted_length_and_others_against_offset():
    results = wt.evaluate(related(), DATA, ["procrustes", "rotation", "offset"])
    rows = {row["method"]: row for row in results.rows if row["category"] is None}
    assert list(rows) == ["procrustes", "rotation", "offset", BASELINE]
    for method, baseline in (("procrustes", BASELINE), ("rotation", "offset")):
        for gain, score in (("accuracy_gain", "accuracy_at_1"), ("mean_gain", "mean_similarity")):
            assert rows[method][gain] == pytest.approx(rows[method][score] - rows[baseline][score])
    text = " ".join(str(results).split())
    for count in ("of the 42 questions", "of the 7 pairs", "42 of 42 covered", "7 of 7 covered"):
        assert count in text
    assert f"baseline:offset+{BASELINE}" in results.signature


def test_only_the_questions_that_were_asked_are_counted():
    results = wt.evaluate(related(), {"all": [*DATA["all"], ("w8", "unknown")]}, "linear")
    for shown in (results.to_text(), results.to_markdown(), results.to_html()):
        assert "7 of 8 covered" in " ".join(shown.split())
        assert "of 56" not in shown
    assert [word["questions"] for word in results.missing_words] == [1]


def test_a_named_baseline_replaces_the_default_if_it_is_asked_the_same_questions():
    results = wt.evaluate(related(), DATA, "linear", baseline=MeanOffset())
    assert [row["method"] for row in results.rows[:2]] == ["linear", "MeanOffset"]
    assert results.rows[0]["accuracy_gain"] is not None
    for method, baseline in (("linear", "offset"), ("offset", "linear")):
        with pytest.raises(wt.ArgumentError, match="examples=N asks both"):
            wt.evaluate(related(), DATA, method, baseline=baseline)


def test_a_scikit_learn_regressor_works_as_it_is_in_every_task():
    vectors, ridge, pairs = related(), Ridge(0.1), DATA["all"]
    sources, targets = oracle.unit(vectors.matrix)[np.transpose(PAIRS)]
    point = Ridge(0.1).fit(sources[1:], targets[1:]).predict(sources[:1])[0]
    expected = [word for word, _ in wt.nearest(vectors, point, exclude=["w0"])]
    results = wt.evaluate(vectors, DATA, ridge)
    assert results.questions.rows[0]["top"] == expected
    assert list(dict(wt.solve(vectors, pairs[1:], "w0", method=ridge, bar="c"))) == expected
    assert list(dict(wt.Relation(vectors, pairs[1:], ridge).solve("w0"))) == expected
    accuracy = results.accuracy(method="Ridge")
    assert wt.Relation(vectors, pairs, ridge).accuracy() == accuracy
    assert wt.compare({"x": vectors, "y": related(seed=1)}, DATA, ridge).accuracy() == accuracy
    assert accuracy in wt.Monitor(DATA, ridge)(vectors).values()
    assert "Ridge" in pickle.loads(pickle.dumps(results)).to_html()
    assert results.plot().axes


def test_a_learner_is_named_by_its_name_or_its_class():
    pipeline, strong = make_pipeline(StandardScaler(), Ridge()), Ridge(10)
    with pytest.raises(wt.ArgumentError, match=r"named 'Ridge'\. Give yours another `name`"):
        wt.evaluate(related(), DATA, [Ridge(), strong])
    strong.name = "strong ridge"
    results = wt.evaluate(related(), DATA, [Ridge(), strong], baseline="strong ridge")
    assert [row["method"] for row in results.rows[:2]] == ["Ridge", "strong ridge"]
    assert answers(related(), pipeline)[0]["method"] == "Pipeline"
    with pytest.raises(wt.ArgumentError, match=r"Write Ridge\(\)"):
        wt.evaluate(related(), DATA, Ridge)


@pytest.mark.parametrize(
    ("predict", "problem"),
    [
        (lambda self, x: x[0], r"got shape \(12,\)"),
        (lambda self, x: x[:, :3], r"got shape \(1, 3\)"),
        (lambda self, x: None, "got None"),
        (lambda self, x: ["queen"], "got something else"),
    ],
)
def test_a_prediction_of_the_wrong_shape_is_refused(predict, problem):
    wrong = type("Wrong", (MeanOffset,), {"predict": predict})()
    with pytest.raises(wt.ArgumentError, match=rf"Wrong.predict .* shape \(1, 12\); {problem}"):
        wt.evaluate(related(), DATA, wrong)


@pytest.mark.parametrize("value", [0, np.nan, np.inf])
def test_a_prediction_with_no_direction_is_undefined(value):
    lost = type("Lost", (MeanOffset,), {"predict": lambda self, x: np.full(x.shape, value)})()
    row = wt.evaluate(related(), DATA, lost).rows[0]
    assert (row["undefined"], row["accuracy_at_10"]) == (7, 0)


def test_each_query_is_scanned_once_and_none_for_a_reranker(monkeypatch):
    scanned, scan = [], batches.rank_among

    def counting(vectors, rows, queries, *rest):
        scanned.append(len(queries))
        return scan(vectors, rows, queries, *rest)

    monkeypatch.setattr(batches, "rank_among", counting)
    monkeypatch.setattr(fitting, "rank_among", counting)
    wt.evaluate(related(), DATA, ["offset", "consensus"])
    # There are 42 questions, and the neighbours of 7 words explain the errors.
    assert scanned == [42 + 7]
