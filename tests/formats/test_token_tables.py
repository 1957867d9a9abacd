import json

import numpy as np
import pytest
import samples
from safetensors.numpy import save
from samples import MATRIX, WORDS, assert_same
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

import wordturn as wt
from wordturn.encoders import composable, with_words
from wordturn.formats.repositories import Folder
from wordturn.vectors import refuse_bare_model


def numbered(*tokens):
    return {token: index for index, token in enumerate(tokens)}


def tokenizer_json(model, decoder=None, special=(), added=()):
    tokenizer = Tokenizer(model)
    if decoder:
        tokenizer.decoder = decoder
    tokenizer.add_special_tokens(list(special))
    tokenizer.add_tokens(list(added))
    return {"tokenizer.json": tokenizer.to_str().encode()}


BEIJING = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str("北京")[0][0]
BYTE_TOKENS = "king", "Ġking", "ĠcafÃ©", "ĠÃ", "Ġ", "ĠĊ", BEIJING, BEIJING[:4]
PIECES = [(token, 0) for token in ["▁<s>", "▁", "s", "▁king", "北京", "上海", "▁上海", "ั"]]
WORD_PIECES = numbered("[CLS]", "[", "##s", "king", ".", "##京")

TOKENIZERS = {
    "WordPiece": (
        tokenizer_json(
            models.WordPiece(WORD_PIECES), decoders.WordPiece(), [], ["new york", "  ", "<think>"]
        ),
        {1: "[", 3: "king", 4: ".", 6: "new york"},
    ),
    "byte-level BPE": (
        tokenizer_json(models.BPE(numbered(*BYTE_TOKENS), []), decoders.ByteLevel()),
        {1: "king", 2: "café", 6: "北京"},
    ),
    "byte-level BPE, with no decoder": (
        tokenizer_json(models.BPE(numbered(*BYTE_TOKENS), [])),
        {1: "king", 2: "café", 6: "北京"},
    ),
    "SentencePiece": (
        tokenizer_json(models.Unigram(PIECES), decoders.Metaspace(), ["▁<s>"]),
        {3: "king", 4: "北京", 6: "上海"},
    ),
    "SentencePiece, with no decoder": (
        tokenizer_json(models.Unigram(PIECES), None, ["▁<s>"]),
        {3: "king", 4: "北京", 6: "上海"},
    ),
    "SentencePiece, converted from WordPiece": (
        tokenizer_json(models.Unigram(PIECES), decoders.WordPiece(), ["▁<s>"]),
        {3: "king", 4: "北京", 6: "上海"},
    ),
    "BPE, as in CLIP": (
        tokenizer_json(
            models.BPE(numbered("king", "king</w>", "cafÃ©</w>"), [], end_of_word_suffix="</w>"),
            decoders.ByteLevel(),
        ),
        {1: "king", 2: "café"},
    ),
}


def model(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("kind", TOKENIZERS)
def test_only_whole_words_are_kept(tmp_path, kind):
    files, words = TOKENIZERS[kind]
    weights = save(
        {
            "bert.embeddings.position_embeddings.weight": -MATRIX,
            "bert.embeddings.word_embeddings.weight": MATRIX,
        }
    )
    model(tmp_path, {**files, "model.safetensors": weights})
    for source in (tmp_path, tmp_path / "model.safetensors"):
        assert_same(wt.load(source), words.values(), MATRIX[list(words)])
    assert f"({kind.split(',')[0]})" in wt.info(tmp_path).rows[0]["format"]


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
                "tokenizer.json": samples.wordpiece(),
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
                "tokenizer.json": samples.wordpiece(),
            },
            "more tokens than",
        ),
        (
            {"model.safetensors": save({"wte.weight": MATRIX}), "tokenizer.json": b'{"model": {}}'},
            "cannot read tokenizer.json",
        ),
        (
            {
                "model.safetensors": save({"wte.weight": MATRIX})[:-1],
                "tokenizer.json": samples.wordpiece(),
            },
            "truncated",
        ),
    ],
)
def test_broken_models(tmp_path, files, cause):
    with pytest.raises(wt.FileError, match=cause):
        wt.load(model(tmp_path, files))


def with_tensors(folder, tensors, **config):
    files = {"tokenizer.json": samples.wordpiece(), "config.json": json.dumps(config).encode()}
    return model(folder, {**files, "model.safetensors": save(tensors)})


@pytest.mark.parametrize(
    "name",
    [
        "backbone.embeddings.weight",
        "backbone.embedding.weight",
        "rwkv.embeddings.weight",
        "emb.weight",
        "transformer.token_embeddings.weight",
    ],
)
def test_the_tables_of_mamba_rwkv_and_openelm(tmp_path, name):
    others = {"position_embeddings.weight": -MATRIX, "head.weight": -MATRIX}
    assert_same(wt.load(with_tensors(tmp_path, {name: MATRIX, **others})))


