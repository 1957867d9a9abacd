"""Reading models from a Hugging Face hub on loopback, and from that library's cache."""

import json

import numpy as np
import pytest
import samples
from huggingface_hub import constants
from loopback import Server, server_fixture, waits_fixture  # noqa: F401
from safetensors.numpy import save
from samples import MATRIX, WORDS, assert_same

import wordturn as wt

ABOUT = "/api/models/owner/model/revision/main"
FIRST, SECOND = "1" * 40, "2" * 40
SHARDED = {
    "model.safetensors.index.json": json.dumps({"weight_map": {"wte.weight": "1.st"}}).encode(),
    "1.st": save({"wte.weight": MATRIX}),
    "tokenizer.json": samples.wordpiece(),
}


def single(matrix):
    tensors = {"layer.weight": np.zeros((500, 500), np.float32), "shared.weight": matrix}
    return {"model.safetensors": save(tensors), "tokenizer.json": samples.wordpiece()}


def publish(server, commit, files):
    about = {"sha": commit, "siblings": [{"rfilename": name} for name in files]}
    server.files[ABOUT] = json.dumps(about).encode()
    server.files |= {f"/owner/model/resolve/{commit}/{name}": data for name, data in files.items()}


@pytest.fixture(autouse=True)
def keep(server, cache, tmp_path, monkeypatch):
    """Start the hub. The value puts files in huggingface_hub's own cache."""
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    publish(server, FIRST, single(MATRIX))

    def keep(files):
        placed = {f"snapshots/{FIRST}/{name}": content for name, content in files.items()}
        for name, content in {**placed, "refs/main": FIRST.encode()}.items():
            path = tmp_path / "hub/models--owner--model" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    return keep


def test_only_the_table_is_downloaded_and_only_once(server):
    assert_same(wt.load("hf:owner/model"))
    assert sum(size for _, size in server.log) < 2000
    server.log.clear()
    assert_same(wt.load("hf:owner/model"))
    assert len(server.log) == 1
    publish(server, SECOND, single(-MATRIX))
    assert_same(wt.load("hf:owner/model"), WORDS, -MATRIX)
    server.stop()
    assert_same(wt.load("hf:owner/model"), WORDS, -MATRIX)


@pytest.mark.parametrize("ranges", [True, False])
def test_rate_limits_and_cuts_are_survived(server, ranges):
    server.ranges = ranges
    server.faults = {path: [{"status": 429}, {"cut": 3}] * 3 for path in server.files}
    assert_same(wt.load("hf:owner/model"))


def test_a_busy_hub_does_not_hold_up_a_cached_model(server, waits):
    wt.load("hf:owner/model")
    server.faults[ABOUT] = [{"status": 429, "wait": "60"}] * 9
    assert_same(wt.load("hf:owner/model"))
    assert not waits


@pytest.mark.parametrize("files", [single(MATRIX), SHARDED], ids=["single", "sharded"])
def test_the_hub_librarys_own_copy_serves_offline(server, keep, monkeypatch, files):
    keep(files)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_same(wt.load("hf:owner/model"))
    assert not server.headers


def test_an_outdated_copy_is_passed_over(server, keep):
    keep(single(MATRIX))
    publish(server, SECOND, single(-MATRIX))
    assert_same(wt.load("hf:owner/model"), WORDS, -MATRIX)


def test_only_what_the_copy_lacks_is_asked_for(server, keep):
    keep({name: content for name, content in SHARDED.items() if name != "1.st"})
    publish(server, FIRST, SHARDED)
    assert_same(wt.load("hf:owner/model", cache=False))
    assert {path.split("/")[-1] for path, _ in server.log} == {"main", "1.st"}
    server.stop()
    with pytest.raises(wt.DownloadError, match=r"no cached copy of 1\.st"):
        wt.load("hf:owner/model")


@pytest.mark.parametrize(("disabled", "sent"), [(False, "Bearer hf_test"), (True, None)])
def test_only_the_token_is_sent_unless_disabled(server, tmp_path, monkeypatch, disabled, sent):
    (tmp_path / "netrc").write_text("default login someone password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server.faults[ABOUT] = [{"status": 302}]
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", disabled)
    wt.load("hf:owner/model")
    assert {headers["Authorization"] for headers in server.headers} == {sent}


def test_a_redirect_to_another_server_carries_no_token(server, monkeypatch, request):
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    other = Server()
    request.addfinalizer(other.stop)
    other.files, server.faults[ABOUT] = server.files, [{"status": 302, "to": other.url + ABOUT}]
    wt.load("hf:owner/model")
    assert [headers["Authorization"] for headers in other.headers] == [None]


@pytest.mark.parametrize("fault", [{"shift": 4}, {"body": single(-MATRIX)["model.safetensors"]}])
def test_a_table_of_the_wrong_bytes_is_never_cached(server, fault):
    server.faults[f"/owner/model/resolve/{FIRST}/model.safetensors"] = [{}, {}, fault]
    with pytest.raises(wt.DownloadError, match=r"wrong part|file changed"):
        wt.load("hf:owner/model")
    assert_same(wt.load("hf:owner/model"))


def test_failures_say_what_to_do(server, cache, cli):
    with pytest.raises(wt.DownloadError, match="Check the name"):
        wt.load("hf:owner/other")
    server.faults[f"/owner/model/resolve/{FIRST}/tokenizer.json"] = [{"cut": 0}] * 9
    with pytest.raises(wt.DownloadError, match="transfer was cut"):
        wt.load("hf:owner/model")
    server.faults[ABOUT] = [{"status": 429}] * 9
    with pytest.raises(wt.DownloadError, match=r"rate limit.*Try again in"):
        wt.load("hf:owner/model")
    assert not [path for path in cache.rglob("*") if path.is_file()]
    server.stop()
    run = cli("evaluate")
    assert run.status == 1
    assert "no cached copy. Connect to the network" in run.err
