import pickle

import numpy as np
import pytest
from gensim.models.fasttext import load_facebook_model
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from numpy.testing import assert_allclose
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

import wordturn as wt
from wordturn.datasets import load_dataset
from wordturn.encoders import composable, with_words
from wordturn.formats import Loading, as_vectors
from wordturn.questions import words_of
from wordturn.scoring.analogy.lookup import look_up
from wordturn.vectors import Origin, lazy

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TOY = wt.Vectors(["new", "York", "city", "big"], [[2, 0], [0, 4], [1, 1], [-2, 0]])
TEXT = ["the king and the queen of new york", "kings thinking of queens in the kingdom"] * 5


def every_copy(source, folder):
    """The vectors as read, as cached, as converted to a store, and as pickled."""
    yield wt.load(source, cache=False)
    yield as_vectors(source, Loading(mapped=True))
    wt.save(source, folder / "copy.wt")
    yield wt.load(folder / "copy.wt")
    yield pickle.loads(pickle.dumps(wt.load(source)))


def assert_composes(vectors, expected, unknown=()):
    words = [*expected, *unknown]
    result = with_words(vectors, words, compose=True)
    assert result.origin.composed == composable(vectors, words) == set(expected)
    for word, vector in expected.items():
        assert_allclose(result[word], vector, rtol=1e-5, atol=1e-6)


def test_nothing_is_composed_unless_asked():
    assert with_words(TOY, ["new york"]) is TOY


def test_a_phrase_is_the_mean_of_its_words():
    assert_composes(TOY, {"new york": [1, 2], "New_York_city": [1, 5 / 3]}, ["new jersey", "x"])


def test_a_word_joins_once_under_the_case_rule_and_the_matrix_is_not_copied():
    words = ["new york", "New_York", "new York", "YORK", "big new"]
    result = with_words(TOY, words, compose=True)
    assert result.words == [*TOY.words, "New_York"]  # The mean of "big new" is zero.
    assert np.shares_memory(result.matrix[:4], TOY.matrix)
    assert with_words(TOY, words, "exact", compose=True).origin.composed == {"new York"}


def test_candidates_and_the_tasks_words_are_the_whole_vocabulary():
    listed = ["york", "new city"]
    assert with_words(TOY, ["big"], compose=True, candidates=listed).words == [
        "York",
        "big",
        "new city",
    ]
    with pytest.warns(wt.WordturnWarning, match="1 of the 2 candidates.*compose=True"):
        assert with_words(TOY, ["big"], candidates=listed).words == ["York", "big"]
    with pytest.raises(wt.CoverageError, match="none of the 1 candidate"):
        with_words(TOY, ["big"], candidates=["stadt"])


def test_an_encoder_always_composes_and_encodes_only_the_candidates():
    asked = []

    def encode(words):
        asked.extend(words)
        return np.ones((len(words), 2), np.float32)

    encode.always = True
    origin = Origin(composer=encode)
    vectors = lazy(list("abc"), 2, lambda words: wt.Vectors(words, encode(words)), "lazy", origin)
    assert with_words(vectors, ["x"], candidates=["b", "y"]).words == ["b", "x", "y"]
    assert sorted(asked) == ["b", "x", "y"]
    assert with_words(vectors, [], candidates=["z"]).words == ["z"]


@pytest.mark.parametrize("within", [None, "dataset"])
def test_an_encoder_follows_the_case_of_a_dataset_that_has_both(within):
    meanings = {"USA": [1, 0, 0], "dollar": [1, 1, 0], "Vietnam": [1, 0, 1], "dong": [1, 1, 1]}
    meanings |= {"Dong": [-1, 0, 0], "euro": [1, 2, 0]}

    def encode(words):
        return [meanings.get(word, [0, 0, -1]) for word in words]

    vectors = wt.embed(encode, ["USA", "dollar", "Vietnam", "Dong", "euro"])
    question = ("USA", "dollar", "Vietnam", "dong")
    scored = wt.evaluate(
        vectors, {"currency": [question, ("USA", "euro") * 2]}, "offset", within=within
    )
    assert scored.rows[0]["correct_at_1"] == 1
    # A dataset in one case throughout still takes the vocabulary's.
    assert with_words(vectors, map(str.lower, question)).words == vectors.words


def trained(kind):
    options = {"vocab_size": 45, "special_tokens": ["<unk>"], "show_progress": False}
    if kind == "WordPiece":
        tokenizer = Tokenizer(models.WordPiece(unk_token="<unk>"))
        tokenizer.pre_tokenizer, tokenizer.decoder = (
            pre_tokenizers.Whitespace(),
            decoders.WordPiece(),
        )
        tokenizer.train_from_iterator(TEXT, trainers.WordPieceTrainer(**options))
        return tokenizer
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    if kind == "byte-level":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.train_from_iterator(TEXT, trainers.BpeTrainer(**options))
    if kind == "Llama":
        marks = normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Sequence([*marks]), None
    return tokenizer


