"""Reading models from a Hugging Face hub on loopback, and from that library's cache."""

import json
import re

import numpy as np
import pytest
import samples
import tiny_transformers as tiny
from gensim.models import KeyedVectors
from huggingface_hub import snapshot_download
from loopback import mock_hub_fixture, server_fixture  # noqa: F401
from numpy.testing import assert_array_equal
from safetensors.numpy import save
from samples import MATRIX, WORDS, assert_same

import wordturn as wt
from wordturn.support.hub import HubModel

MODEL = "hf:owner/model"
ABOUT = "/api/models/owner/model/revision/main"
FIRST, SECOND = "1" * 40, "2" * 40
WEIGHTS = f"/owner/model/resolve/{FIRST}/model.safetensors"
SHARDED = {
    "model.safetensors.index.json": json.dumps({"weight_map": {"wte.weight": "1.st"}}).encode(),
    "1.st": save({"wte.weight": MATRIX}),
    "tokenizer.json": samples.wordpiece(),
}


def single(matrix):
    tensors = {"layer.weight": np.zeros((500, 500), np.float32), "shared.weight": matrix}
    return {"model.safetensors": save(tensors), "tokenizer.json": samples.wordpiece()}


@pytest.fixture(autouse=True)
def _published(mock_hub):
    mock_hub.publish(single(MATRIX))


def test_only_the_table_is_downloaded_and_only_once(server, mock_hub):
    assert_same(wt.load(MODEL))
    assert sum(size for _, size in server.log) < 2000
    server.log.clear()
    assert_same(wt.load(f"{MODEL}::table"))
    assert len(server.log) == 1
    mock_hub.publish(single(-MATRIX), SECOND)
    assert_same(wt.load(MODEL), WORDS, -MATRIX)
    server.stop()
    assert_same(wt.load(MODEL), WORDS, -MATRIX)


def test_a_table_comes_in_several_requests_past_rate_limits_and_cuts(server, monkeypatch):
    monkeypatch.setattr("wordturn.support.hub.RANGE_BYTES", 50)
    server.faults = {ABOUT: [{"status": 429}] * 2, WEIGHTS: [{"status": 503}, {"cut": 3}, {}] * 4}
    assert_same(wt.load(MODEL))


def test_a_busy_hub_does_not_hold_up_a_cached_model(server, mock_hub):
    wt.load(MODEL)
    server.faults[ABOUT] = [{"status": 429}] * 9
    assert_same(wt.load(MODEL))
    assert not mock_hub.waits


@pytest.mark.parametrize("files", [single(MATRIX), SHARDED], ids=["single", "sharded"])
def test_the_hub_librarys_own_copy_serves_offline(server, mock_hub, files):
    mock_hub.publish(files)
    snapshot_download("owner/model")
    mock_hub.go_offline()
    assert_same(wt.load(MODEL))
    assert not server.headers


def test_an_outdated_copy_is_passed_over_and_still_serves_offline(mock_hub):
    snapshot_download("owner/model")
    mock_hub.publish(single(-MATRIX), SECOND)
    assert_same(wt.load(MODEL), WORDS, -MATRIX)
    mock_hub.go_offline()
    assert_same(wt.load(MODEL, cache=False))


def test_only_what_the_copy_lacks_is_asked_for(server, mock_hub):
    mock_hub.publish(SHARDED)
    snapshot_download("owner/model", ignore_patterns="1.st")
    server.log.clear()
    assert_same(wt.load(MODEL, cache=False))
    assert {path.split("/")[-1] for path, _ in server.log if "/resolve/" in path} == {"1.st"}
    server.stop()
    with pytest.raises(wt.DownloadError, match=r"no cached copy of 1\.st"):
        wt.load(MODEL)


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
@pytest.mark.parametrize("cached_by", ["wordturn", "transformers"])
def test_a_cached_model_runs_offline(server, mock_hub, tmp_path, choice, cached_by):
    folder = tiny.save("bert", tmp_path / "bert")
    for unneeded in ("training_args.json", "notes.txt"):
        (folder / unneeded).write_text("{}")
    mock_hub.publish(folder)
    if cached_by == "wordturn":
        wt.load(f"{MODEL}::{choice}", cache=False)
    else:
        snapshot_download("owner/model", ignore_patterns=["training_args.json", "notes.txt"])
    mock_hub.go_offline()
    assert_array_equal(wt.load(f"{MODEL}::{choice}").matrix, wt.load(f"{folder}::{choice}").matrix)
    assert not server.headers


