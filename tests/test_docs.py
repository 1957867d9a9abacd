"""Every example in the manual runs and gives what it states, and every link leads somewhere.

A page's examples run in order, in one folder. They state a result in one of two ways, in which an
ellipsis stands for anything: a comment after `print(...)` is all that it prints, and a `text` block
holds lines of what the block before it prints. A comment after a command is such a line too.
"""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import types
from pathlib import Path

import markdown
import pytest

import wordturn as wt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
GUIDE = sorted(ROOT.glob("docs/guide/*.md"))
NAMED_DATA = "msr|bats|semeval|reproduce|simlex|wordsim|ca8|german|google-phrases"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(text):
    """Those with `pip install` are how this test came to run."""
    found = re.findall(r"(?s)```(\w+)\n(.*?)```", text)
    return [
        (language, code)
        for language, code in found
        if "pip install" not in code and language != "json"
    ]


def pattern(stated):
    return ".*".join(re.escape(" ".join(part.split())) for part in stated.split("…"))


def check_lines(stated, output):
    rest = " ".join(output.split())
    for line in filter(str.strip, stated.splitlines()):
        found = re.search(rf"(?<![\w.]){pattern(line).replace('.*', '.*?')}(?!\w)", rest)
        assert found, f"{line!r} is not in:\n{output}"
        rest = rest[found.end() :]


def run_python(code, names, capsys):
    output = ""
    for statement in ast.parse(code).body:
        exec(compile(ast.Module([statement], []), "example", "exec"), names)
        printed = capsys.readouterr().out
        output += printed
        if stated := code.splitlines()[statement.end_lineno - 1].partition("  # ")[2]:
            assert re.fullmatch(pattern(stated), " ".join(printed.split())), (stated, printed)
    return output


def run_shell(code, cli):
    output = ""
    for line in code.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "wordturn":
            run = cli(*arguments)
            assert run.status == 0, (line, run.err)
            printed = run.out + run.err
        else:
            printed = subprocess.check_output(line, shell=True, encoding="utf-8")
        check_lines(line.partition("  # ")[2], printed)
        output += printed
    return output


@pytest.fixture
def follow(cli, capsys, monkeypatch):
    def run(text):
        # An example runs as a script would, and so can pickle what it defines.
        monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))
        names, output = vars(sys.modules["__main__"]), ""
        for language, code in blocks(text):
            if language == "text":
                check_lines(code, output)
            else:
                assert language in ("python", "sh")
                output = (
                    run_shell(code, cli) if language == "sh" else run_python(code, names, capsys)
                )

    return run


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p.read_text("utf-8"))], ids=name_of)
def test_examples(page, follow, glove_file, hub, request):
    text = page.read_text("utf-8")
    code = "".join(code for _, code in blocks(text))
    for model in set(re.findall(r"hf:([\w./-]+)", code)):
        hub(model)
    if re.search(NAMED_DATA, code):
        request.getfixturevalue("data")
    shutil.copy(glove_file, "vectors.bin")
    follow(text)


@pytest.mark.parametrize(
    "example",
    [
        "```python\nprint('king')  # queen\n```",
        "```python\nprint('queen', 'king')  # queen\n```",
        "```python\nprint(12.5)\n```\n```text\n2.5\n```",
        "```sh\necho queens  # queen\n```",
        "```sh\necho one two\n```\n```text\ntwo\none\n```",
    ],
)
def test_a_wrong_result_is_caught(example, follow):
    with pytest.raises(AssertionError):
        follow(example)


def anchors(page):
    html = markdown.markdown(page.read_text("utf-8"), extensions=["fenced_code", "toc"])
    return re.findall(r'<h\d id="(.*?)"', html)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.is_file(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_guide_is_short():
    assert len(GUIDE) <= 12
    assert sum(len(page.read_text("utf-8").split()) for page in GUIDE) <= 10_500


def test_every_public_name_is_in_the_reference():
    listed = re.findall(r"::: wordturn\.(\w+)", (ROOT / "docs/reference/api.md").read_text("utf-8"))
    assert sorted([*listed, "__version__"]) == sorted(wt.__all__)
    assert [name for name in listed if not getattr(wt, name).__doc__] == []
