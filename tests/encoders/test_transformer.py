import json
import logging
import pickle
import sys
import warnings
from contextlib import nullcontext

import numpy as np
import pytest
import tiny_transformers as tiny
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer, SparseEncoder
from sentence_transformers.sentence_transformer import modules
from tiny_transformers import encode

import wordturn as wt
from wordturn.encoders import running
from wordturn.support import progress

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MIXED = ["kings", "man", "new_york", "queen", "womanly", "girl", "boy", "new york"]


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("kind", "space", "before", "after"),
    [
        ("bert", "", 1, 1),
        ("gpt2", "\n ", 1, 0),
        ("llama", " ", 1, 0),
        ("t5", "", 0, 1),
        ("bart", " ", 1, 1),
    ],
)
def test_a_layer_is_the_mean_over_the_words_own_tokens(
    kind, space, before, after, tmp_path, monkeypatch
):
    monkeypatch.setattr(running, "BATCH_TOKENS", 7)
    folder = tiny.save(kind, tmp_path)
    texts = [space + word.replace("_", " ") for word in MIXED]
    expected = tiny.hidden_states(folder, texts, before, after)
    assert len(expected) == tiny.DEPTH + 1
    for layer in (0, 1, 2, -1):
        assert_allclose(encode(f"hf:{folder}::layer={layer}", MIXED), expected[layer], atol=1e-5)


def test_the_default_words_are_the_tables(bert):
    vectors = wt.load(f"{bert}::layer=1")
    assert vectors.words == wt.load(bert).words == tiny.WORDS
    assert_allclose(vectors.matrix, tiny.hidden_states(bert, tiny.WORDS, 1, 1)[1], atol=1e-5)
    assert_array_equal(pickle.loads(pickle.dumps(vectors)).matrix, vectors.matrix)


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
def test_a_word_that_the_model_cannot_read_gets_no_vector(bert, choice):
    words = ["北京", "king", "", " ", "king " * 40, "\x00", "\udc80"]
    made = np.isfinite(encode(f"{bert}::{choice}", words)).all(axis=1)
    assert made.tolist() == [word == "king" for word in words]


@pytest.mark.parametrize("kind", ["bert", "t5"])
def test_a_partly_unknown_word_is_encoded_with_a_warning_even_from_the_cache(kind, tmp_path):
    folder = tiny.save(kind, tmp_path)
    expected = tiny.hidden_states(folder, ["king 北"], int(kind == "bert"), 1)[1]
    for _ in range(2):
        with pytest.warns(wt.WordturnWarning, match=r"part of 1 word \('king 北'\)"):
            found = encode(f"{folder}::layer=1", ["king 北", "北", "man"])
        assert_allclose(found[:1], expected, atol=1e-5)
        assert np.isnan(found[1]).all()


