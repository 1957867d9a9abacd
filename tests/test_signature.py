import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordturn as wt
from wordturn import signature
from wordturn.encoders import with_words
from wordturn.signature import describe_vectors

WORDS = [f"wörd{row}" for row in range(3000)]
MATRIX = np.random.default_rng(0).normal(size=(3000, 100)).astype(np.float32)


def identity(vectors):
    return describe_vectors(vectors).removeprefix(vectors.name)


@given(st.integers(0, 2999), st.integers(0, 99))
def test_any_changed_number_or_word_changes_the_hash(row, column):
    matrix, words = MATRIX.copy(), WORDS.copy()
    matrix[row, column] = np.nextafter(matrix[row, column], np.float32(9))
    words[row] += "s"
    variants = [(WORDS, MATRIX), (WORDS, matrix), (words, MATRIX)]
    assert len({identity(wt.Vectors(*variant)) for variant in variants}) == 3


@pytest.mark.parametrize("limit", [None, 100])
def test_a_file_a_store_and_memory_hash_alike(tmp_path, limit):
    found = {identity(wt.Vectors(WORDS[:limit], MATRIX[:limit].astype(t))) for t in ("f4", "f8")}
    for name in ("v.bin", "v.wt"):
        wt.save((WORDS, MATRIX), tmp_path / name)
        found.add(identity(wt.load(tmp_path / name, limit=limit)))
    assert len(found) == 1


def test_digits_beyond_float32_count():
    wide = MATRIX.astype(np.float64) + 1e-13
    assert identity(wt.Vectors(WORDS, wide)) != identity(wt.Vectors(WORDS, MATRIX))


def test_a_store_is_not_hashed_again_and_composition_is_recorded(tmp_path, monkeypatch):
    wt.save((WORDS, MATRIX), tmp_path / "v.wt")
    vectors, hashed, real = wt.load(tmp_path / "v.wt"), [], signature.content_hash
    monkeypatch.setattr(signature, "content_hash", lambda w, m: hashed.extend(w) or real(w, m))
    plain = identity(vectors)
    composed = identity(with_words(vectors, ["wörd1 wörd2"], compose=True))
    assert composed.startswith(f"{plain}&composed[1]#")
    assert hashed == ["wörd1 wörd2"]
    assert identity(with_words(vectors, [], candidates=WORDS[:5])).endswith("&candidates[5]")
