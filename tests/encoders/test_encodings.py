"""The cache of encoded words."""

import errno
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import tiny_transformers as tiny
from numpy.testing import assert_allclose, assert_array_equal
from tiny_transformers import encode

import wordturn as wt
from wordturn.encoders import encodings


def test_only_the_words_in_use_are_encoded(bert, cache, encoded):
    vectors = wt.load(f"{bert}::layer=1", limit=3)
    assert (len(vectors), vectors.dimensions, encoded) == (3, tiny.WIDTH, [])
    assert vectors.matrix.shape == (3, tiny.WIDTH)
    assert encoded == [tiny.WORDS[:3]]


def test_encodings_are_cached_until_the_model_changes(own_bert, cache, encoded):
    source = f"{own_bert}::layer=2"
    first = wt.load(source).matrix
    assert_array_equal(wt.load(source).matrix, first)
    assert len(encoded) == 1
    tiny.save("bert", own_bert, seed=1)
    assert not np.allclose(wt.load(source).matrix, first)


def test_a_cached_result_needs_no_pytorch(bert, cache):
    expected = float(wt.load(f"{bert}::layer=2")["king"][0])
    script = (
        "import sys, wordturn as wt; sys.modules['torch'] = None\n"
        "print(float(wt.load(sys.argv[1])['king'][0]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, f"{bert}::layer=2"])
    assert float(printed) == expected


def test_damage_anywhere_in_a_file_is_found_and_the_words_are_encoded_again(bert, cache):
    vectors = wt.load(f"{bert}::layer=1")
    expected, file = np.array(vectors.matrix), vectors.origin.mapped.path
    whole, random = file.read_bytes(), np.random.default_rng(0)
    damaged = [whole[:kept] for kept in (0, 20, 130, -1)]
    for place in [0, 8, 12, 60, -20, -1, *random.integers(len(whole), size=20)]:
        damaged.append(bytearray(whole))
        damaged[-1][place] ^= 1 << random.integers(8)
    for content in damaged:
        file.unlink()
        file.write_bytes(content)
        assert_array_equal(vectors.origin.composer(tiny.WORDS), expected)
        assert file.read_bytes() == whole


def test_one_layers_file_cannot_stand_for_anothers(bert, cache):
    first, second = (wt.load(f"{bert}::layer={layer}") for layer in (1, 2))
    expected, _ = np.array(second.matrix), first.matrix
    first.origin.mapped.path.replace(second.origin.mapped.path)
    assert_array_equal(wt.load(f"{bert}::layer=2").matrix, expected)


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
@pytest.mark.parametrize("was_cached", [False, True])
def test_a_folder_that_is_saved_again_gives_no_mixed_rows(own_bert, cache, choice, was_cached):
    for _ in range(1 + was_cached):
        vectors = wt.load(f"{own_bert}::{choice}")
        before = np.array(vectors.matrix)
    tiny.save("bert", own_bert, seed=1)
    with pytest.raises(wt.FileError, match=r"has changed since .* Load it again"):
        wt.solve(vectors, "man", "woman", "kings")
    assert not np.allclose(wt.load(f"{own_bert}::{choice}").matrix, before)
    assert_array_equal(vectors.matrix, before)
    assert len(list(cache.glob("*/*@*"))) == 1


def test_with_candidates_only_a_new_query_word_is_encoded(bert, cache, encoded):
    listed = ["queen", "girl", "boys", "york"]
    for word in ["king", "boy", "kings", "king"]:
        wt.solve(f"{bert}::layer=1", "man", "woman", word, candidates=listed)
    first, *later = [sorted(words) for words in encoded if words != ["boys"]]
    assert (first, later) == (
        ["girl", "king", "man", "queen", "woman", "york"],
        [["boy"], ["kings"]],
    )
    assert encoded.count(["boys"]) == 1


def test_any_lists_in_any_order_get_their_own_rows_from_one_encoding(bert, cache, encoded):
    words = [word + end for word in tiny.WORDS for end in ("", "s", "ly")]
    expected, random = tiny.hidden_states(bert, words, 1, 1)[1], np.random.default_rng(0)
    encoder = wt.load(f"{bert}::layer=1").origin.composer
    for size in range(1, 20):
        rows = random.choice(len(words), size, replace=False)
        listed = [words[row] for row in rows]
        found = encoder(listed) if size % 2 else encoder.vectors(listed, "bert").matrix
        assert_allclose(found, expected[rows], atol=1e-5)
    assert set(Counter(word for listed in encoded for word in listed).values()) == {1}


def test_the_encodings_that_were_used_longest_ago_are_evicted(bert, cache, encoded, monkeypatch):
    def use(template):
        return wt.load(f"{bert}::layer=1::template={template} {{}}").matrix

    for template in ("a", "new", "a"):
        for file in cache.rglob("*.npy"):  # A minute passes.
            os.utime(file, (file.stat().st_mtime - 60,) * 2)
        use(template)
    size = sum(file.stat().st_size for file in cache.rglob("*.npy"))
    monkeypatch.setattr(encodings, "KEPT_BYTES", 0.75 * size)
    use("york")
    encoded.clear()
    use("a")
    assert not encoded
    use("new")
    assert encoded == [tiny.WORDS]


def test_an_interrupted_encoding_leaves_nothing(bert, cache, monkeypatch):
    vectors = wt.load(f"{bert}::layer=1")
    before, write = set(cache.rglob("*")), encodings._write_rows

    def interrupt(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(encodings, "_write_rows", interrupt)
    with pytest.raises(KeyboardInterrupt):
        _ = vectors.matrix
    assert set(cache.rglob("*")) == before


def test_a_full_cache_costs_only_a_warning(bert, cache, monkeypatch):
    write = encodings._write_rows

    def refuse(file, *arguments):
        if str(cache) in file.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(file, *arguments)

    monkeypatch.setattr(encodings, "_write_rows", refuse)
    with pytest.warns(wt.WordturnWarning, match="No space left"):
        found = encode(f"{bert}::layer=1", ["kings"])
    assert_allclose(found, tiny.hidden_states(bert, ["kings"], 1, 1)[1], atol=1e-5)


def test_no_cache_writes_nothing_there(bert, cache):
    assert np.isfinite(wt.load(f"{bert}::layer=1", cache=False).matrix).all()
    assert not list(cache.rglob("*.npy"))


def test_the_cache_command_lists_and_clears_encodings(bert, cache, cli):
    wt.load(f"{bert}::layer=1")
    assert bert.name in cli("cache").out
    assert cli("cache", "clear").status == 0
    assert not list(cache.rglob("*.npy"))
