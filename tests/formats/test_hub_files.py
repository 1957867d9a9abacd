"""Plain word vectors in a repository of a Hugging Face hub on loopback."""

import hashlib
import json
import re

import numpy as np
import pytest
import samples
from gensim.models import KeyedVectors
from huggingface_hub import constants
from loopback import Handler, server_fixture, waits_fixture  # noqa: F401
from samples import MATRIX, WORDS, assert_same

import wordturn as wt

COMMIT = "1" * 40
API = "/api/models/owner/model"


@pytest.fixture
def repository(server, cache, tmp_path, monkeypatch):
    """A folder, and a function that publishes it."""
    address = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    (folder := tmp_path / "repository").mkdir()

    def head(handler):
        body = server.files[handler.path]
        about = {"ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}
        handler.answer(200, {**about, "Content-Length": len(body)})

    def get(handler, answer=Handler.do_GET):
        handler.path = handler.path.partition("?")[0]
        answer(handler)

    def publish():
        files = {file.name: file.read_bytes() for file in folder.iterdir()}
        about = {"id": "owner/model", "sha": COMMIT, "siblings": [{"rfilename": n} for n in files]}
        tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": n} for n in files]
        server.files[f"{API}/revision/main"] = json.dumps(about).encode()
        server.files[f"{API}/tree/{COMMIT}"] = json.dumps(tree).encode()
        server.files |= {f"/owner/model/resolve/{COMMIT}/{n}": files[n] for n in files}

    monkeypatch.setattr(Handler, "do_HEAD", head, raising=False)
    monkeypatch.setattr(Handler, "do_GET", get)
    return folder, publish


def test_a_gensim_model_comes_with_its_arrays_and_nothing_else(repository, server):
    folder, publish = repository
    keyed = KeyedVectors(MATRIX.shape[1])
    keyed.add_vectors(WORDS, MATRIX)
    keyed.save(str(folder / "glove.model"), separately=["vectors"])
    (folder / "training.log").write_text("done")
    publish()
    with pytest.raises(wt.FileError, match="name their file") as refused:
        wt.load("hf:owner/model")
    advised = re.search(r"as in (\S+)\. ", str(refused.value))[1]
    assert advised == "hf:owner/model::glove.model"
    assert_same(wt.load(advised))
    assert not [path for path, _ in server.log if path.endswith(".log")]
    with pytest.raises(wt.FileError, match=r"no file 'glove\.modle'.*glove\.model"):
        wt.load("hf:owner/model::glove.modle")
    server.stop()
    assert_same(wt.load(advised))


def test_fasttext_composes_and_a_matrix_takes_its_word_list(repository, gensim_data):
    folder, publish = repository
    (folder / "model.bin").write_bytes((gensim_data / "lee_fasttext_new.bin").read_bytes())
    np.save(folder / "rows.npy", MATRIX)
    (folder / "listed.txt").write_bytes(samples.text(WORDS))
    publish()
    ours, local = wt.load("hf:owner/model::model.bin"), wt.load(folder / "model.bin")
    assert ours.name == "hf:owner/model::model.bin"
    assert_same(ours, local.words, local.matrix)
    np.testing.assert_array_equal(*(each.origin.composer(["kingly"]) for each in (ours, local)))
    assert_same(wt.load("hf:owner/model::rows.npy::listed.txt::dimensions=2"), WORDS, MATRIX[:, :2])