def test_sentence_runs_the_models_pooling_dense_and_normalising_modules(bert, tmp_path):
    dense = modules.Dense(tiny.WIDTH, 5)
    parts = [modules.Transformer(str(bert)), modules.Pooling(tiny.WIDTH, "cls"), dense]
    model = SentenceTransformer(modules=[*parts, modules.Normalize()], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    words = ["kings", "man", "new york"]
    found = encode(f"{tmp_path}::sentence", words)
    assert found.shape == (3, 5)
    assert_allclose(np.linalg.norm(found, axis=1), 1, atol=1e-6)
    assert_allclose(found, model.encode(words), atol=1e-6)


def test_sentence_without_modules_pools_all_tokens_or_a_decoders_last(bert, tmp_path):
    mean = tiny.hidden_states(bert, ["kings"], 0, 0)[-1]
    assert_allclose(encode(f"{bert}::sentence", ["kings"]), mean, atol=1e-5)
    llama = tiny.save("llama", tmp_path)
    last = tiny.hidden_states(llama, ["king"], 4, 0)[-1]
    assert_allclose(encode(f"{llama}::sentence", ["king", "womanly"])[:1], last, atol=1e-5)


@pytest.mark.parametrize(("kind", "pooling"), [("gpt2", "mean"), ("llama", "lasttoken")])
def test_the_pooling_is_in_the_signature(tmp_path, kind, pooling):
    folder = tiny.save(kind, tmp_path)
    live = SentenceTransformer(str(folder), device="cpu")
    live.tokenizer.pad_token = live.tokenizer.eos_token
    for source in (f"{folder}::sentence", f"{folder}::sentence::centre", live):
        assert f"&pooling[{pooling}]" in wt.info(source).signature


def test_a_chat_template_is_used_only_if_an_embedding_model_declares_it(tmp_path):
    folder = tiny.save("llama", tmp_path / "chat")
    plain = encode(f"{folder}::sentence", ["king"])
    (folder / "chat_template.jinja").write_text("a new boy {{ messages[0].content }} york")
    assert_allclose(encode(f"{folder}::sentence", ["king"]), plain, atol=1e-6)
    model = SentenceTransformer(str(folder), device="cpu")
    model.tokenizer.pad_token = model.tokenizer.eos_token
    model.save(declared := str(tmp_path / "declared"), create_model_card=False)
    assert not np.allclose(model.encode(["king"]), plain, atol=1e-3)
    assert_allclose(encode(f"{declared}::sentence", ["king"]), model.encode(["king"]), atol=1e-6)
    assert "&pooling[lasttoken,chat template]" in wt.info(f"{declared}::sentence").signature


def test_a_router_is_refused_by_name_with_advice_that_works(bert, gpt2, tmp_path):
    routes = [[modules.Transformer(str(f)), modules.Pooling(tiny.WIDTH)] for f in (gpt2, bert)]
    model = SentenceTransformer(modules=[modules.Router.for_query_document(*routes)], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    for source in (model, tmp_path, f"{tmp_path}::sentence", f"{tmp_path}::layer=1"):
        with pytest.raises(wt.WordturnError, match=r"Router.*wt\.embed\(model\.encode_document\)"):
            wt.load(source)
    found = wt.embed(model.encode_document, tiny.WORDS).matrix
    assert_allclose(found, encode(f"{bert}::sentence", tiny.WORDS), atol=1e-5)


def test_a_sparse_encoder_is_embedded_and_never_run_as_a_dense_one(bert, tmp_path):
    model = SparseEncoder(str(bert), device="cpu")
    with pytest.raises(wt.ArgumentError, match=r"wt\.embed\(encoder\)"):
        wt.load(model)
    expected = model.encode(tiny.WORDS).to_dense()
    assert_allclose(wt.embed(model, tiny.WORDS).matrix, expected, atol=1e-5)
    model.save(str(tmp_path), create_model_card=False)
    with pytest.raises(wt.FileError, match="is a SparseEncoder"):
        wt.load(f"{tmp_path}::sentence")


def test_llama_3_2_vision_has_the_layers_that_text_passes(tmp_path):
    folder = tiny.save_nested("mllama", tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder).language_model
    states = model(**tokenizer(" king", return_tensors="pt"), output_hidden_states=True)
    expected = [state[0, -1].detach() for state in states.hidden_states]
    assert len(expected) == model.config.num_hidden_layers  # One block is for images alone.
    for layer in (*range(len(expected)), -1):
        assert_allclose(encode(f"{folder}::layer={layer}", ["king"])[0], expected[layer], atol=1e-5)
    with pytest.raises(wt.ArgumentError, match="no such layer"):
        wt.load(f"{folder}::layer={len(expected)}")


def test_minilm_agrees_with_sentence_transformers(hub):
    words = ["king", "Antananarivo", "New York", "unbelievably"]
    found = hub(f"{MINILM}::sentence").origin.composer(words)
    assert_allclose(found, SentenceTransformer(MINILM, device="cpu").encode(words), atol=1e-5)


def test_progress_counts_every_word(bert, cache):
    vectors, announced, done = wt.load(f"{bert}::layer=1"), [], []

    def listener(description, total):
        announced.append(total)
        return nullcontext(done.append)

    with progress.listening(listener):
        vectors.origin.composer(MIXED)
    assert announced == [len(MIXED)] == [sum(done)]


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
def test_loading_prints_nothing_and_changes_no_setting(bert, cache, choice, capfd):
    def settings():
        return (
            transformers.logging.get_verbosity(),
            transformers.logging.is_progress_bar_enabled(),
            logging.getLogger("sentence_transformers").level,
            torch.is_grad_enabled(),
            torch.get_num_threads(),
            torch.get_rng_state().tolist(),
            list(warnings.filters),
        )

    heard = logging.Handler()
    heard.emit = lambda record: print(record)
    transformers.logging.add_handler(heard)
    before = settings()
    capfd.readouterr()
    # This checkpoint has a head and no pooler, and transformers would report both.
    encode(f"{bert}::{choice}", ["king"])
    transformers.logging.remove_handler(heard)
    assert capfd.readouterr() == ("", "")
    assert settings() == before


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("layer=3", "Choose from 0, its input embeddings, to 2"),
        ("layer=-4", "no such layer"),
        ("layer=two", "Write ::layer=N"),
        ("layer", "Write ::layer=N"),
    ],
)
def test_a_bad_layer_is_refused(bert, choice, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.load(f"{bert}::{choice}")


@pytest.mark.parametrize("device", ["cuda:99", "abacus"])
def test_an_absent_device_is_refused_even_with_a_cached_result(bert, device):
    wt.load(f"{bert}::layer=1", device="cpu")
    with pytest.raises(wt.ArgumentError, match=f"no device '{device}'.*cpu"):
        wt.load(f"{bert}::layer=1", device=device)


def test_a_missing_extra_names_its_install_command(bert, cache, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(wt.WordturnError, match=r"pip install .*\[transformers\]"):
        wt.load(f"{bert}::layer=1")


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
def test_missing_weights_are_not_replaced_by_noise(own_bert, choice):
    weights = load_file(own_bert / "model.safetensors")
    kept = {name: tensor.clone() for name, tensor in weights.items() if "layer.1." not in name}
    save_file(kept, own_bert / "model.safetensors")
    with pytest.raises(wt.FileError, match=r"lacks weights.*layer\.1"):
        wt.load(f"{own_bert}::{choice}")


def test_truncated_weights_are_one_error(own_bert):
    weights = own_bert / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(wt.FileError, match="model"):
        wt.load(f"{own_bert}::layer=1")


@pytest.mark.parametrize("choice", ["layer=1", "sentence"])
def test_a_models_own_code_never_runs(own_bert, tmp_path, choice):
    (own_bert / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if choice == "sentence":
        module = {"idx": 0, "name": "0", "path": "", "type": "custom.Module"}
        (own_bert / "modules.json").write_text(json.dumps([module]))
    else:
        classes = {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}
        edit_json(own_bert / "config.json", model_type="custom", auto_map=classes)
    with pytest.raises(wt.FileError, match="code of its own"):
        wt.load(f"{own_bert}::{choice}")
    assert not (tmp_path / "ran").exists()
