"""The store format, and the cache of converted files."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import samples
from samples import MATRIX, WORDS, assert_same

import wordturn as wt
from wordturn.formats import caching, integrity, loading, store
from wordturn.formats.reading import Reading


@pytest.fixture
def source(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(loading, "CACHE_ABOVE", 0)
    (tmp_path / "v.bin").write_bytes(samples.binary())
    return tmp_path / "v.bin"


def files_in(cache):
    return [path for path in cache.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_version_1_store_still_opens():
    vectors = wt.load(Path(__file__).parent / "data" / "version-1.wt")
    assert_same(vectors, ["king", "new york", "東京"], [[1, 0.5], [0, -2], [0.25, 3]])


ATTACHMENTS = {"bytes": b"\0{}", "rows": np.arange(6, dtype="<f4").reshape(2, 3), "none": b""}


def assert_attached(vectors):
    np.testing.assert_equal(dict(vectors.origin.attachments), ATTACHMENTS)


def test_a_version_2_store_still_opens():
    path = Path(__file__).parent / "data" / "version-2.wt"
    assert_same(wt.load(path), ["king", "new york", "東京"], [[1, 0.5], [0, -2], [0.25, 3]])
    assert_attached(wt.load(path))
    assert store.verify(path)


def test_attachments_arrive_through_the_cache_and_without_it(cache):
    def read(reading):
        reading.attachments |= ATTACHMENTS
        yield WORDS, MATRIX

    loader = caching.Loader("key", "name", "place", read)
    for vectors in (loader.through_cache(), loader.from_cache(3), loader.into_memory(3)):
        assert_attached(vectors)
    assert not loader.from_cache(None).origin.attachments["rows"].flags.writeable


def test_no_changed_or_missing_byte_goes_unnoticed(tmp_path):
    path = tmp_path / "v.wt"
    attached = {"text": b"x" * 64, "rows": np.ones((2, 3), "<f4")}
    rows = np.arange(16, dtype="<f4").reshape(2, 8)  # These sizes leave no padding.
    store.write(path, [(["a", "b"], rows)], Reading("v", attachments=attached))
    whole = path.read_bytes()
    for place in [*range(64), *range(4096, len(whole))]:
        flipped = whole[:place] + bytes([whole[place] ^ 0x80]) + whole[place + 1 :]
        for content in (flipped, whole[:place], whole[:place] + whole[place + 1 :]):
            path.write_bytes(content)
            with pytest.raises(wt.FileError, match=r"damaged|has changed|newer"):
                store.verify(path)


def test_a_newer_store_asks_for_an_upgrade(tmp_path):
    wt.save((WORDS, MATRIX), tmp_path / "v.wt")
    with (tmp_path / "v.wt").open("r+b") as file:
        file.seek(8)
        file.write(b"\3")
    with pytest.raises(wt.FileError, match=r"version 3 .* Upgrade"):
        wt.load(tmp_path / "v.wt")


def test_a_file_is_parsed_once(source, cache, monkeypatch):
    assert_same(wt.load(source))
    monkeypatch.setattr(loading, "read_path", lambda *_: pytest.fail("parsed again"))
    again = wt.load(source, limit=3)
    assert_same(again, WORDS[:3], MATRIX[:3])
    assert again.origin.mapped.path == files_in(cache)[0]
    assert wt.info(again).rows[0]["format"] == "word2vec binary"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of a file's last change")
def test_a_change_is_noticed_even_with_the_same_size_and_date(source):
    wt.load(source)
    before = source.stat()
    while source.stat().st_ctime_ns == before.st_ctime_ns:
        source.write_bytes(samples.binary(matrix=-MATRIX))
        os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert_same(wt.load(source), WORDS, -MATRIX)


def test_a_changed_word_list_is_noticed(source):
    source.write_bytes(samples.npy())
    for words in (WORDS, [word + "s" for word in WORDS]):
        source.with_name("words.txt").write_bytes(samples.text(words))
        assert_same(wt.load(source), words)


def test_warnings_are_repeated_from_the_cache(source):
    source.write_bytes(samples.binary(["man", *WORDS[:7]]))
    for _ in range(2):
        vectors, warned = samples.load(source)
        assert "duplicate" in warned
        assert wt.info(vectors).rows[0]["duplicates"] == 1


@pytest.mark.parametrize("options", [{"cache": False}, {"limit": 3}])
def test_nothing_is_cached(source, cache, options):
    wt.load(source, **options)
    assert not files_in(cache)


def test_a_damaged_store_in_the_cache_is_replaced(source, cache):
    wt.load(source)
    os.truncate(files_in(cache)[0], 4100)
    assert_same(wt.load(source))


def zero_a_row(path):
    """Damage a store in place, and put its date back."""
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(bytes(MATRIX[0].nbytes))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """Only the check of a large store is remembered."""
    if request.param == "large":
        monkeypatch.setattr(integrity, "REMEMBER_ABOVE", 0)


@pytest.mark.parametrize("limit", [None, 3])
def test_a_cached_store_with_other_numbers_is_rebuilt(source, any_size, limit):
    zero_a_row(wt.load(source).origin.mapped.path)
    assert_same(wt.load(source, limit=limit), WORDS[:limit], MATRIX[:limit])


def test_a_users_damaged_store_is_neither_scored_nor_copied(tmp_path, cache, any_size, cli):
    wt.save((WORDS, MATRIX), path := tmp_path / "v.wt")
    held = [wt.load(path), wt.load(f"{path}::centre", limit=5)]
    zero_a_row(path)
    for vectors in (*held, path, f"{path}::centre"):
        with pytest.raises(wt.FileError, match=r"v\.wt is damaged"):
            wt.nearest(vectors, WORDS[1])
    assert cli("convert", path, "copy.wt").status == 1
    assert not Path("copy.wt").exists()


def test_held_vectors_outlive_the_store_that_replaces_theirs(tmp_path):
    wt.save((WORDS, MATRIX), path := tmp_path / "v.wt")
    held = wt.load(path)
    wt.save((WORDS, -MATRIX), path)
    assert_same(wt.load(held))


def test_a_later_run_does_not_hash_again_until_the_record_expires(source, cache, monkeypatch):
    monkeypatch.setattr(integrity, "REMEMBER_ABOVE", 0)
    wt.save((WORDS, MATRIX), own := source.with_name("v.wt"))
    hashed, verify = [], store.verify
    monkeypatch.setattr(store, "verify", lambda path: hashed.append(path.name) or verify(path))

    def new_run():
        hashed.clear()
        monkeypatch.setattr(integrity, "_passed", set())
        for path in (source, own):
            wt.nearest(wt.load(path), WORDS[0])
        return len(hashed)

    assert [new_run(), new_run()] == [1, 0]
    monkeypatch.setattr(integrity, "TRUSTED_SECONDS", 0)
    assert new_run() == 2


def test_stale_stores_go_and_current_ones_stay(source, cache, monkeypatch):
    paths = {name: source.with_name(name) for name in ("gone", "changed", "damaged", "kept", "old")}
    stores = {}
    for name, path in paths.items():
        path.write_bytes(samples.binary())
        with monkeypatch.context() as patch:
            if name == "old":
                patch.setattr(store, "__version__", "0.0.1")
            before = set(files_in(cache))
            wt.load(path)
            (stores[name],) = set(files_in(cache)) - before
    paths["gone"].unlink()
    paths["changed"].write_bytes(samples.binary() + b"\n")
    os.truncate(stores["damaged"], 100)
    new = wt.load(source).origin.mapped.path
    assert set(files_in(cache)) == {stores["kept"], new}


def test_only_wordturns_own_leftovers_go(source, cache):
    def leave(name, hours):
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).write_bytes(b"x")
        os.utime(cache / name, (time.time() - 3600 * hours,) * 2)
        return cache / name

    leave("wordturn-stores/.a.wt.0123456789ab.partial", 2)
    leave("wordturn-downloads/.a.gz.0123456789ab.partial", 2)
    leave("wordturn-encodings/model@abc/v0.0.1-abc-0.npy", 0)
    kept = {
        leave("wordturn-stores/.b.wt.0123456789ab.partial", 0),
        leave("wordturn-stores/mine.wt", 9999),
        leave("wordturn-downloads/.model.gz.part", 9999),
        leave(f"wordturn-encodings/model@abc/v{wt.__version__}-abc-0.npy", 9999),
        leave(".mine.partial", 9999),
    }
    caching.prune()
    assert set(files_in(cache)) == kept


def test_an_unwritable_cache_costs_a_warning(source, cache):
    cache.write_text("a file, where a folder should be")
    with pytest.warns(wt.WordturnWarning, match="WORDTURN_CACHE"):
        assert_same(wt.load(source))


def test_a_full_disk_costs_the_cache_a_warning_and_an_output_nothing(source, cache, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(wt.WordturnWarning, match="No space left"):
        assert_same(wt.load(source))
    assert not files_in(cache)
    with pytest.raises(wt.FileError, match="No space left"):
        wt.save({"new": [1]}, source)
    assert files_in(source.parent) == [source]
    assert source.read_bytes() == samples.binary()


CONVERT = """
import os, sys, wordturn
from wordturn.formats.reading import Reading
decode, calls = Reading.decode, []
def decode_or_die(self, words):
    calls.append(1)
    if len(calls) == int(sys.argv[2]):
        os._exit(9)
    return decode(self, words)
Reading.decode = decode_or_die
print(float(wordturn.load(sys.argv[1]).matrix.sum(dtype=float)))
"""


def test_killed_and_simultaneous_conversions(glove_file, glove, cache, cli):
    def convert(dying_block):
        return subprocess.Popen(
            [sys.executable, "-c", CONVERT, glove_file, str(dying_block)], stdout=subprocess.PIPE
        )

    with convert(3) as killed:
        assert killed.wait() == 9
    assert [path.suffix for path in files_in(cache)] == [".partial"]
    sums = [float(process.communicate()[0]) for process in [convert(0) for _ in range(3)]]
    assert sums == [glove.matrix[:30_000].sum(dtype=np.float64)] * 3

    (cache / "mine.txt").write_text("not wordturn's")
    listing = cli("cache").out
    assert str(glove_file) in listing
    assert "(unfinished)" in listing
    assert "Removed 2 items" in cli("cache", "clear").out
    assert [path for path in cache.rglob("*") if path.is_file()] == [cache / "mine.txt"]
