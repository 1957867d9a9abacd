"""Every example in the README and the docs runs, and every link there leads somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import wordturn as wt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.parent.name}/{page.stem}-{number}")
    for page in PAGES
    for number, (language, code) in enumerate(
        re.findall(r"(?s)```(\w+)\n(.*?)```", page.read_text("utf-8"))
    )
    if "pip install" not in code  # Those are how this test came to run.
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example(language, code, cli, glove_file, hub, request, monkeypatch):
    shutil.copy(glove_file, "vectors.bin")
    for model in re.findall(r"hf:([\w./-]+)", code):
        hub(model)
    if re.search("msr|bats|semeval|reproduce|simlex|wordsim|ca8|german|phrases", code):
        monkeypatch.setenv("WORDTURN_DATA", str(request.getfixturevalue("data")))
    if language == "python":
        Path("example.py").write_text(code, "utf-8")
        assert subprocess.check_output([sys.executable, "example.py"])
        return
    for line in code.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "wordturn":
            run = cli(*arguments)
            assert run.status == 0, run.err
        else:
            subprocess.run(line, shell=True, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#:]+)\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_documented():
    for name in set(wt.__all__) - {"__version__"}:
        assert getattr(wt, name).__doc__, name
