import csv
import json
import pickle
import re
from pathlib import Path

import numpy as np
import oracle
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_allclose
from safetensors.numpy import save_file
from scipy.stats import spearmanr, special_ortho_group
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

import wordturn as wt
from wordturn.tasks.align import AlignmentError, self_learning, sides

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопяршсувжчыз")


def planted(noise, dimensions=16, words=400):
    """Two models with the same words, and the rotation from one to the other."""
    random = np.random.default_rng(0)
    rotation = special_ortho_group.rvs(dimensions, random_state=0)
    matrix = random.normal(0.5, 1, (words, dimensions))
    names = [f"w{row}" for row in range(words)]
    moved = matrix @ rotation + noise * random.normal(size=matrix.shape)
    return wt.Vectors(names, matrix), wt.Vectors(names, moved), rotation


def themselves(words):
    return [(word, word) for word in words]


def retrained(vectors, noise, seed=0):
    """The matrix, rotated and with noise that is this share of each row's length."""
    random = np.random.default_rng(seed)
    rows = oracle.unit(vectors.matrix)
    rows = rows + noise * oracle.unit(random.normal(size=rows.shape))
    return rows @ special_ortho_group.rvs(vectors.dimensions, random_state=seed)


@pytest.fixture(scope="module")
def english(glove):
    words = [word for word in glove.words[:2400] if word.isalpha()][:1900]
    return wt.Vectors(words, glove.matrix[[glove.words.index(word) for word in words]], name="en")


@pytest.fixture(scope="module")
def foreign(english):
    """The same words in another script and backwards, so that spelling is of no help."""
    words = [word[::-1].translate(CYRILLIC) for word in english.words]
    return wt.Vectors(words, retrained(english, 0.6), name="foreign")


@pytest.fixture(scope="module")
def truth(english, foreign):
    pairs = list(zip(english.words, foreign.words, strict=True))
    return [pairs[place] for place in np.random.default_rng(0).permutation(len(pairs))]


@pytest.fixture(scope="module")
def alignment(english, foreign, truth):
    return wt.align(english, foreign, truth[:400])


def precision(alignment):
    return {row["retrieval"]: row["precision_at_1"] for row in alignment.rows}


def test_a_planted_rotation_is_recovered_and_both_spellings_are_kept():
    source, target, rotation = planted(0)
    result = wt.align(source, target, themselves(source.words[:100]))
    assert_allclose(result.matrix, rotation, atol=1e-10)
    assert precision(result) == {"cosine": 1, "csls": 1, "no map": 0}
    assert len(result.vectors) == 800
    assert np.array_equal(result.vectors["w300"], target["w300"])
    assert_allclose(result.vectors["src:w300"], target["w300"], atol=1e-5)
    with pytest.raises(wt.ArgumentError, match="another prefix"):
        wt.align(source, target, [("w0", "w0")], prefix="")


def test_precision_equals_brute_force_and_test_pairs_train_nothing():
    source, target, _ = planted(0.9)
    pairs = themselves(source.words)
    with pytest.warns(wt.WordturnWarning, match="10 pairs left out of training"):
        result = wt.align(source, target, pairs[:310], test=[*pairs[300:], ("w300", "w7")])
    x, y = oracle.unit(source.matrix), oracle.unit(target.matrix)
    left, _, right = np.linalg.svd(x[:300].T @ y[:300])
    assert_allclose(result.matrix, left @ right, atol=1e-10)

    projections = self_learning.fit_projections(
        result._fit.translator.sides, np.array([(n, n) for n in range(300)])
    )
    x_shared, y_shared = (
        oracle.unit(oracle.unit(rows - rows.sum(axis=0) / 401) @ projection)
        for rows, projection in zip((x, y), projections, strict=True)
    )
    cosines = x_shared @ y_shared.T
    csls = 2 * cosines - np.sort(cosines, axis=0)[-10:].mean(axis=0)
    for row, table in zip(result.rows, [x @ left @ right @ y.T, csls, x @ y.T], strict=True):
        best = [table[n, [n, 7 if n == 300 else n]].max() for n in range(300, 400)]
        ahead = (table[300:] > np.array(best)[:, None]).sum(axis=1)
        assert row["precision_at_1"] == (ahead < 1).mean()
        assert row["precision_at_10"] == (ahead < 10).mean()
    assert len(set(precision(result).values())) == 3


