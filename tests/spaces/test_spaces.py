import gc
import pickle
import tracemalloc
import zipfile

import numpy as np
import pytest
import samples
import scipy.linalg
import scipy.stats
from gensim.models.fasttext import load_facebook_vectors
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.covariance import shrunk_covariance

import wordturn as wt
from wordturn.spaces import transformed

STEPS = ["centre", "standardise", "abtt=1", "whiten", "dimensions=5", "int8", "binary"]
WORDS = [f"w{row}" for row in range(60)]
MATRIX = np.random.default_rng(0).normal(2, np.arange(1, 8), (60, 7))
TABLE = wt.Vectors(WORDS, MATRIX)


def fitted(basis, rows, *steps):
    """The steps from their definitions, on whole matrices."""
    for step in steps:
        name, _, number = step.partition("=")
        mean, both = basis.mean(axis=0), np.concatenate([basis, rows])
        if name == "centre":
            both = both - mean
        elif name == "standardise":
            both = scipy.stats.zmap(both, basis)
        elif name == "abtt":
            top = np.linalg.svd(basis - mean)[2][: int(number)]
            both = (both - mean) @ (np.eye(len(mean)) - top.T @ top)
        elif name == "whiten":
            shrinkage = max(0, 1 - len(basis) / (20 * len(mean)))
            covariance = shrunk_covariance(np.cov(basis.T, bias=True), shrinkage)
            inverse = np.linalg.pinv(covariance, 1e-10)
            left, values, right = scipy.linalg.svd(inverse)
            both = (both - mean) @ (left * np.sqrt(values.round(12)) @ right)
        elif name == "dimensions":
            both = both[:, : int(number)]
        elif name == "int8":
            scale = np.abs(basis).max() / 127
            both = np.clip(np.round(both / scale), -127, 127) * scale
        else:
            both = 2.0 * (both > 0) - 1
        basis, rows = both[: len(basis)], both[len(basis) :]
    return rows


def cosine(x, y):
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(STEPS), min_size=1, max_size=3))
def test_steps_follow_their_definitions_in_the_order_written(steps):
    found = wt.transform(TABLE, *steps)
    assert_allclose(found.matrix, fitted(MATRIX, MATRIX, *steps), atol=1e-7)
    assert found.name == "::".join(["vectors", *steps])
    assert_array_equal(wt.transform(wt.transform(TABLE, steps[0]), *steps[1:]).matrix, found.matrix)


@pytest.mark.parametrize("step", STEPS)
def test_unusable_rows_take_no_part_and_stay_unusable(step):
    broken = np.array([[0] * 7, [1] * 6 + [np.nan], [1] * 6 + [np.inf]])
    found = wt.transform((["zero", "nan", "inf", *WORDS], np.concatenate([broken, MATRIX])), step)
    assert_allclose(found.matrix[3:], fitted(MATRIX, MATRIX, step), atol=1e-9)
    assert not found["zero"].any()
    assert np.isnan(found.matrix[1:3]).all()


def test_directions_with_no_variance_are_left_out():
    # Layer normalisation leaves such a direction, and float32 fills it with rounding errors.
    many = np.random.default_rng(0).normal(2, np.arange(1, 8), (140, 7))
    flat = (many - many.mean(axis=1, keepdims=True) + 30).astype(np.float32)
    whitened = wt.transform(([f"w{row}" for row in range(140)], flat), "whiten")
    variances = np.linalg.eigvalsh(np.cov(whitened.matrix.T, bias=True))
    assert_allclose(variances, [0, 1, 1, 1, 1, 1, 1], atol=1e-5)
    constant = np.column_stack([MATRIX[:, 0], np.full(60, 0.1)])
    assert_allclose(wt.transform((WORDS, constant), "standardise").matrix.std(axis=0), [1, 0])


def test_a_limit_decides_the_fit_whenever_it_is_given(tmp_path):
    wt.save(TABLE, path := tmp_path / "v.bin")
    expected = fitted(MATRIX[:20], MATRIX[:20], "whiten")
    used = wt.load(f"{path}::whiten")
    assert len(used.matrix) == 60
    for source in (f"{path}::whiten", used, wt.transform(TABLE, "whiten")):
        assert_allclose(wt.load(source, limit=20).matrix, expected, atol=1e-5)


@pytest.mark.parametrize("step", STEPS)
def test_candidates_decide_the_fit_and_other_words_get_the_map(step):
    candidates = [*WORDS[10:30], "w40 w41"]
    basis = np.vstack([MATRIX[10:30], MATRIX[40:42].mean(axis=0)])
    (query,) = fitted(basis, MATRIX[:2].mean(axis=0, keepdims=True), step)
    found = wt.nearest(wt.transform(TABLE, step), positive="w0 w1", k=30, compose=True,
                       candidates=candidates)  # fmt: skip
    expected = [cosine(query, row) for row in fitted(basis, basis, step)]
    assert dict(found) == pytest.approx(dict(zip(candidates, expected, strict=True)), abs=1e-6)


