import gzip
import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest
import samples
import trustme
from loopback import Server, server_fixture  # noqa: F401

import wordturn as wt
from wordturn.datasets import catalogue
from wordturn.formats import caching, published

BATS = {f"BATS_3.0/group {n}/C{n} [x+y].txt": b"p\tq\nr\ts/t\n" for n in (1, 2)}
FIRST, LAST = (f"/{path}" for path in BATS)
MODEL = gzip.compress(samples.binary())


def files_in(cache):
    return sorted(path.name for path in cache.rglob("*") if path.is_file())


def publish(server, monkeypatch):
    server.files |= {f"/{path}": content for path, content in BATS.items()} | {"/tiny.gz": MODEL}
    for name, entry in catalogue.CATALOGUE.items():
        if entry.address:
            moved = entry._replace(address=f"{server.url}/{entry.path}")
            monkeypatch.setitem(catalogue.CATALOGUE, name, moved)
    monkeypatch.setattr(published, "ADDRESS", server.url + "/{0}.gz")


@pytest.fixture(autouse=True)
def mirror(server, cache, monkeypatch):
    monkeypatch.delenv("WORDTURN_DATA", raising=False)
    sums = {path: hashlib.sha256(content).hexdigest() for path, content in BATS.items()}
    real = catalogue.checksums
    monkeypatch.setattr(catalogue, "checksums", lambda p: sums if p == "BATS_3.0" else real(p))
    tiny = published.Model("tiny", len(MODEL), hashlib.md5(MODEL).hexdigest())
    monkeypatch.setitem(published.MODELS, "tiny", tiny)
    publish(server, monkeypatch)


def test_downloads_happen_once(server, cache):
    for _ in range(2):
        assert len(wt.load_dataset("bats")) == 4
        samples.assert_same(wt.load("tiny"))
    assert len(server.log) == 3
    assert files_in(cache) == ["C1 [x+y].txt", "C2 [x+y].txt", "tiny.gz"]


def test_simultaneous_downloads_share_one_transfer(server):
    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(wt.load, ["tiny"] * 4):
            samples.assert_same(vectors)
    assert server.log == [("/tiny.gz", len(MODEL))]


def test_a_rate_limit_is_named_and_verified_files_are_kept(server):
    server.faults[LAST] = [{"status": 429}]
    with pytest.raises(wt.DownloadError, match=r"Too Many Requests.*Try again.*WORDTURN_DATA"):
        wt.load_dataset("bats")
    assert len(wt.load_dataset("bats")) == 4
    assert [path for path, _ in server.log] == [FIRST, LAST]


def test_a_cut_download_goes_on_for_as_long_as_bytes_arrive(server):
    server.faults["/tiny.gz"] = [{"cut": 5}] * 3
    samples.assert_same(wt.load("tiny"))
    assert sum(size for _, size in server.log) == len(MODEL)


@pytest.mark.parametrize("ranges", [True, False])
def test_a_later_run_resumes(server, cache, ranges):
    server.ranges = ranges
    server.faults["/tiny.gz"] = [{"cut": len(MODEL) - 9}, {"cut": 0}]
    with pytest.raises(wt.DownloadError, match=r"transfer was cut.*by hand"):
        wt.load("tiny")
    assert [entry.name for entry in caching.entries()] == ["tiny.gz (unfinished, can be resumed)"]
    samples.assert_same(wt.load("tiny"))
    assert server.log[-1] == ("/tiny.gz", 9 if ranges else len(MODEL))
    assert files_in(cache) == ["tiny.gz"]


@pytest.mark.parametrize("kept", [MODEL, MODEL + b"more", b"other bytes"], ids=len)
def test_whatever_an_earlier_run_left_the_file_comes_out_right(server, cache, kept):
    (cache / "wordturn-downloads").mkdir(parents=True)
    (cache / "wordturn-downloads" / ".tiny.gz.part").write_bytes(kept)
    samples.assert_same(wt.load("tiny"))
    assert bool(server.log) == (kept != MODEL)


@pytest.mark.parametrize("fault", [{"shift": 4}, {"shift": -4}, {"most": 3}, {"body": MODEL[::-1]}])
def test_other_bytes_are_never_joined_on(server, cache, fault):
    server.faults["/tiny.gz"] = [{"cut": 9}, fault]
    with pytest.raises(wt.DownloadError, match="checksum is wrong"):
        wt.load("tiny")
    assert not files_in(cache)
    samples.assert_same(wt.load("tiny"))


@pytest.mark.parametrize("fault", ["checksum is wrong", "answered 404", "cannot be reached"])
def test_a_failure_is_named_and_leaves_no_bad_file(server, cache, fault):
    for path in ("/tiny.gz", FIRST):
        server.files[path] += b"\n"
        if fault == "answered 404":
            del server.files[path]
    if fault == "cannot be reached":
        server.stop()
    with pytest.raises(wt.DownloadError, match=f"{fault}.*by hand.*WORDTURN_DATA"):
        wt.load_dataset("bats")
    with pytest.raises(wt.DownloadError, match=f"{fault}.*by hand"):
        wt.load("tiny")
    assert not files_in(cache)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_certificate_is_refused_until_its_authority_is_named(
    request, tmp_path, monkeypatch, variable
):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    right, wrong = (Server(authority.issue_cert(host)) for host in ("127.0.0.1", "other.test"))
    request.addfinalizer(right.stop)
    request.addfinalizer(wrong.stop)
    publish(right, monkeypatch)
    with pytest.raises(wt.DownloadError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        wt.load("tiny")
    monkeypatch.setenv(variable, str(tmp_path / "authority.pem"))
    samples.assert_same(wt.load("tiny"))
    publish(wrong, monkeypatch)
    with pytest.raises(wt.DownloadError, match="certificate is not trusted"):
        wt.load_dataset("bats")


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


def test_reproduce_goes_on_without_a_dataset(glove_file):
    report = wt.reproduce(wt.load(glove_file, limit=3000))
    assert {row["dataset"] for row in report.rows} == {"google"}
    assert report.to_json().count("is left out. Cannot download") == 2