def test_the_shared_space_is_that_of_canonical_correlation(monkeypatch):
    monkeypatch.setattr(self_learning, "_RIDGE", 0)
    source, target, _ = planted(0.9)
    pairs = np.array([(n, n) for n in range(400)])
    both = sides.make_sides(source, target, pairs, "fold", are_shared=True)
    projections = self_learning.fit_projections(both, pairs)
    x, y = both.source.mapped(projections.source), both.target.mapped(projections.target)
    bases = [np.linalg.qr(side.centred(slice(None)))[0] for side in both[:2]]
    correlations = np.linalg.svd(bases[0].T @ bases[1])[1]
    assert_allclose(x.T @ x, np.diag(correlations), atol=1e-4)
    assert_allclose(x.T @ y, np.diag(correlations**2), atol=1e-4)


def test_few_pairs_grow_into_a_dictionary(english, foreign, truth):
    given, test = truth[:40], truth[1000:]
    x, y = oracle.unit(english[dict(given)]), oracle.unit(foreign[dict(given).values()])
    left, _, right = np.linalg.svd(x.T @ y)
    found = english[[word for word, _ in test]] @ left @ right @ oracle.unit(foreign.matrix).T
    unaided = np.mean(
        [foreign.words[row] == pair[1] for row, pair in zip(found.argmax(1), test, strict=True)]
    )
    result = wt.align(english, foreign, given, test=test)
    assert precision(result)["cosine"] > unaided + 0.3
    assert precision(result)["translate"] > 0.9
    assert_allclose(result.matrix.T @ result.matrix, np.eye(50), atol=1e-10)


def test_two_languages_start_from_shared_words_but_are_not_tested_on_them(english, foreign):
    words = list(foreign.words)
    words[::10] = english.words[::10]
    result = wt.align(english, (words, foreign.matrix))
    assert result.rows == []
    assert "precision is unknown" in str(result)
    translated = result.translate(english.words[1::10])
    assert np.mean([row["target"] for row in translated.rows] == np.array(words[1::10])) > 0.9
    assert "rests on built-in weights" in " ".join(str(translated).split())
    with pytest.raises(wt.ArgumentError, match="only within one language"):
        result.moved()


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("five pairs", "stability is 0.*It had 5 usable pairs"),
        ("scrambled pairs", r"of 50 held-out words, \d had.*pairs are translations"),
        ("nothing shared", "share 0 words.*--dictionary FILE"),
        ("scrambled rows", "of 50 held-out words.*mixed up"),
    ],
)
def test_a_failure_is_an_error_and_writes_nothing(cli, english, foreign, truth, start, message):
    scrambled = [(one[0], other[1]) for one, other in zip(truth[:400], truth[400:], strict=False)]
    pairs = {"five pairs": truth[:5], "scrambled pairs": scrambled}.get(start)
    wt.save(english, "en.wt")
    wt.save((english.words, foreign.matrix[::-1]) if "rows" in start else foreign, "other.wt")
    arguments = ["align", "en.wt", "other.wt", "-o", "out.wt", "--map", "out.npy"]
    if pairs:
        Path("pairs.txt").write_text("".join(f"{x} {y}\n" for x, y in pairs), "utf-8")
        arguments += ["--dictionary", "pairs.txt"]
    run = cli(*arguments, "--json", "out.json")
    assert run.status == 1
    assert re.search(message, run.err)
    assert not list(Path().glob("out*"))


def test_words_spelled_alike_are_no_evidence_between_two_languages(english, foreign):
    # Only the borrowed words line up: the others' vectors have nothing to do with English.
    words = [*english.words[:600], *foreign.words[600:]]
    matrix = np.random.default_rng(0).normal(size=foreign.matrix.shape)
    matrix[:600] = retrained(english, 0.1)[:600]
    order = np.random.default_rng(0).permutation(len(words))
    target = wt.Vectors([words[row] for row in order], matrix[order])
    for dictionary in (None, themselves(english.words[:600])):
        with pytest.raises(AlignmentError, match="stability"):
            wt.align(english, target, dictionary)


