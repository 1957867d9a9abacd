"""Python is told of arguments, and the command of flags."""

import ast
import inspect
import pydoc
import re
import rlcompleter
from pathlib import Path

import pytest

import wordturn as wt
from wordturn.dialect import for_caller
from wordturn.tasks.plot.listed import plot_pairs

PACKAGE = Path(wt.__file__).parent
TOY = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "King": [1, 1, 1], "new": [0, 0, 1]}
FLAG = r"(?<![^\s(])--?[a-z]"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("--compose would cover 3.", "compose=True would cover 3."),
        ("Go on with --skip-bad-lines.", "Go on with skip_bad_lines=True."),
        ("Use --limit N, or --no-cache", "Use limit=N, or cache=False"),
        ("(--sample 20). --min-confidence 0.5.", "(sample=20). min_confidence=0.5."),
        ("--bar none lets a word's twin win", "bar='none' lets a word's twin win"),
        ("It's --details that it's for", "It's to_text() that it's for"),
        ("Use `wordturn similarity`.", "Use wt.similarity."),
    ],
)
def test_flags_become_arguments(written, read):
    assert for_caller(written) == read


@pytest.mark.parametrize(
    "message",
    [
        "'--compose' and 'a --limit N' are missing, as is \"it's --details\".",
        "models--gpt2/--raw.bin is cut -- in line 3.",
        "Run `wordturn convert v.bin v.wt --limit 10`.",
    ],
)
def test_words_paths_and_whole_commands_stay(message):
    assert for_caller(message) == message


def messages():
    """Each string of the library that mentions a flag, with N for what an f-string fills in."""
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name == "cli" or path.name in ("dialect.py", "options.py"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        inner = {part for one in nodes if isinstance(one, ast.JoinedStr) for part in one.values}
        docstrings = {one.value for one in nodes if isinstance(one, ast.Expr)}
        for node in set(nodes) - inner - docstrings:
            if isinstance(node, ast.JoinedStr | ast.Constant):
                parts = getattr(node, "values", [node])
                text = "".join(str(p.value) if isinstance(p, ast.Constant) else "N" for p in parts)
                if re.search(FLAG, text) and " " in text and "var(--" not in text:
                    yield text


def test_every_flag_in_a_message_becomes_a_real_argument():
    public = [getattr(wt, name) for name in wt.__all__]
    tasks = [one for one in public if callable(one) and not hasattr(one, "with_traceback")]
    tasks.append(plot_pairs)  # Only the command calls it.
    parameters = [p for task in tasks for p in inspect.signature(task).parameters.values()]
    switches = {one.name for one in parameters if "bool" in str(one.annotation)}
    found = list(messages())
    assert len(found) > 20
    for message in found:
        read = re.sub("`.*?`", "", for_caller(message))
        assert not re.search(FLAG, read), message
        for name, value in re.findall(r"(?<![^\s(])(\w+)=(\w*)", read):
            assert f"{name}=" not in message, f"Write only the flag: {message}"
            assert name in {one.name for one in parameters}, message
            assert (value in ("True", "False")) == (name in switches), message


def test_errors_warnings_and_reports_speak_to_their_caller(cli):
    wt.save(TOY, "toy.vec")
    Path("toy.txt").write_text("man woman king new\n")
    with pytest.raises(wt.UnknownWordError, match=r" compose=True would"):
        wt.solve(TOY, "man", "woman", "new king")
    with pytest.warns(wt.WordturnWarning, match=r"\. skip_variants=True passes"):
        results = wt.evaluate(TOY, "toy.txt")
    answer = wt.solve(TOY, "man", "woman", "king")
    assert "to_text()" in str(results)
    for shown in (answer.to_text(), answer.to_markdown(), answer._repr_html_(), results.to_html()):
        assert not re.search("--(skip|details)", shown)
    assert "skip_variants=True" in answer.to_text()

    assert " --compose would" in cli("solve", "toy.vec", "man", "woman", "new king").err
    run = cli("evaluate", "toy.vec", "-d", "toy.txt")
    assert "--skip-variants passes" in run.err
    assert "--details" in run.out
    assert "=True" not in run.out + run.err


def test_help_opens_with_an_example():
    assert ">>> wt.solve(" in "".join(pydoc.render_doc(wt).splitlines()[:12])


def test_completion_offers_the_public_names():
    offers = rlcompleter.Completer({"wt": wt}).attr_matches("wt.")
    assert {offer[3:].rstrip("()") for offer in offers} == set(wt.__all__) - {"__version__"}
