"""Start tokens, templates, pooling and ranges of layers."""

import json
import warnings

import numpy as np
import pytest
import tiny_transformers as tiny
from numpy.testing import assert_allclose, assert_array_equal
from sentence_transformers import SentenceTransformer
from tiny_transformers import encode

import wordturn as wt
from wordturn.questions import words_of

WORDS = ["kings", "man", "new york", "womanly"]
POOLS = {
    "mean": np.mean,
    "first": lambda states, axis: states[:, 0],
    "last": lambda states, axis: states[:, -1],
}


def filled(template):
    return [template.format(word) for word in WORDS]


def test_start_none_leaves_out_the_newline(gpt2):
    expected = tiny.hidden_states(gpt2, filled(" {}"), 0, 0)[1]
    assert_allclose(encode(f"{gpt2}::layer=1::start=none", WORDS), expected, atol=1e-5)


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.parametrize(
    ("kind", "template", "text", "before", "after"),
    [
        ("bert", "a new {} a", "a new {} a", 3, 2),
        ("gpt2", "a new {}:", "\na new {}:", 3, 1),
        ("gpt2", "{} boy", "\n {} boy", 1, 1),
    ],
)
def test_only_the_words_own_tokens_are_pooled(request, pool, kind, template, text, before, after):
    folder = request.getfixturevalue(kind)
    expected = tiny.hidden_states(folder, filled(text), before, after, POOLS[pool])[2]
    found = encode(f"{folder}::template={template}::pool={pool}::layer=2", WORDS)
    assert_allclose(found, expected, atol=1e-5)


def test_layers_and_templates_are_averaged(gpt2, tmp_path):
    file = tmp_path / "templates.txt"
    file.write_bytes("a {} \r\n\r\na new {}\r\n".encode("utf-8-sig"))
    short = tiny.hidden_states(gpt2, filled("\na {}"), 2, 0)
    long = tiny.hidden_states(gpt2, filled("\na new {}"), 3, 0)
    for layers in ("1-2", "-2--1"):
        found = encode(f"{gpt2}::layer={layers}::templates={file}", WORDS)
        assert_allclose(found, (short + long)[1:].mean(axis=0) / 2, atol=1e-5)
    before = wt.load(f"{gpt2}::layer=1-2::templates={file}").name
    file.write_text("a {}")
    edited = wt.load(f"{gpt2}::layer=1-2::templates={file}")
    assert edited.name != before
    assert_allclose(edited.origin.composer(WORDS), short[1:].mean(axis=0), atol=1e-5)


def test_a_sentence_model_reads_the_whole_filled_template(bert):
    expected = SentenceTransformer(str(bert), device="cpu").encode(filled("a new {}"))
    assert_allclose(encode(f"{bert}::sentence::template=a new {{}}", WORDS), expected, atol=1e-5)


def test_each_option_is_in_the_signature_and_the_cache_key(gpt2, cli):
    options = ["template=a {}", "start=none", "pool=first", "dtype=bfloat16"]
    sources = [f"{gpt2}::layer=1", *(f"{gpt2}::layer=1::{option}" for option in options)]
    assert len({encode(source, WORDS).tobytes() for source in sources}) == len(sources)
    source = "::".join([str(gpt2), *reversed(options), "layer=1", "centre"])
    run = cli("solve", source, "man", "woman", "king", "--json", "-")
    assert "::".join(["layer=1", *options, "centre"]) in json.loads(run.out)["signature"]


def test_no_space_goes_before_a_script_that_has_none(tmp_path):
    folder = tiny.save("qwen3", tmp_path)
    table = wt.load(folder)
    assert_array_equal(
        encode(f"{folder}::layer=0", ["北京", "king"]), [table["北京"], table["king"]]
    )
    assert_allclose(table.origin.composer(["北京北京"])[0], table["北京"])


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ("layer=2-1", "lower end of a range first"),
        ("layer=1::template=The word", "needs {} once"),
        ("layer=1::template={} and {}", "needs {} once"),
        ("layer=1::pool=max", "takes mean, first, last; got 'max'"),
        ("layer=1::layer=2", "given twice"),
        ("layer=1::output", "Cannot understand '::output'"),
        ("pool=last", "Add ::layer=N"),
        ("sentence::pool=last", "do not go together"),
    ],
)
def test_a_bad_context_is_refused(bert, choices, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.load(f"{bert}::{choices}")


@pytest.mark.parametrize(("text", "message"), [("a {}\n\nthe word", "line 3"), ("\n", "is empty")])
def test_a_bad_file_of_templates_is_refused(bert, tmp_path, text, message):
    (tmp_path / "t.txt").write_text(text)
    with pytest.raises(wt.FileError, match=message):
        wt.load(f"{bert}::layer=1::templates={tmp_path / 't.txt'}")


@pytest.mark.parametrize(
    ("choices", "right"),
    [
        ("layer=4::start=none", 9_727),
        ("layer=4", 14_378),
        ("layer=4::template=The word {}::pool=last", 13_708),
        ("layer=12", 3_127),
        ("layer=12::standardise", 11_984),
    ],
)
def test_gpt2_scores_as_an_independent_computation_does(hub, choices, right):
    vectors, words = hub(f"openai-community/gpt2::{choices}"), words_of(wt.load_dataset("google"))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*::standardise")
        found = wt.evaluate(vectors, methods="offset", candidates=words, case="exact").accuracy()
    assert abs(found * 19_544 - right) <= 15
