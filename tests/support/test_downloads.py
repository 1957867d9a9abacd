import gzip
import hashlib

import pytest
import samples

import wordturn as wt
from wordturn.datasets import catalogue
from wordturn.formats import published

BATS = {f"BATS_3.0/group {n}/C{n} [x+y].txt": b"a\tb\nc\td/e\n" for n in (1, 2)}
MODEL = gzip.compress(samples.binary())


def files_in(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


@pytest.fixture(autouse=True)
def mirror(server, cache, monkeypatch):
    monkeypatch.delenv("WORDTURN_DATA", raising=False)
    server.files |= {f"/{path}": content for path, content in BATS.items()} | {"/tiny.gz": MODEL}
    monkeypatch.setitem(
        catalogue.CATALOGUE,
        "bats",
        catalogue.CATALOGUE["bats"]._replace(address=f"{server.url}/BATS_3.0"),
    )
    sums = {path: hashlib.sha256(content).hexdigest() for path, content in BATS.items()}
    monkeypatch.setattr(catalogue, "checksums", lambda entry: sums)
    monkeypatch.setattr(published, "ADDRESS", server.url + "/{0}.gz")
    monkeypatch.setitem(
        published.MODELS,
        "tiny",
        published.Model("tiny", len(MODEL), hashlib.md5(MODEL).hexdigest()),
    )


def test_downloads_happen_once(server):
    for _ in range(2):
        assert len(wt.load_dataset("bats")) == 4
        samples.assert_same(wt.load("tiny"))
    assert len(server.log) == 3


@pytest.mark.parametrize(
    "fault", ["transfer was cut", "checksum is wrong", "answered 404", "cannot be reached"]
)
def test_a_failed_download_leaves_nothing(server, cache, fault):
    for path in ("/tiny.gz", f"/{list(BATS)[-1]}"):
        if fault == "transfer was cut":
            server.cut.add(path)
        elif fault == "checksum is wrong":
            server.files[path] += b"\n"
        else:
            del server.files[path]
    if fault == "cannot be reached":
        server.stop()
    with pytest.raises(wt.DownloadError, match=f"{fault}.*by hand.*WORDTURN_DATA"):
        wt.load_dataset("bats")
    with pytest.raises(wt.DownloadError, match=f"{fault}.*by hand"):
        wt.load("tiny")
    assert len(files_in(cache)) <= 1


def test_copies_at_hand_are_used(server, tmp_path, monkeypatch):
    for path, content in {**BATS, "tiny/tiny.gz": MODEL}.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    monkeypatch.setenv("WORDTURN_DATA", str(tmp_path))
    monkeypatch.setenv("GENSIM_DATA_DIR", str(tmp_path))
    assert len(wt.load_dataset("bats")) == 4
    samples.assert_same(wt.load("tiny"))
    assert not server.log


def test_without_a_cache(cache):
    samples.assert_same(wt.load("tiny", cache=False))
    assert not cache.exists()
    cache.write_text("a file, where a folder should be")
    with pytest.warns(wt.WordturnWarning, match="cannot be written"):
        samples.assert_same(wt.load("tiny"))
    with pytest.warns(wt.WordturnWarning, match="cannot be written"):
        assert len(wt.load_dataset("bats")) == 4


def test_reproduce_goes_on_without_a_dataset(server, glove_file, monkeypatch):
    for name in ("msr", "semeval"):
        monkeypatch.setitem(
            catalogue.CATALOGUE,
            name,
            catalogue.CATALOGUE[name]._replace(path=name, address=f"{server.url}/absent"),
        )
    report = wt.reproduce(wt.load(glove_file, limit=3000))
    assert {row["dataset"] for row in report.rows} == {"google"}
    assert report.to_json().count("is left out. Cannot download") == 2
