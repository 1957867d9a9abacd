"""Python is told of arguments, and the command of flags."""

import ast
import inspect
import pydoc
import re
import rlcompleter
from pathlib import Path

import pytest

import wordturn as wt
from wordturn.cli.evaluate import evaluate
from wordturn.tasks.plot.listed import plot_pairs

PACKAGE = Path(wt.__file__).parent
TOY = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "King": [1, 1, 1], "new": [0, 0, 1]}
FLAG = r"(?<!\S)--[a-z]"


def nodes_of_the_library():
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name != "cli" and path.name not in ("dialect.py", "options.py"):
            yield from ast.walk(ast.parse(path.read_text("utf-8")))


def calls_of(function, nodes):
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return [call for call in calls if getattr(call.func, "id", None) == function]


def test_no_message_spells_a_flag_itself():
    nodes = list(nodes_of_the_library())
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    chosen = {part for call in calls_of("for_caller", nodes) for part in ast.walk(call)}
    texts = [
        node.value
        for node in set(nodes) - docstrings - chosen
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [text for text in texts if re.search(FLAG, text)] == []


def test_every_option_that_a_message_names_is_a_real_argument():
    public = [getattr(wt, name) for name in wt.__all__]
    tasks = [one for one in public if callable(one) and not hasattr(one, "with_traceback")]
    tasks += [plot_pairs, evaluate]  # These have arguments that only a command takes.
    parameters = [p for task in tasks for p in inspect.signature(task).parameters.values()]
    switches = {one.name for one in parameters if "bool" in str(one.annotation)}
    calls = calls_of("option", nodes_of_the_library())
    assert len(calls) > 20
    for call in calls:
        name, *values = (getattr(argument, "value", None) for argument in call.args)
        assert name in {one.name for one in parameters}
        assert all(isinstance(value, bool) for value in values) == (name in switches), name


def test_errors_warnings_and_reports_speak_to_their_caller(cli):
    wt.save(TOY, "toy.vec")
    Path("toy.txt").write_text(
        "man woman king new\nman woman new_king new\nman woman new_man new\n"
    )
    with pytest.raises(wt.UnknownWordError, match=r" compose=True would"):
        wt.solve(TOY, "man", "woman", "new king")
    with pytest.warns(wt.WordturnWarning, match=r" compose=True would"):
        results = wt.evaluate(TOY, "toy.txt")
    answer = wt.solve(TOY, "man", "woman", "king", "only-c")
    assert "to_text()" in str(results)
    for shown in (answer.to_text(), answer.to_markdown(), answer._repr_html_(), results.to_html()):
        assert not re.search("--(bar|compose|details)", shown)
    assert "bar='none'" in answer.to_text()

    assert " --compose would" in cli("solve", "toy.vec", "man", "woman", "new king").err
    run = cli("evaluate", "toy.vec", "-d", "toy.txt")
    assert "--compose would" in " ".join(run.err.split())
    assert "--details" in run.out
    assert "=True" not in run.out + run.err


def test_help_opens_with_an_example():
    assert ">>> wt.solve(" in "".join(pydoc.render_doc(wt).splitlines()[:12])


def test_completion_offers_the_public_names():
    offers = rlcompleter.Completer({"wt": wt}).attr_matches("wt.")
    assert {offer[3:].rstrip("()") for offer in offers} == set(wt.__all__) - {"__version__"}
