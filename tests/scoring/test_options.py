"""Every task takes each of its groups of options whole, and every option has its effect."""

import inspect
import json
import warnings
from pathlib import Path

import pytest
import typer.main

import wordturn as wt
from wordturn.cli import app
from wordturn.formats import loading
from wordturn.scoring import options
from wordturn.search import Machine

FILES = Path(__file__).parents[1] / "release" / "files"
PAIRS = [("man", "woman"), ("boy", "girl"), ("father", "mother"), ("uncle", "aunt")]
RATED = [("man", "woman", 8), ("boy", "girl", 7), ("big", "cold", 1), ("old", "fast", 2)]


def family(word):
    return [*PAIRS, (word, "queen"), ("fast", "faster")]


def choices(word):
    return [{"stem": pair, "choice": [(word, "queen"), *PAIRS[1:]], "answer": 0} for pair in PAIRS]


def saved(vectors, word, **given):
    wt.save(vectors, "saved.vec", underscores=True, **listing(word, given))
    return Path("saved.vec").read_text()


def listing(word, given):
    """These tasks look up no word but the candidates."""
    return {"candidates": [word, "man", "woman", "queen", "faster"], **given}


def expanded(vectors, word, **given):
    result = wt.expand(vectors, [(*pair, word, "new") for pair in PAIRS], **given)
    return result.rows, result.vectors.words


def drawn(vectors, word, **given):
    figure = wt.plot(vectors, "man", "woman", word, methods="offset", **given)
    return [text.get_text() for axes in figure.axes for text in axes.texts]


# Each asks about the word `w`.
TASKS = {
    "load": lambda v, w, **o: wt.load(v, **o).words,
    "info": lambda v, w, **o: wt.info(v, **o),
    "save": saved,
    "explore": lambda v, w, **o: wt.explore(v, **listing(w, o)).to_html(),
    "solve": lambda v, w, **o: wt.solve(v, "man", "woman", w, k=30, **o),
    "nearest": lambda v, w, **o: wt.nearest(v, positive=[w], k=30, **o),
    "Relation": lambda v, w, **o: wt.Relation(v, PAIRS, **o).solve(w, k=30),
    "pairs": lambda v, w, **o: wt.pairs(v, w, "queen", **o),
    "plot": drawn,
    "evaluate": lambda v, w, **o: wt.evaluate(v, family(w), "offset", **o).questions,
    "compare": lambda v, w, **o: wt.compare([v, v], family(w), **o).questions,
    "similarity": lambda v, w, **o: wt.similarity(v, [*RATED, (w, "queen", 9)], **o),
    "fill": lambda v, w, **o: wt.fill(v, PAIRS, [w], **o),
    "choose": lambda v, w, **o: wt.choose(v, choices(w), **o),
    "score": lambda v, w, **o: wt.score(v, "man", "woman", w, "queen", **o),
    "regularity": lambda v, w, **o: wt.regularity(v, family(w), **o),
    "semeval": lambda v, w, **o: wt.semeval(v, "offset", **o),
    "reproduce": lambda v, w, **o: wt.reproduce(v, **o),
    "expand": expanded,
    "holdout": lambda v, w, **o: wt.holdout(v, family(w), "offset", **o),
    "align": lambda v, w, **o: wt.align(v, v, [(x, x) for p in family(w) for x in p], **o)._extra(),
}
GROUPS = [group for name, group in vars(options).items() if name.endswith("Options")]
SEARCHING_NOTHING = ["similarity", "regularity", "semeval", "choose", "score"]


def parameters(task):
    return inspect.signature(getattr(wt, task)).parameters


def taking(option):
    return pytest.mark.parametrize("task", [name for name in TASKS if option in parameters(name)])


