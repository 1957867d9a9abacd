import copy
import weakref

import numpy as np
import pandas as pd
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.callbacks import CallbackAny2Vec
from gensim.test.utils import common_texts

import wordturn as wt


def test_fasttext_is_read_live_in_a_callback():
    seen = []

    class Watch(CallbackAny2Vec):
        def on_epoch_end(self, model):
            stale, finished = model.wv.vectors.copy(), copy.deepcopy(model.wv)
            finished.adjust_vectors()
            for source in (model, model.wv):
                np.testing.assert_array_equal(wt.load(source).matrix, finished.vectors)
            np.testing.assert_array_equal(model.wv.vectors, stale)
            seen.append(np.array_equal(stale, finished.vectors))

    settings = {"vector_size": 8, "min_count": 1, "bucket": 500, "workers": 1, "sample": 0}
    model = FastText(common_texts * 5, epochs=2, callbacks=[Watch()], **settings)
    assert seen == [False, False]
    assert np.shares_memory(wt.load(model).matrix, model.wv.vectors)


def test_gensims_table_is_indexed_once_and_its_changes_show():
    keyed = KeyedVectors(2)
    keyed.add_vectors(["a", "b", "c"], np.array([[1, 0], [1, 1], [0, 1]], np.float32))
    assert wt.load(keyed).lexicon is wt.load(keyed).lexicon
    assert wt.nearest(keyed, "a")[0].word == "b"
    keyed.vectors[2] = 1, 0.1
    assert wt.nearest(keyed, "a")[0].word == "c"
    keyed.index_to_key[2] = "renamed"
    assert wt.nearest(keyed, "a")[0].word == "renamed"
    keyed.vectors = keyed.vectors[[0, 2, 1]]
    assert wt.nearest(keyed, "a")[0].word == "b"
    keyed.add_vectors(["d"], np.array([[2, 0]], np.float32))
    assert wt.nearest(keyed, "a")[0].word == "d"


def test_a_tuple_is_indexed_once_and_forgotten_with_its_matrix():
    words, matrix = ["a", "b", "c"], np.array([[1, 0], [1, 1], [0, 1]], np.float32)
    lexicon = weakref.ref(wt.load((words, matrix)).lexicon)
    assert wt.load((words, matrix)).lexicon is lexicon()
    assert wt.nearest((words, matrix), "a")[0].word == "b"
    words.reverse()
    assert wt.nearest((words, matrix), "c")[1].word == "a"
    lexicon = weakref.ref(wt.load((words, matrix)).lexicon)
    del matrix
    assert lexicon() is None


def test_a_sparse_frame_and_a_categorical_index_give_the_plain_frames_vectors():
    frame = pd.DataFrame([[1.5, 0], [0, 2]], index=["up", "right"], dtype=np.float32)
    categorical = frame.set_axis(pd.CategoricalIndex(frame.index))
    for given in (frame.astype(pd.SparseDtype(np.float32, 0)), categorical):
        vectors = wt.load(given)
        assert (vectors.words, vectors.matrix.dtype) == (["up", "right"], np.float32)
        np.testing.assert_array_equal(vectors.matrix, frame.to_numpy())
    for index in (pd.CategoricalIndex([1, 2]), pd.CategoricalIndex(["up", None])):
        with pytest.raises(wt.ArgumentError, match="not all text"):
            wt.load(frame.set_axis(index))
