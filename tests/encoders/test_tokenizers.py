"""For each family of tokenizer, our words, rows and composed vectors against `AutoTokenizer`'s."""

import json
import pickle
import sys
from typing import NamedTuple

import numpy as np
import pytest
import tiny_transformers as tiny
import transformers
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file
from sentence_transformers import SentenceTransformer

import wordturn as wt

BERT = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
TOKYO = [*BERT, "東京", "##都", "東", "京", "都"]
COUNTED = "tôi 100\nsinh_viên 90\nsinh 80\nviên 70\nsinh_@@ 60\nt@@ 50\nô@@ 40\ni@@ 30\n"
CODES = """s i 9
si n 9
sin h</w> 9
sin h 9
sinh _ 9
v i 9
vi ê 9
viê n</w> 9
sinh_ viên</w> 9
t ô 9
tô i</w> 9
"""


def lines(*tokens):
    return "".join(f"{token}\n" for token in tokens)


def numbered(*tokens):
    return json.dumps({token: index for index, token in enumerate(tokens)})


class Family(NamedTuple):
    settings: dict
    files: dict
    words: dict
    """Each whole word, with its token."""
    composed: dict
    """Other words, with the text that the tokenizer should be given for them."""


FAMILIES = {
    "BERT": Family(
        {"tokenizer_class": "BertTokenizer"},
        {"vocab.txt": lines(*BERT, "king", "##s", "new", "york", "_")},
        {"king": "king", "new": "new", "york": "york", "_": "_"},
        {"Kings": "Kings", "New_York": "New York"},
    ),
    "BERT that keeps capitals, though it has none": Family(
        {"tokenizer_class": "BertTokenizer", "do_lower_case": False},
        {"vocab.txt": lines(*BERT, "café", "cafe", "##s")},
        {"café": "café", "cafe": "cafe"},
        {"cafés": "cafés"},
    ),
    "BERT that keeps Han together": Family(
        {"tokenizer_class": "BertTokenizer", "tokenize_chinese_chars": False},
        {"vocab.txt": lines(*TOKYO)},
        {word: word for word in ("東京", "東", "京", "都")},
        {"東京都": "東京都"},
    ),
    "Japanese BERT": Family(
        {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "basic"},
        {"vocab.txt": lines(*TOKYO)},
        {word: word for word in ("東京", "東", "京", "都")},
        {"東京都": "東京都"},
    ),
    **{
        name: Family(
            {"tokenizer_class": f"{name}Tokenizer"},
            {"vocab.txt": COUNTED, "bpe.codes": CODES},
            {word: word for word in ("tôi", "sinh_viên", "sinh", "viên")},
            {"sinh_tôi": "sinh_tôi", "ttôi": "ttôi", "viên_tôi": "viên tôi"},
        )
        for name in ("Phobert", "Bertweet")
    },
    "GPT-2": Family(
        {"tokenizer_class": "GPT2Tokenizer"},
        {
            "vocab.json": numbered("<|endoftext|>", *"Ġaks_", "Ġa", "Ġk", "_s", "Ġs"),
            "merges.txt": lines("#version: 0.2", "Ġ a", "Ġ k", "_ s", "Ġ s"),
        },
        {"a": "Ġa", "k": "Ġk", "s": "Ġs"},
        {"ks": " ks", "k_s": " k s"},
    ),
    "GPT": Family(
        {"tokenizer_class": "OpenAIGPTTokenizer"},
        {
            "vocab.json": numbered("<unk>", "a</w>", "k", "i", "i</w>", "ki</w>"),
            "merges.txt": lines("#version: 0.2", "k i</w>"),
        },
        {"a": "a</w>", "i": "i</w>", "ki": "ki</w>"},
        {"Kiki": "Kiki"},
    ),
}


def write(family, folder):
    settings = {"tokenizer_config.json": json.dumps(family.settings)}
    for name, text in {**family.files, **settings}.items():
        (folder / name).write_text(text, "utf-8")
    return transformers.AutoTokenizer.from_pretrained(folder)


def assert_as_the_tokenizer(folder, tokenizer, words, composed):
    table = np.random.default_rng(0).normal(size=(len(tokenizer), 4)).astype(np.float32)
    save_file({"wte.weight": table}, folder / "model.safetensors")
    rows = table[tokenizer.convert_tokens_to_ids(list(words.values()))]
    ids = tokenizer(list(composed.values()), add_special_tokens=False)["input_ids"]
    assert all(len(own) > 1 and tokenizer.unk_token_id not in own for own in ids)
    wt.save(folder, folder / "kept.wt")
    for vectors in (wt.load(folder), pickle.loads(pickle.dumps(wt.load(folder / "kept.wt")))):
        assert vectors.words == list(words)
        assert_array_equal(vectors.matrix, rows)
        expected = [table[own].mean(axis=0) for own in ids]
        assert_allclose(vectors.origin.composer(list(composed)), expected, atol=1e-6)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_as_published_and_as_saved_again(tmp_path, name):
    family = FAMILIES[name]
    tokenizer = write(family, tmp_path)
    assert_as_the_tokenizer(tmp_path, tokenizer, family.words, family.composed)
    if tokenizer.is_fast:
        tokenizer.save_pretrained(saved := tmp_path / "saved")
        assert (saved / "tokenizer.json").exists()
        assert_as_the_tokenizer(saved, tokenizer, family.words, family.composed)


def test_sentencepiece(tmp_path):
    tiny.TOKENIZERS["unigram"]().save_pretrained(tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    words = {word: f"▁{word}" for word in tiny.WORDS}
    assert_as_the_tokenizer(tmp_path, tokenizer, words, {"kings": "kings", "a_boy": "a boy"})


def test_phoberts_compounds_are_encoded_as_one_token(tmp_path):
    tokenizer = write(FAMILIES["Phobert"], tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), intermediate_size=8, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    words = list(FAMILIES["Phobert"].words)
    layer = wt.load(f"{tmp_path}::layer=1")
    assert layer.words == words
    assert_allclose(layer.matrix, tiny.hidden_states(tmp_path, words, 1, 1)[1], atol=1e-5)
    model = SentenceTransformer(str(tmp_path), device="cpu")
    for source in (model, f"{tmp_path}::sentence"):
        assert_allclose(wt.load(source).matrix, model.encode(words), atol=1e-5)


def test_a_bare_vocabulary_is_never_guessed_at(tmp_path, monkeypatch):
    save_file({"wte.weight": np.ones((20, 2), np.float32)}, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").write_text(COUNTED, "utf-8")
    with pytest.raises(wt.FileError, match="transformers cannot read the tokenizer"):
        wt.load(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(wt.FileError, match=r"lacks the files of its GPT2Tokenizer: vocab\.json"):
        wt.load(tmp_path)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(wt.WordturnError, match=r"no tokenizer\.json.*\[transformers\]"):
        wt.load(tmp_path)