@pytest.mark.parametrize("share", [0.6, 1])
def test_confidence_is_calibrated_on_held_out_pairs(english, foreign, truth, share):
    # Only this share of the dictionary's translations can be found: the rest are random words.
    random = np.random.default_rng(0)
    pairs = [(x, y if random.random() < share else random.choice(foreign.words)) for x, y in truth]
    test = dict(pairs[1300:])
    translations = wt.align(english, foreign, pairs[:1300], test=0.4).translate(test)
    right = np.array([row["target"] == test[row["source"]] for row in translations.rows])
    chances = np.array([row["confidence"] for row in translations.rows])
    assert right.mean() == pytest.approx(share, abs=0.05)
    assert chances.mean() == pytest.approx(right.mean(), abs=0.05)
    assert "calibrated on 520 held-out words" in " ".join(str(translations).split())


def test_spelling_decides_where_the_vectors_cannot(english, truth):
    cognates = wt.Vectors([f"{word}é" for word in english.words], retrained(english, 1.3))
    pairs = [(word, f"{word}é") for word, _ in truth]
    found = precision(wt.align(english, cognates, pairs[:1000]))
    assert found["translate"] > found["csls"] + 0.15


def test_every_word_gets_a_row(alignment, truth):
    (known, given), (other, translation) = truth[0], truth[1000]
    rows = alignment.translate([other.upper(), "no such word", known]).rows
    assert [(row["source"], row["target"], row["note"]) for row in rows] == [
        (other.upper(), translation, ""),
        ("no such word", None, "not in the source"),
        (known, given, "from the dictionary"),
    ]
    assert rows[0]["runner_up"] not in (None, translation)
    assert alignment.translate(other).rows[0]["confidence"] == pytest.approx(rows[0]["confidence"])
    (doubtful,) = alignment.translate(other, min_confidence=1).rows
    assert doubtful["target"] is None
    assert translation in doubtful["note"]
    with pytest.raises(wt.ArgumentError, match="one word or more"):
        alignment.translate([])


def test_an_alignment_pickles_and_still_translates(alignment, truth):
    expected = alignment.translate(truth[1000][0]).rows
    copy = pickle.loads(pickle.dumps(alignment))
    assert copy.translate(truth[1000][0]).rows == expected
    assert np.array_equal(copy.vectors.matrix, alignment.vectors.matrix)


def test_zero_vectors_phrases_and_other_cases():
    source, target, _ = planted(0)
    source = wt.Vectors([*source.words, "zero"], np.vstack([source.matrix, np.zeros(16)]))
    extra = [np.full(16, np.nan), target["w399"] + 0.01]
    target = wt.Vectors(
        ["nan", *target.words, "W399"], np.vstack([extra[0], target.matrix, extra[1]])
    )
    result = wt.align(source, target, compose=True)
    zero, phrase, word = result.translate(["zero", "w5 w5", "w399"]).rows
    assert (zero["target"], zero["note"]) == (None, "its vector is zero or not finite")
    assert phrase["target"] == "w5"
    assert word["target"].lower() == "w399" != word["runner_up"].lower()


def test_the_command_translates_and_its_dictionary_can_be_used_again(cli, english, foreign, truth):
    wt.save(english, "en.wt")
    wt.save(foreign, "other.wt")
    Path("pairs.txt").write_text("".join(f"{x}\t{y}\n" for x, y in truth[:1300]), "utf-8")
    start = ["align", "en.wt", "other.wt", "--dictionary"]
    cli(*start, "pairs.txt", "--translate", "--save", "sure.csv", "--map", "map.npy")
    with Path("sure.csv").open(encoding="utf-8") as file:
        sure = list(csv.DictReader(file))
    assert len(sure) > 1700
    assert min(float(row["confidence"]) for row in sure) >= 0.8
    assert np.mean([(row["source"], row["target"]) in truth for row in sure]) > 0.98
    assert_allclose(np.load("map.npy"), special_ortho_group.rvs(50, random_state=0), atol=0.15)

    (first, _), (second, _), (third, _) = truth[-3:]
    Path("words.txt").write_text(f"{third}\n")
    run = cli(*start, "sure.csv", "--translate", f"{first},{second}", "words.txt", "--json", "-")
    assert [(row["source"], row["target"]) for row in json.loads(run.out)["rows"]] == truth[-3:]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pairs.txt", "needs --translate, --moved or --dictionary"),
        ("--translate --moved", "not both"),
        ("--plot a.png", "needs --moved"),
        ("--min-confidence 0.5", "needs --translate"),
        ("--map map.txt", "End the name map.txt in .npy"),
        ("--translate words.txt", "Cannot read words.txt"),
    ],
)
def test_a_slip_is_refused_before_the_vectors_are_read(cli, arguments, message):
    run = cli("align", "absent.vec", "absent.vec", *arguments.split())
    assert run.status
    assert message in " ".join(run.err.replace("│", "").split())


