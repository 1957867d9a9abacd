import shutil

import pytest
from loopback import server_fixture  # noqa: F401

import wordturn as wt
from wordturn.datasets.catalogue import CATALOGUE, checksums, locate


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.address])
def test_the_reference_copy_downloads_under_the_pinned_checksums(
    name, data, server, cache, monkeypatch
):
    entry = CATALOGUE[name]
    assert locate(name) == data / entry.path
    files = {file: (data / file).read_bytes() for file in checksums(entry.path)}
    server.files |= {f"/{file}": content for file, content in files.items()}
    monkeypatch.setitem(CATALOGUE, name, entry._replace(address=f"{server.url}/{entry.path}"))
    monkeypatch.delenv("WORDTURN_DATA")
    assert locate(name).exists()
    assert len(server.log) == len(files)
    if name not in ("bats", "semeval"):
        lines = [line for content in files.values() for line in content.splitlines()]
        assert sum(not line.startswith(b":") for line in lines) == entry.size


def test_a_named_dataset_reads_only_its_own_files(data, tmp_path, monkeypatch):
    folder = shutil.copytree(data / "BATS_3.0", tmp_path / "BATS_3.0")
    folder.chmod(0o700)
    (folder / "stray.json").write_text('[["man", "woman"], ["king", "queen"]]')
    monkeypatch.setenv("WORDTURN_DATA", str(tmp_path))
    assert len(wt.load_dataset("bats")) == 98_000
    with pytest.warns(wt.WordturnWarning, match=r"all 41 were read: 'stray\.json', besides"):
        assert len(wt.load_dataset(folder)) == 98_002