@pytest.mark.parametrize("step", ["whiten", "binary"])
def test_composed_words_get_the_map_and_do_not_change_it(gensim_data, step):
    path = gensim_data / "lee_fasttext_new.bin"
    plain = wt.load(path)
    made = load_facebook_vectors(path)[["governmentish"]]
    (query,) = fitted(plain.matrix.astype(float), made, step)
    (best,) = wt.nearest(f"{path}::{step}", "governmentish", k=1, compose=True)
    rows = fitted(*[plain.matrix.astype(float)] * 2, step)
    assert best.score == pytest.approx(max(cosine(query, row) for row in rows), abs=1e-5)


def test_a_saved_store_does_not_compose_in_the_old_space(gensim_data, tmp_path):
    centred = wt.load(f"{gensim_data / 'lee_fasttext_new.bin'}::centre")
    wt.save(centred, tmp_path / "centred.wt")
    assert_array_equal(wt.load(tmp_path / "centred.wt").matrix, centred.matrix)
    with pytest.raises(wt.UnknownWordError):
        wt.nearest(tmp_path / "centred.wt", "governmentish", compose=True)


def test_they_pickle_before_and_after_use():
    vectors = wt.transform(TABLE, *STEPS)
    early = pickle.dumps(vectors)
    answer = wt.nearest(vectors, positive="w0 w1", compose=True)
    for copy in (early, pickle.dumps(vectors)):
        assert wt.nearest(pickle.loads(copy), positive="w0 w1", compose=True) == answer


def test_the_signature_has_the_source_and_the_steps_whatever_the_name():
    plain = wt.info(TABLE).signature.partition("#")[2]
    assert (
        f"#{plain}&space[centre,int8;60]#"
        in wt.info(wt.transform(TABLE, "center", "int8")).signature
    )


def test_memory_beyond_the_result_is_bounded(tmp_path):
    matrix = np.random.default_rng(0).random((60_000, 128), np.float32)
    wt.save(([str(row) for row in range(len(matrix))], matrix), tmp_path / "v.wt")
    vectors = wt.load(f"{tmp_path / 'v.wt'}::abtt=2::dimensions=8")
    tracemalloc.start()
    size = vectors.matrix.nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - size < matrix.nbytes / 2


def test_workers_map_a_file_that_goes_with_the_vectors(cache):
    from distributed import Client

    questions = {"c": [tuple(WORDS[row : row + 4]) for row in range(40)]}
    vectors = wt.transform((WORDS, MATRIX.astype(np.float32)), "whiten", "dimensions=4")
    loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(processes=False, n_workers=1, **loopback) as client:
        for options in ({}, {"candidates": WORDS[5:50]}):
            there = wt.evaluate(vectors, questions, "offset", client=client, **options)
            assert (
                there.questions.rows
                == wt.evaluate(vectors, questions, "offset", **options).questions.rows
            )
    shared = transformed(vectors, mapped=True)
    assert_array_equal(shared.matrix, vectors.matrix)
    assert shared.origin.mapped.path.exists()
    del shared
    gc.collect()
    assert not [path for path in cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize(("step", "right"), [("centre", 7454), ("whiten", 5603)])
def test_glove_counts_equal_an_independent_computation(glove, step, right):
    whole = wt.evaluate(wt.transform(glove, step), methods="offset", limit=30_000).rows[0]
    assert whole["covered"] == 14_877
    assert whole["correct_at_1"] == pytest.approx(right, abs=2)


def test_a_files_own_name_may_hold_colons(tmp_path):
    for name in ("v.vec", "v.vec::centre", "a::b.vec"):
        wt.save(TABLE, tmp_path / name, format="text")
    assert_allclose(wt.load(tmp_path / "v.vec::centre").matrix, MATRIX, atol=1e-5)
    for spec in ("v.vec::center", "v.vec::centre::centre", "a::b.vec::centre"):
        assert_allclose(wt.load(tmp_path / spec).matrix, MATRIX - MATRIX.mean(axis=0), atol=1e-5)


def test_steps_mix_with_other_choices(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("white", samples.text(samples.rows()))
        archive.writestr("black", "")
    for spec in ("v.zip::white::dimensions=2", "v.zip::dimensions=2::white"):
        found = wt.load(tmp_path / spec)
        samples.assert_same(found, matrix=samples.MATRIX[:, :2])
        assert found.name == "v.zip::white::dimensions=2"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("centr", "Did you mean 'centre'"),
        ("Whiten", "Did you mean 'whiten'"),
        ("dimension=3", "Did you mean 'dimensions'"),
        ("abtt", "Expected abtt=N"),
        ("dimensions=0", "whole number from 1"),
        ("dimensions=8", "more than the 7"),
        ("dimensions=3::dimensions=4", "more than the 3"),
        ("int8=2", "takes no value"),
        ("abtt=7", "would leave nothing"),
    ],
)
def test_a_bad_step_is_explained(tmp_path, step, message):
    wt.save(TABLE, tmp_path / "v.bin")
    with pytest.raises(wt.WordturnError, match=message):
        wt.info(f"{tmp_path / 'v.bin'}::{step}")