def test_bad_lines_are_counted_and_csls_can_be_left_out(cli):
    source, target, _ = planted(0.5)
    wt.save(source, "source.wt")
    wt.save(target, "target.wt")
    lines = "".join(f"{word},{word}\n" for word in source.words)
    Path("pairs.csv").write_text(f"source,target\n{lines}one,too,many\n")
    arguments = ["align", "source.wt", "target.wt", "--dictionary", "pairs.csv", "--json", "-"]
    assert "--skip-bad-lines" in cli(*arguments).err
    both = json.loads(cli(*arguments, "--skip-bad-lines").out)
    assert (both["pairs"], both["skipped_lines"]) == (400, 1)
    fewer = json.loads(cli(*arguments, "--skip-bad-lines", "--no-csls").out)
    assert fewer["rows"] == [row for row in both["rows"] if row["retrieval"] != "csls"]
    assert len(fewer["rows"]) == 2


def test_a_bare_sentence_model_is_refused(cli):
    source, _, _ = planted(0)
    Path("model").mkdir()
    vocabulary = {word: row for row, word in enumerate(source.words)}
    Tokenizer(WordPiece(vocabulary, unk_token="w0")).save("model/tokenizer.json")
    Path("model/modules.json").write_text('[{"type": "Transformer", "path": ""}]')
    save_file({"wte.weight": source.matrix.astype(np.float32)}, "model/model.safetensors")
    for pair in [("model", "model::table"), ("model::table", "model")]:
        assert re.search("::sentence.*::layer=N.*::table", cli("align", *pair).err)
    assert "the token table of model" in cli("align", "model::table", "model::table").out


def test_a_small_part_of_a_model_is_in_its_language(english):
    part = wt.Vectors(english.words[::5], retrained(english, 0.2)[::5])
    result = wt.align(part, english)
    assert precision(result)["cosine"] > 0.95
    assert len(result.moved().gained) == 1520


def test_a_useless_map_shows():
    source, _, _ = planted(0)
    result = wt.align(source, source)
    assert precision(result)["no map"] == 1
    assert "no better than none" in str(result)


def test_different_dimensions():
    source, target, _ = planted(0)
    wider = wt.Vectors(source.words, np.pad(target.matrix, [(0, 0), (0, 5)]))
    for pair in ((source, wider), (wider, source)):
        assert precision(wt.align(*pair, themselves(source.words[:30]))) == {"cosine": 1, "csls": 1}


def test_english_and_italian(cli, gensim_data):
    english, italian = (next(gensim_data.glob(f"{code}.1-10*")) for code in ("EN", "IT"))
    dictionary = ["--dictionary", gensim_data / "OPUS_en_it_europarl_train_one2ten.txt"]
    run = cli("align", english, italian, *dictionary, "-o", "both.vec", "--prefix=en:", "--json=-")
    assert json.loads(run.out)["test_pairs"] == 4
    both = KeyedVectors.load_word2vec_format("both.vec")
    assert len(both) == 40
    assert not np.allclose(both["en:banana"], both["banana"])
    assert "order of the columns" in cli("align", italian, english, *dictionary, "--limit", 5).err


@pytest.mark.parametrize("order", ["alphabetical", "shuffled"])
def test_frequency_is_estimated_where_rows_are_in_another_order(glove, order):
    common = wt.load(glove, limit=20_000)
    rows = np.argsort(common.words)
    if order == "shuffled":
        rows = np.random.default_rng(0).permutation(rows)
    other = wt.Vectors([common.words[row] for row in rows], common.matrix[rows])
    pairs = np.column_stack([np.arange(300), np.argsort(rows)[:300]])
    source, target, are_one_language = sides.make_sides(
        common, other, pairs, "fold", are_shared=False
    )
    assert (source.is_estimated, target.is_estimated, are_one_language) == (False, True, True)
    assert spearmanr(rows[target.rows], np.arange(20_000)).statistic > 0.6