def table_for(tokenizer):
    return np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 4)).astype(np.float32)


@pytest.mark.parametrize("kind", ["WordPiece", "byte-level", "Llama"])
def test_a_token_table_gives_the_mean_of_the_tokens_in_running_text(tmp_path, kind):
    tokenizer = trained(kind)
    table, space = table_for(tokenizer), " " * (kind == "byte-level")
    expected = {
        word: table[tokenizer.encode(space + word.replace("_", " ")).ids].mean(axis=0)
        for word in ["queendom", "inking", "new_king"]
    }
    save_file({"wte.weight": table}, tmp_path / "model.safetensors")
    tokenizer.enable_padding(length=20)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    for vectors in every_copy(tmp_path, tmp_path):
        assert_composes(vectors, expected, ["zzz"])


def test_a_partly_unknown_word_is_composed_with_a_warning(tmp_path):
    tokenizer = Tokenizer(models.WordPiece({"[UNK]": 0, "北": 1}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    save_file({"wte.weight": np.eye(2, dtype=np.float32)}, tmp_path / "model.safetensors")
    with pytest.warns(wt.WordturnWarning, match="cannot spell part of 1 composed word.*北京"):
        assert_composes(wt.load(tmp_path), {"北京": [0.5, 0.5]}, ["上海"])


@pytest.mark.parametrize("quantised", [False, True])
@pytest.mark.parametrize("kind", ["WordPiece", "byte-level"])
def test_model2vec_gives_what_its_encode_gives(tmp_path, kind, quantised):
    tokenizer = trained(kind)
    tokenizer.add_tokens(["new york"])
    table = table_for(tokenizer)
    ids = np.arange(len(table))
    options = {"token_mapping": ids % 7, "weights": (1 + ids).astype(np.float32), "normalize": True}
    model = (
        StaticModel(table[:7], tokenizer, **options) if quantised else StaticModel(table, tokenizer)
    )
    model.save_pretrained(tmp_path)
    words = ["queendom", "king z", "new york king"]
    for vectors in [wt.load(model), *every_copy(tmp_path, tmp_path)]:
        assert "new york" in vectors
        assert_composes(vectors, dict(zip(words, model.encode(words), strict=True)), ["zzz"])


def test_fasttext_gives_what_gensim_gives(gensim_data, tmp_path):
    model = load_facebook_model(gensim_data / "crime-and-punishment.bin")
    model.save(str(tmp_path / "saved.model"))
    expected = {word: model.wv[word] for word in ["landladies", "хозяйками", "New_York", "北"]}
    for source in (gensim_data / "crime-and-punishment.bin", tmp_path / "saved.model", model):
        for vectors in every_copy(source, tmp_path):
            assert_composes(vectors, expected, [""])


def test_minilm_on_googles_questions(hub):
    vectors = hub(MINILM)
    composed = with_words(vectors, words_of(load_dataset("google")), compose=True)
    assert np.shares_memory(composed.matrix[: len(vectors)], vectors.matrix)
    total = wt.evaluate(vectors, methods="offset", compose=True).rows[0]
    assert total["covered"] == 19_544
    assert total["correct_at_1"] == pytest.approx(11_135, abs=15)


@pytest.mark.parametrize(
    ("model", "space"),
    [("openai-community/gpt2", " "), ("google-t5/t5-small", ""), (MINILM, "")],
)
def test_real_models_compose_from_their_own_tokenizers_tokens(hub, model, space):
    vectors = hub(model)
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    table = vectors.origin.attachments["tokens"]
    expected = {
        word: table[tokenizer.encode(space + text, add_special_tokens=False).ids].mean(axis=0)
        for word in ["unfriendliness", "Ouagadougou", "New_York_Times", "Königinnen", "3.14159"]
        for text in [word.replace("_", " ")]
    }
    assert_composes(vectors, expected)


@pytest.mark.filterwarnings("ignore:The tokenizer cannot spell")
def test_multilingual_minilm_covers_german_and_chinese(hub, data):
    vectors = hub("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    assert "北京" in vectors
    for path in [*data.glob("german/*"), *data.glob("ca8/*")]:
        dataset = load_dataset(path)
        composed = with_words(vectors, words_of(dataset), compose=True, candidates=["北京"])
        assert look_up(composed, dataset, wt.Protocol()).covered.mean() > 0.99, path