def test_the_tokenizers_size_picks_among_several_tables(tmp_path):
    tensors = {
        "a.embed_tokens.weight": MATRIX[:4],
        "b.embed_tokens.weight": np.concatenate([-MATRIX, MATRIX]),
        "text.embed_tokens.weight": MATRIX,
        "tied.embed_tokens.weight": MATRIX,
    }
    assert_same(wt.load(with_tensors(tmp_path, tensors)))
    with_tensors(tmp_path, {**tensors, "c.embed_tokens.weight": -MATRIX})
    with pytest.raises(wt.FileError, match=r"several matrices.*::tensor=c\.embed_tokens\.weight"):
        wt.load(tmp_path)
    assert_same(wt.load(f"{tmp_path}::tensor=c.embed_tokens.weight"), WORDS, -MATRIX)
    with pytest.raises(wt.FileError, match="Did you mean"):
        wt.load(f"{tmp_path}::tensor=c.embed_token.weight")
    with pytest.raises(wt.ArgumentError, match="takes one of"):
        wt.load(f"{tmp_path}::outputs")


def test_the_unembedding_matrix(tmp_path):
    table = {"wte.weight": MATRIX, "h.0.output.weight": MATRIX[:2]}
    with_tensors(tmp_path, {**table, "lm_head.weight": -MATRIX})
    for source in (tmp_path, f"hf:{tmp_path}", tmp_path / "model.safetensors"):
        assert_same(wt.load(f"{source}::output"), WORDS, -MATRIX)
    assert_same(wt.load(tmp_path))
    with_tensors(tmp_path, table)
    with pytest.warns(wt.WordturnWarning, match="tied"):
        assert_same(wt.load(f"{tmp_path}::output"))
    with_tensors(tmp_path, table, tie_word_embeddings=False)
    with pytest.raises(wt.FileError, match="does not tie"):
        wt.load(f"{tmp_path}::output")


def test_a_table_says_that_it_uses_no_device(tmp_path):
    for source in (with_tensors(tmp_path, {"wte.weight": MATRIX}), (WORDS, MATRIX)):
        with pytest.warns(wt.WordturnWarning, match="device is not used"):
            wt.load(source, device="cpu")


def test_a_limit_reads_the_rest_of_the_table_only_to_compose(tmp_path, monkeypatch):
    tokens = ["[UNK]", "king", *(f"w{number}" for number in range(500)), "##s"]
    table = np.random.default_rng(0).normal(size=(len(tokens), 64)).astype(np.float32)
    model(
        tmp_path,
        {
            "tokenizer.json": samples.wordpiece(tokens),
            "model.safetensors": save({"wte.weight": table}),
        },
    )
    spans, read = [], Folder.read
    monkeypatch.setattr(Folder, "read", lambda *given: spans.extend(given[2:]) or read(*given))
    vectors = wt.load(tmp_path, limit=3)
    assert composable(vectors, ["kings", "queen"]) == {"kings"}
    assert max(map(len, spans)) == table[:4].nbytes
    composed = with_words(vectors, ["kings"], compose=True)
    np.testing.assert_allclose(composed["kings"], table[[1, -1]].mean(axis=0), rtol=1e-6)


def test_a_token_table_is_called_one(tmp_path):
    with_tensors(tmp_path, {"wte.weight": MATRIX, "lm_head.weight": -MATRIX})
    for suffix in ("", "::table"):
        assert_same(vectors := wt.load(f"{tmp_path}{suffix}"))
        assert vectors.name == f"the token table of {tmp_path.name}"
        assert vectors.name in wt.info(vectors).signature
    assert wt.load(f"{tmp_path}::table::centre").name == f"{vectors.name}::centre"
    assert wt.load(f"{tmp_path}::output").name == f"{tmp_path.name}::output"
    # A static model is nothing but its table.
    assert wt.load(with_tensors(tmp_path, {"embeddings": MATRIX})).name == tmp_path.name


@pytest.mark.parametrize("steps", ["", "::centre"])
def test_a_bare_name_is_refused_where_the_model_may_be_meant(tmp_path, steps):
    advice = r"::sentence'.*::layer=N'.*::table'"
    plain = with_tensors(tmp_path / "plain", {"wte.weight": MATRIX})
    sentences = with_tensors(tmp_path / "sentences", {"wte.weight": MATRIX})
    (sentences / "modules.json").write_text('[{"type": "Transformer", "path": ""}]')
    for _ in ("read", "cached"):
        refuse_bare_model(wt.load(f"{plain}{steps}"))
        with pytest.raises(wt.ArgumentError, match=advice):
            refuse_bare_model(wt.load(f"{plain}{steps}"), gate=True)
        with pytest.raises(wt.ArgumentError, match=advice):
            refuse_bare_model(wt.load(f"{sentences}{steps}"))
        refuse_bare_model(wt.load(f"{sentences}::table{steps}"), gate=True)
