"""`info --verify` and `datasets`."""

import json
import socket
from pathlib import Path

import pytest
from samples import MATRIX, WORDS

import wordturn as wt
from wordturn.datasets.catalogue import CATALOGUE

VERSION_1 = Path(__file__).parents[1] / "formats" / "data" / "version-1.wt"


@pytest.mark.parametrize("limit", [[], ["--limit", 1]])
def test_verify_finds_one_changed_bit(cli, limit):
    wt.save((WORDS, MATRIX), "v.wt")
    assert "Verified" in cli("info", "v.wt", "--verify", *limit).out
    content = bytearray(Path("v.wt").read_bytes())
    content[4096 + MATRIX.nbytes - 4] ^= 1
    Path("v.wt").write_bytes(content)
    assert cli("info", "v.wt", *limit).status == 1
    run = cli("info", "v.wt", "--verify", *limit)
    assert (run.status, run.out) == (1, "")
    assert "has changed" in run.err


@pytest.mark.parametrize(
    ("vectors", "cause"), [(VERSION_1, "version 1 store"), ({"a": [1]}, "not in a store")]
)
def test_verify_says_how_to_get_a_hash_and_that_works(vectors, cause, tmp_path):
    with pytest.raises(wt.FileError, match=rf"{cause}.*no hash.*wt\.save"):
        wt.info(vectors, verify=True)
    wt.save(vectors, tmp_path / "new.wt")
    assert wt.info(tmp_path / "new.wt", verify=True).rows[0]["verified"] is True


def test_datasets_lists_every_name_offline_within_80_columns(cli, monkeypatch):
    monkeypatch.delenv("WORDTURN_DATA", raising=False)
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("used the network"))
    run = cli("datasets", "--json", "list.json")
    rows = {row["name"]: row for row in json.loads(Path("list.json").read_text())["rows"]}
    assert list(rows) == list(CATALOGUE)
    assert (rows["ca8"]["size"], rows["ca8"]["licence"]) == (17_813, "Apache-2.0")
    assert all(f"\n{name} " in run.out for name in rows)
    assert max(map(len, run.out.splitlines())) <= 80
    assert "continued" not in run.out
