"""Static models, bare SentencePiece files, and tokens that were added after training."""

import io
import json
import sys
from itertools import permutations

import numpy as np
import pytest
import sentencepiece
import tiny_transformers as tiny
import torch
import transformers
from model2vec import StaticModel
from numpy.testing import assert_allclose, assert_array_equal
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tiny_transformers import encode

import wordturn as wt
from wordturn.encoders import with_words

NEW = ["kings", "new york"]


@pytest.fixture
def parts():
    tokenizer = tiny.TOKENIZERS["wordpiece"]().backend_tokenizer
    shape = tokenizer.get_vocab_size(), 8
    return tokenizer, np.random.default_rng(0).normal(size=shape).astype(np.float32)


def static_model(parts, *later):
    return SentenceTransformer(modules=[modules.StaticEmbedding(*parts), *later], device="cpu")


def assert_as_encoded(source, model):
    """Stored rows and composed ones must both be what the model gives."""
    vectors = with_words(wt.load(source), NEW, compose=True)
    assert vectors.words == tiny.WORDS + NEW
    assert_allclose(np.asarray(vectors.matrix), model.encode(vectors.words), atol=1e-5)


@pytest.mark.parametrize("normalize", [False, True])
def test_model2vec_gives_stored_and_composed_words_alike(parts, tmp_path, normalize):
    model = StaticModel(parts[1], parts[0], normalize=normalize)
    model.save_pretrained(tmp_path)
    for source in (model, tmp_path, f"{tmp_path}::sentence"):
        assert_as_encoded(source, model)


def test_a_static_models_dense_layers_are_applied(parts, tmp_path):
    plain = modules.Dense(5, 3, bias=False, activation_function=torch.nn.Identity())
    model = static_model(parts, modules.Dense(8, 5), plain, modules.Normalize())
    model.save(folder := str(tmp_path / "model"), create_model_card=False)
    wt.save(folder, tmp_path / "kept.wt")
    for source in (model, folder, f"{folder}::sentence", tmp_path / "kept.wt"):
        assert_as_encoded(source, model)
    with pytest.raises(wt.ArgumentError, match="static model, which has no layers"):
        wt.load(f"{folder}::layer=0")


def test_a_module_that_only_its_library_can_run_is_not_ignored(parts, tmp_path):
    model = static_model(parts, modules.Dense(8, 5, activation_function=torch.nn.GELU()))
    model.save(str(tmp_path), create_model_card=False)
    with pytest.raises(wt.FileError, match=r"GELU.*::sentence, or ::tensor=embedding\.weight"):
        wt.load(tmp_path)
    assert_as_encoded(f"{tmp_path}::sentence", model)
    assert wt.load(f"{tmp_path}::tensor=embedding.weight").dimensions == 8


def test_sentence_names_the_package_that_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(wt.WordturnError, match=r"package sentence-transformers.*pip install"):
        wt.load(f"{tiny.save('bert', tmp_path)}::sentence")


@pytest.mark.parametrize("kind", ["t5", "siglip"])
def test_a_model_with_only_a_sentencepiece_file(tmp_path, kind):
    (tiny.save if kind == "t5" else tiny.save_nested)(kind, tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    settings = {"tokenizer_class": f"{kind.capitalize()}Tokenizer", "extra_ids": 0}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=map(" ".join, permutations([*tiny.WORDS, "s"], 2)),
        model_writer=(trained := io.BytesIO()),
        **{"vocab_size": 39, "hard_vocab_limit": False, "minloglevel": 2},
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    (tmp_path / "spiece.model").write_bytes(trained.getvalue())
    table, pieces = wt.load(tmp_path), sentencepiece.SentencePieceProcessor()
    pieces.load(str(tmp_path / "spiece.model"))
    marked = map(pieces.id_to_piece, range(len(pieces)))
    assert table.words == [piece[1:] for piece in marked if piece[0] == "▁" and piece[1:]]
    assert "king" in table
    before = len(pieces.encode("new"))
    expected = tiny.hidden_states(tmp_path, ["new king", "new kings"], before, 1)[1]
    found = encode(f"{tmp_path}::layer=1::template=new {{}}", ["king", "kings"])
    assert_allclose(found, expected, atol=1e-5)
    (tmp_path / "spiece.model").write_bytes(trained.getvalue()[:50])
    with pytest.raises(wt.FileError, match="transformers cannot read the tokenizer"):
        wt.load(tmp_path)


def test_the_advice_for_an_added_token_with_no_row_works(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny.save("bert", tmp_path))
    before = wt.load(tmp_path)
    tokenizer.add_tokens(["covid"])
    tokenizer.save_pretrained(tmp_path)
    with pytest.warns(wt.WordturnWarning, match=r"1 added token \('covid'\).*resize_token_emb"):
        assert_array_equal(wt.load(tmp_path).matrix, before.matrix)
    made = np.isfinite(encode(f"{tmp_path}::layer=1", ["covid", "king"])).all(axis=1)
    assert made.tolist() == [False, True]
    model = transformers.AutoModel.from_pretrained(tmp_path)
    model.resize_token_embeddings(len(tokenizer))
    model.save_pretrained(tmp_path)
    assert wt.load(tmp_path).words == [*before.words, "covid"]