@pytest.fixture(scope="module")
def changed(english):
    """Noise grows with rarity, four common words are swapped, one is lost and two are gained."""
    random = np.random.default_rng(0)
    noise = np.linspace(0.1, 1.4, len(english))[:, None] * oracle.unit(
        random.normal(size=(1900, 50))
    )
    matrix = (oracle.unit(english.matrix) + noise) @ special_ortho_group.rvs(50, random_state=0)
    swapped = [english.words.index(word) for word in ("war", "company", "game", "police")]
    matrix[swapped] = matrix[swapped[::-1]]
    words = [word for word in english.words if word != "river"]
    matrix = np.delete(matrix, english.words.index("river"), axis=0)
    return wt.Vectors([*words, "<b>", "$x$"], np.vstack([matrix, random.normal(size=(2, 50))]))


def test_no_word_moves_when_a_model_only_loses_others(glove):
    old, new = ((glove.words[:size], glove.matrix[:size]) for size in (4000, 600))
    rows = wt.align(old, new).moved().rows
    assert len(rows) == 600
    assert max(abs(row["shift"]) for row in rows) < 0.01
    assert {row["overlap"] for row in rows} == {1}


def test_moved_puts_swapped_words_before_rare_ones(english, changed):
    alignment = wt.align(english, changed)
    moved = alignment.moved()
    first = moved.rows[:4]
    assert {row["word"] for row in first} == {"war", "company", "game", "police"}
    # By distance alone, the rest of the list would hold only the rarest words.
    assert np.median([english.words.index(row["word"]) for row in moved.rows[4:50]]) < 1300
    by_distance = sorted(moved.rows[4:], key=lambda row: -row["distance"])
    assert np.median([english.words.index(row["word"]) for row in by_distance[:46]]) > 1600
    assert (len(moved.rows), moved.lost, moved.gained) == (1899, ["river"], ["<b>", "$x$"])
    assert json.loads(moved.to_json())["gained"] == 2

    (row,) = alignment.moved("GAME").rows
    assert row in first
    shared = [word for word in english.words if word != "river"]
    for key, vectors in [("before", english), ("after", changed)]:
        mean = oracle.unit(vectors.matrix).sum(axis=0) / (len(vectors) + 1)
        rows = oracle.unit(oracle.unit(vectors[shared]) - mean)
        order = np.argsort(-rows @ rows[shared.index("game")])
        assert row[key] == [shared[place] for place in order[1:11]]
    assert row["overlap"] == len(set(row["before"]) & set(row["after"])) / 10
    with pytest.raises(wt.UnknownWordError, match="'river' is not in"):
        alignment.moved("river")


def test_words_that_both_have_do_not_vouch_for_a_lost_word(english, changed):
    kept, lost = wt.align(english, changed).translate(["water", "river"]).rows
    assert kept["target"] == "water"
    assert kept["confidence"] > 0.95
    assert lost["confidence"] < 0.6


def test_nothing_moves_in_a_copy_and_another_case_is_no_neighbour():
    source, _, _ = planted(0)
    source = wt.Vectors([*source.words, "W0"], np.vstack([source.matrix, source["w0"] + 0.01]))
    rows = wt.align(source, source).moved().rows
    assert max(abs(row["shift"]) for row in rows) < 0.01
    assert {row["overlap"] for row in rows} == {1}
    (first,) = [row for row in rows if row["word"] == "w0"]
    assert "W0" not in first["before"]
    assert len(first["before"]) == 10
    assert wt.align(source, source, case="exact").moved("w0").rows[0]["before"][0] == "W0"


def test_a_word_is_drawn_between_its_neighbours(cli, english, changed):
    moved = wt.align(english, changed).moved(["game", "the"])
    row, (axes,) = moved.rows[0], moved.plot("game").axes
    places = {text.get_text(): getattr(text, "xy", (0, 0))[0] for text in axes.texts}
    assert places.keys() == {"game", *row["before"], *row["after"]}
    assert max(map(places.get, row["before"])) < 0 < min(map(places.get, row["after"]))
    with pytest.raises(wt.UnknownWordError, match="not among these rows"):
        moved.plot("war")
    wt.save(english, "old.wt")
    wt.save(changed, "new.wt")
    run = cli("align", "old.wt", "new.wt", "--moved", "game", "--plot", "game.svg")
    assert "1 word, such as 'river'" in run.out
    assert f">{row['after'][0]}<" in Path("game.svg").read_text("utf-8")