def test_a_model_keeps_to_the_commit_at_which_it_was_opened(mock_hub):
    model = HubModel("owner/model")
    mock_hub.publish(single(-MATRIX), SECOND)
    assert_same(wt.load(model.download(["*"])))


@pytest.mark.parametrize("ranges", [True, False])
def test_a_reply_of_the_wrong_length_is_never_cached(server, ranges):
    server.ranges = ranges
    server.faults[WEIGHTS] = [{}, {}, {"most": 7}]
    with pytest.raises(wt.DownloadError, match=r"wrong part.*hf download owner/model"):
        wt.load(MODEL)
    server.ranges, server.faults = True, {}
    assert_same(wt.load(MODEL))


@pytest.mark.parametrize("suffix", ["", "::model.safetensors"])
@pytest.mark.parametrize("status", [401, 403])
def test_a_gated_model_says_to_accept_its_terms(server, status, suffix):
    server.faults[WEIGHTS] = [{"status": status, "headers": {"X-Error-Code": "GatedRepo"}}] * 9
    with pytest.raises(wt.DownloadError, match=r"accept its terms at \S+/owner/model.*HF_TOKEN"):
        wt.load(MODEL + suffix)


def test_failures_say_what_to_do(server, mock_hub, cache, cli):
    with pytest.raises(wt.DownloadError, match="Check the name"):
        wt.load("hf:owner/other")
    server.faults[f"/owner/model/resolve/{FIRST}/tokenizer.json"] = [{"cut": 0}] * 9
    with pytest.raises(wt.DownloadError, match="Check the network"):
        wt.load(MODEL)
    server.faults[ABOUT] = [{"status": 429}] * 9
    with pytest.raises(wt.DownloadError, match=r"rate limit.*Try again in"):
        wt.load(MODEL)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    server.stop()
    run = cli("evaluate")
    assert run.status == 1
    assert re.search(r"no cached copy: .* Check the network", run.err)
    mock_hub.go_offline()
    with pytest.raises(wt.DownloadError, match="HF_HUB_OFFLINE is set"):
        wt.load(f"{MODEL}::layer=1")


def test_a_gensim_model_comes_with_its_arrays_and_nothing_else(mock_hub, server, tmp_path):
    (folder := tmp_path / "repository").mkdir()
    keyed = KeyedVectors(MATRIX.shape[1])
    keyed.add_vectors(WORDS, MATRIX)
    keyed.save(str(folder / "glove.model"), separately=["vectors"])
    (folder / "training.log").write_text("done")
    mock_hub.publish(folder)
    with pytest.raises(wt.FileError, match="name their file") as refused:
        wt.load(MODEL)
    advised = re.search(r"as in (\S+)\. ", str(refused.value))[1]
    assert advised == f"{MODEL}::glove.model"
    assert_same(wt.load(advised))
    assert not [path for path, _ in server.log if path.endswith(".log")]
    with pytest.raises(wt.FileError, match=r"no file 'glove\.modle'.*glove\.model"):
        wt.load(f"{MODEL}::glove.modle")
    server.stop()
    assert_same(wt.load(advised))


def test_fasttext_composes_and_a_matrix_takes_its_word_list(mock_hub, gensim_data):
    model = gensim_data / "lee_fasttext_new.bin"
    listed = samples.text(WORDS)
    mock_hub.publish({"model.bin": model.read_bytes(), "m.npy": samples.npy(), "w[1].txt": listed})
    ours, local = wt.load(f"{MODEL}::model.bin"), wt.load(model)
    assert ours.name == f"{MODEL}::model.bin"
    assert_same(ours, local.words, local.matrix)
    assert_array_equal(*(each.origin.composer(["kingly"]) for each in (ours, local)))
    assert_same(wt.load(f"{MODEL}::m.npy::w[1].txt::dimensions=2"), WORDS, MATRIX[:, :2])
