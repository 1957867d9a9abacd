"""gensim's own sample files, against what gensim reads from them."""

import shutil
import warnings

import numpy as np
import pytest
import samples
from gensim import utils
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors

import wordturn as wt

SENTENCES = [["naïve", "café", "東京", "word", "words"]] * 5


def assert_like(path, keyed):
    vectors = samples.load(path)[0]
    assert vectors.words == list(keyed.index_to_key)
    # fastText gives </s> no n-grams, and gensim does.
    same = [row for row, word in enumerate(vectors.words) if word != "</s>"]
    np.testing.assert_allclose(vectors.matrix[same], keyed.vectors[same], rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(
    "name",
    [
        "EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt",
        "crime-and-punishment.vec",
        "euclidean_vectors.bin",
        "high_precision.kv.bin",
        "high_precision.kv.txt",
        "lee_fasttext.vec",
        "poincare_vectors.bin",
        "test_glove.txt",
        "toy-model.vec",
        "word2vec_pre_kv_c",
    ],
)
def test_word2vec_and_glove(gensim_data, name):
    options = {"binary": name.endswith(".bin"), "no_header": "glove" in name}
    assert_like(
        gensim_data / name, KeyedVectors.load_word2vec_format(gensim_data / name, **options)
    )


@pytest.mark.parametrize(
    "name",
    [
        "crime-and-punishment",
        "lee_fasttext",
        "lee_fasttext_new",
        "non_ascii_fasttext",
        "toy-model",
        "toy-model-pretrained",
    ],
)
def test_fasttext(gensim_data, name):
    path = gensim_data / f"{name}.bin"
    assert_like(path, load_facebook_vectors(str(path)))


def test_fasttext_equals_its_own_vec_file(gensim_data):
    model, listed = (wt.load(gensim_data / f"crime-and-punishment.{end}") for end in ("bin", "vec"))
    assert model.words == listed.words
    np.testing.assert_allclose(model.matrix, listed.matrix, rtol=1e-3, atol=1e-5)


def test_old_pickles(gensim_data):
    names = [
        "old_keyedvectors_320.dat",
        "model-from-gensim-3.8.0.w2v",
        "word2vec_3.3",
        "word2vec_old",
        "word2vec_old_sep",
        "w2v-lee-v0.12.0",
        "compatible-hash-true.model",
        "ft_kv_3.6.0.model.gz",
        "fasttext_old",
        "poincare_test_3.4.0",
    ]
    paths = [
        *(gensim_data / name for name in names),
        *gensim_data.glob("old_w2v_models/*"),
        *gensim_data.glob("word2vec_pre_kv_*py[23]"),
    ]
    compared = 0
    for path in paths:
        vectors = samples.load(path)[0]
        try:
            with warnings.catch_warnings(action="ignore"):
                model = utils.unpickle(str(path))
        except (AttributeError, ImportError):
            continue  # gensim no longer opens it.
        stored = vars(getattr(model, "wv", getattr(model, "kv", model)))
        assert vectors.words == stored.get("index2word", stored.get("index2entity")), path
        if (matrix := stored.get("vectors", stored.get("syn0"))) is not None:
            np.testing.assert_array_equal(vectors.matrix, np.float32(matrix))
            compared += 1
    assert compared > 20


@pytest.mark.parametrize("kind", [Word2Vec, FastText])
@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("name", ["saved.model", "saved.kv", "saved.kv.gz"])
def test_what_gensim_saves_today(tmp_path, tmp_path_factory, kind, apart, name):
    model = kind(
        SENTENCES, vector_size=6, min_count=1, **({"bucket": 50} if kind is FastText else {})
    )
    (model if name.endswith("model") else model.wv).save(
        str(tmp_path / name), sep_limit=0 if apart else 10**6
    )
    assert_like(tmp_path / name, model.wv)
    zipped = shutil.make_archive(
        tmp_path_factory.mktemp("zip") / "m", "zip", tmp_path.parent, tmp_path.name
    )
    assert_like(zipped, model.wv)
    assert_like(f"{zipped}::{tmp_path.name}/{name}", model.wv)
    if apart:
        for companion in tmp_path.glob("*.np?"):
            companion.unlink()
        with pytest.raises(wt.FileError, match="saved its matrix apart"):
            wt.load(tmp_path / name)


def test_objects_in_memory():
    from types import SimpleNamespace

    model = Word2Vec(SENTENCES, vector_size=6, min_count=1)
    keyed = model.wv
    expected = [
        (word, pytest.approx(score, abs=1e-6)) for word, score in keyed.most_similar("word", topn=3)
    ]
    table = SimpleNamespace(
        key2row={100 + row: row for row in reversed(range(5))}, data=keyed.vectors
    )
    spacy_like = SimpleNamespace(vectors=table, strings=dict(enumerate(keyed.index_to_key, 100)))
    mapping = {word: keyed[word].tolist() for word in keyed.index_to_key}
    for given in (
        model,
        keyed,
        mapping,
        (keyed.index_to_key, keyed.vectors),
        spacy_like,
        SimpleNamespace(vocab=spacy_like),
    ):
        assert wt.nearest(given, "word", 3) == expected
    model.train(SENTENCES, total_examples=5, epochs=1)  # Its matrix is still writable.
    for bad in (7, {}, {"a": [1], "b": [1, 2]}, (["a"], [["x"]]), (["a", "b"], [[1]])):
        with pytest.raises(wt.ArgumentError):
            wt.nearest(bad, "a")
