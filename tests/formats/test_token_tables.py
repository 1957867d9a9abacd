import json

import numpy as np
import pytest
import samples
from huggingface_hub import constants
from safetensors.numpy import save
from samples import MATRIX, WORDS, assert_same

import wordturn as wt

TOKENIZERS = {
    "WordPiece": (
        {"model": {"vocab": dict(zip(["[CLS]", "[", "##s", "king", "é"], range(5), strict=True))}},
        {1: "[", 3: "king", 4: "é"},
    ),
    "byte-level BPE": (
        {
            "model": {
                "vocab": dict(
                    zip(["king", "Ġking", "ĠcafÃ©", "ĠÃ", "Ġ", "ĠĊ"], range(6), strict=True)
                )
            },
            "decoder": {"type": "ByteLevel"},
        },
        {1: "king", 2: "café"},
    ),
    "SentencePiece": (
        {
            "model": {"vocab": [[token, 0] for token in ["▁<s>", "▁", "s", "▁king"]]},
            "added_tokens": [{"id": 0, "special": True}],
        },
        {3: "king"},
    ),
    "BPE": (
        {"model": {"vocab": {"ki": 0, "king</w>": 1}, "end_of_word_suffix": "</w>"}},
        {1: "king"},
    ),
}


def model(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("kind", TOKENIZERS)
def test_only_whole_words_are_kept(tmp_path, kind):
    spec, words = TOKENIZERS[kind]
    weights = save(
        {
            "bert.embeddings.position_embeddings.weight": -MATRIX,
            "bert.embeddings.word_embeddings.weight": MATRIX,
        }
    )
    model(tmp_path, {"tokenizer.json": json.dumps(spec).encode(), "model.safetensors": weights})
    for source in (tmp_path, tmp_path / "model.safetensors"):
        assert_same(wt.load(source), words.values(), MATRIX[list(words)])
    assert kind in wt.info(tmp_path).rows[0]["format"]


def test_half_precision_and_shards(tmp_path):
    exact = (MATRIX * 16).round() / 16
    name = "model.embed_tokens.weight"
    index = json.dumps(
        {"weight_map": {"lm_head.weight": "absent.safetensors", name: "2.safetensors"}}
    )
    for shard in (
        save({name: exact.astype(np.float16)}),
        samples.bfloat16_safetensors(name, exact),
    ):
        model(
            tmp_path,
            {
                "vocab.txt": samples.text(WORDS),
                "model.safetensors.index.json": index.encode(),
                "2.safetensors": shard,
            },
        )
        assert_same(wt.load(tmp_path, cache=False), WORDS, exact)


def test_model2vec(tmp_path):
    mapping, weights = np.arange(8) % 3, np.arange(1, 9, dtype=np.float32)
    tensors = save({"embeddings": MATRIX[:3], "mapping": mapping, "weights": weights})
    model(tmp_path / "plain", {"tokenizer.json": samples.wordpiece(), "model.safetensors": tensors})
    assert_same(wt.load(tmp_path / "plain"), WORDS, MATRIX[mapping] * weights[:, None])
    nested = {
        "tokenizer.json": samples.wordpiece(),
        "model.safetensors": save({"embedding.weight": MATRIX}),
    }
    model(tmp_path / "0_StaticEmbedding", nested)
    assert_same(wt.load(tmp_path))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "has no model.safetensors"),
        ({"model.safetensors": b"version https://git-lfs.github.com/spec/v1\n"}, "git-LFS"),
        ({"model.safetensors": save({"conv.weight": MATRIX})}, "has no token table"),
        ({"model.safetensors": save({"wte.weight": MATRIX})}, "has no tokenizer.json"),
        (
            {
                "model.safetensors": save({"wte.weight": MATRIX[:4]}),
                "vocab.txt": samples.text(WORDS),
            },
            "more tokens than",
        ),
        ({"model.safetensors": save({"wte.weight": MATRIX})[:-1], "vocab.txt": b"a"}, "truncated"),
    ],
)
def test_broken_models(tmp_path, files, cause):
    with pytest.raises(wt.FileError, match=cause):
        wt.load(model(tmp_path, files))


@pytest.fixture
def publish(server, cache, tmp_path, monkeypatch):
    """A hub on loopback."""
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)

    def publish(commit, matrix):
        tensors = {"layer.weight": np.zeros((500, 500), np.float32), "shared.weight": matrix}
        files = {"model.safetensors": save(tensors), "tokenizer.json": samples.wordpiece()}
        about = {"sha": commit, "siblings": [{"rfilename": name} for name in files]}
        server.files["/api/models/owner/model/revision/main"] = json.dumps(about).encode()
        server.files |= {
            f"/owner/model/resolve/{commit}/{name}": data for name, data in files.items()
        }

    publish("first", MATRIX)
    return publish


def test_only_the_table_is_downloaded_and_only_once(server, publish):
    assert_same(wt.load("hf:owner/model"))
    assert sum(size for _, size in server.log) < 2000
    server.log.clear()
    assert_same(wt.load("hf:owner/model"))
    assert len(server.log) == 1
    publish("second", -MATRIX)
    assert_same(wt.load("hf:owner/model"), WORDS, -MATRIX)
    server.stop()
    assert_same(wt.load("hf:owner/model"), WORDS, -MATRIX)


def test_a_server_that_ignores_ranges(server, publish):
    server.ranges = False
    assert_same(wt.load("hf:owner/model"))


def test_the_hub_librarys_own_copy_serves_offline(server, publish, tmp_path):
    folder = tmp_path / "hub/models--owner--model"
    (folder / "snapshots").mkdir(parents=True)
    model(folder, {"refs/main": b"abc"})
    model(
        folder / "snapshots/abc",
        {"model.safetensors": save({"wte.weight": MATRIX}), "tokenizer.json": samples.wordpiece()},
    )
    server.stop()
    assert_same(wt.load("hf:owner/model"))


def test_failures_say_what_to_do(server, publish, cache, cli):
    with pytest.raises(wt.DownloadError, match="Check the name"):
        wt.load("hf:owner/other")
    server.cut.add("/owner/model/resolve/first/tokenizer.json")
    with pytest.raises(wt.DownloadError, match="transfer was cut"):
        wt.load("hf:owner/model")
    assert not [path for path in cache.rglob("*") if path.is_file()]
    server.stop()
    run = cli("evaluate")
    assert run.status == 1
    assert "no cached copy. Connect to the network" in run.err