def outcome(task, vectors="plain.vec", word="king", **given):
    """What a task finds. Its signature is left out, since that could change with no effect."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wt.WordturnWarning)
        try:
            result = TASKS[task](vectors, word, **given)
        except (wt.UnknownWordError, wt.CoverageError, wt.FileError):
            return None
    return json.dumps(result.rows if isinstance(result, wt.Report) else result)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    header, *rows = (FILES / "first.vec").read_text().splitlines(keepends=True)
    Path("plain.vec").write_text("".join([header, *rows]))
    Path("upper.vec").write_text("".join(rows[:-1]).upper())
    Path("damaged.vec").write_text("".join([*rows[:9], "stray 1 2\n", *rows[9:]]))


def test_every_public_task_is_tried_here():
    spelled_out = {
        name
        for name in wt.__all__
        if callable(getattr(wt, name))
        and not (inspect.isclass(getattr(wt, name)) and issubclass(getattr(wt, name), Exception))
        and "cache" in parameters(name)
    }
    # The options of `layers` need a transformer, and have their tests beside it. `Monitor` is held
    # equal to `evaluate` under its options.
    assert spelled_out == {*TASKS, "layers", "Monitor"}


@pytest.mark.parametrize("task", [*TASKS, "layers"])
def test_a_function_and_its_command_take_the_same_whole_group(task):
    taken = set(parameters(task))
    whole = max(
        (set(options.declared(g)) for g in GROUPS if taken >= set(options.declared(g))), key=len
    )
    own = {"k", {"Relation": "bar", "fill": "examples"}.get(task)}
    assert taken & set(options.declared(options.EvaluationOptions)) - own == whole - own
    assert all(f"\n{name}" in inspect.getdoc(getattr(wt, task)) for name in whole)
    command = typer.main.get_command(app).commands.get({"save": "convert"}.get(task, task))
    assert command is None or whole <= {flag.name for flag in command.params}


@taking("limit")
def test_limit(task):
    assert outcome(task, limit=26) is not None
    assert outcome(task, limit=2) != outcome(task)


@taking("skip_bad_lines")
def test_skip_bad_lines(task):
    assert outcome(task, "damaged.vec") is None
    assert outcome(task, "damaged.vec", skip_bad_lines=True) is not None


@taking("cache")
def test_cache(task, cache, monkeypatch):
    monkeypatch.setattr(loading, "CACHE_ABOVE", 0)
    assert outcome(task, cache=False)
    assert not list(cache.rglob("*.wt"))
    assert outcome(task)
    assert list(cache.rglob("*.wt"))


@taking("device")
def test_device(task):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        TASKS[task]("plain.vec", "king", device="cpu")
    assert any("The device is not used" in str(warning.message) for warning in caught)


@taking("case")
def test_case(task):
    assert outcome(task, "upper.vec") is not None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wt.WordturnWarning)
        if task == "fill":  # Spelling can still use some examples, so it is no error.
            (row,) = TASKS[task]("upper.vec", "king", case="exact").rows
            assert row["note"] == "by spelling alone"
            assert row["confidence"] < 0.5
            return
        with pytest.raises(wt.WordturnError) as refusal:
            TASKS[task]("upper.vec", "king", case="exact")
    assert not isinstance(refusal.value, TypeError)


@taking("compose")
def test_compose(task, gensim_data):
    # The fixed data of two tasks has no phrase, so they need a model that composes any word.
    fixed = task in ("semeval", "reproduce")
    vectors = gensim_data / "lee_fasttext_new.bin" if fixed else "plain.vec"
    without = outcome(task, vectors, "old king")
    assert outcome(task, vectors, "old king", compose=True) not in (None, without)


@taking("candidates")
def test_candidates(task):
    listed = ["sister", "brother", "cold", "colder", "King"]
    if task in SEARCHING_NOTHING:
        with pytest.warns(wt.WordturnWarning, match="the list of candidates changes nothing"):
            TASKS[task]("plain.vec", "king", candidates=listed)
    elif task == "align":
        joined = wt.align("plain.vec", "plain.vec", [*PAIRS, ("son", "son")], candidates=["cold"])
        assert ("cold" in joined.vectors, "colder" in joined.vectors) == (True, False)
    else:
        assert outcome(task, candidates=listed) not in (None, outcome(task))


@taking("threads")
def test_threads(task, monkeypatch):
    used, spread = set(), Machine.spread
    monkeypatch.setattr(Machine, "spread", lambda m, *a: used.add(m.workers) or spread(m, *a))
    assert outcome(task, threads=3)
    assert used == {3}


@taking("skip_variants")
def test_skip_variants(task):
    kept, skipped = (
        outcome(task, candidates=["King", "cold"], skip_variants=skip) for skip in (False, True)
    )
    assert skipped.count("King") < kept.count("King")


@taking("bar")
def test_bar(task):
    assert outcome(task, word="man", bar="none") not in (None, outcome(task, word="man", bar="abc"))


@taking("sample")
def test_sample(task):
    assert outcome(task, sample=2) not in (None, outcome(task))


@taking("protocol")
@pytest.mark.parametrize(
    "rule", [{"protocol": "glove"}, {"lowercase": True, "case": "exact"}, {"unknown_wrong": True}]
)
def test_rules(task, rule):
    vectors = ["plain.vec"] * 2 if task == "compare" else "plain.vec"
    data = {
        "similarity": [*RATED, ("KING", "queen", 9), ("yak", "ox", 9)],
        "choose": [*choices("king"), *choices("KING"), *choices("yak")],
    }.get(task, [*family("KING"), ("yak", "ox")])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wt.WordturnWarning)
        before, after = (
            getattr(wt, task)(vectors, data, **o).rows for o in ({"case": "exact"}, rule)
        )
    assert before != after


@pytest.mark.parametrize("task", TASKS)
def test_a_misspelled_keyword_gets_the_nearest_name(task):
    with pytest.raises(TypeError, match=f"wt.{task} has no argument 'limt'. Did you mean 'limit'"):
        TASKS[task]("plain.vec", "king", limt=5)


def test_method_and_dataset_work_with_an_s_or_without():
    one = wt.evaluate("plain.vec", dataset=PAIRS, method="rotation")
    assert one.rows == wt.evaluate("plain.vec", datasets=PAIRS, methods="rotation").rows
    assert {row["method"] for row in one.rows} == {"rotation"}
    solved = wt.solve("plain.vec", "man", "woman", "king", methods="rotation")
    assert solved.rows[0]["method"] == "rotation"
    with pytest.raises(wt.ArgumentError, match="two name one argument"):
        wt.evaluate("plain.vec", PAIRS, method="offset", methods="rotation")