def test_nothing_to_fit_on_is_explained():
    with pytest.raises(wt.UndefinedError, match="::whiten would be fitted on is zero"):
        wt.info(wt.transform({"alone": [1, 2]}, "centre", "whiten"))


RATINGS = [(WORDS[row], WORDS[row + 1], row % 7) for row in range(20)]


def test_candidates_decide_the_fit_where_nothing_is_searched():
    centred, listed = wt.transform(TABLE, "centre"), WORDS[30:]
    expected = (WORDS, MATRIX - MATRIX[30:].mean(axis=0))
    questions = {"c": [tuple(WORDS[row : row + 4]) for row in range(0, 20, 4)]}
    for task, data, key in [(wt.similarity, RATINGS, "pearson"), (wt.regularity, questions, "ocs")]:
        found = task(wt.transform(centred, "binary"), data, candidates=listed).rows[0][key]
        assert found == pytest.approx(task(wt.transform(expected, "binary"), data).rows[0][key])
    with pytest.warns(wt.WordturnWarning, match="changes nothing"):
        wt.similarity(wt.transform(TABLE, "dimensions=3"), RATINGS, candidates=listed)


def test_within_fits_on_a_similarity_sets_own_words():
    systems = [wt.transform(TABLE, "centre"), (WORDS, MATRIX - MATRIX[:21].mean(axis=0))]
    first, second = wt.compare(systems, RATINGS, within="dataset").rows
    assert first["pearson"] == pytest.approx(second["pearson"])


@pytest.mark.parametrize("category", ["family", "gram3-comparative"])
def test_whitening_few_words_keeps_their_analogies(glove, category):
    google = wt.load_dataset("google")
    chosen = google.questions[google.category_of == google.categories.index(category)]
    questions = [
        (one.source, one.targets[0], other.source, other.targets[0])
        for one, other in (
            (google.pairs[example], google.pairs[asked]) for example, asked in chosen
        )
    ]
    plain, whitened = (
        wt.evaluate(vectors, questions, "offset", limit=30_000, within="dataset").rows[0]
        for vectors in (glove, wt.transform(glove, "whiten"))
    )
    # Without shrinking, these fall from 80% to 12% and from 69% to 20%.
    assert whitened["accuracy_at_1"] >= plain["accuracy_at_1"] > 0.65


def test_whitening_fewer_words_than_dimensions_keeps_them_apart():
    rows = np.random.default_rng(0).normal(size=(8, 50))
    rows[1] = rows[0] + 0.2 * rows[1]
    assert wt.transform((WORDS[:8], rows), "whiten").similarity("w0", "w1") > 0.9


@pytest.mark.parametrize(
    "task",
    [
        lambda v: wt.solve(v, *WORDS[:3]),
        lambda v: wt.nearest(v, "w1"),
        lambda v: wt.evaluate(v, [tuple(WORDS[:4])]),
        lambda v: wt.similarity(v, RATINGS),
        lambda v: wt.compare([v, TABLE], [[tuple(WORDS[:4])], RATINGS]),
    ],
)
def test_a_narrow_cone_is_noticed_once(task):
    cone = wt.Vectors(WORDS, MATRIX + 20)
    mean = 1 - scipy.spatial.distance.pdist(cone.matrix, "cosine").mean()
    with pytest.warns(wt.WordturnWarning, match=f"cosine of {mean:.4f}.*::standardise") as caught:
        task(cone)
    assert len(caught) == 1
    task(wt.transform(cone, "standardise"))


def test_info_notices_a_cone_only_past_the_threshold():
    for shift, narrow in [(10, False), (12, True)]:
        assert (1 - scipy.spatial.distance.pdist(MATRIX + shift, "cosine").mean() > 0.9) == narrow
        assert ("::standardise" in str(wt.info((WORDS, MATRIX + shift)))) == narrow
