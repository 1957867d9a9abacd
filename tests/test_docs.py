"""Every example in the manual runs and gives what it states, and every link leads somewhere.

`helpers/examples.py` says how a page shows a file, and how it states a result.
"""

import re
from pathlib import Path

import markdown
import pytest
from examples import blocks_of, page_case

import wordturn as wt

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
@pytest.mark.parametrize(
    "text", [page_case(name, text) for name, text in PAGES.items() if blocks_of(text)]
)
def test_examples(text, follow):
    follow(text)


@pytest.mark.parametrize(
    "example",
    [
        "```python\nprint('king')  # queen\n```",
        "```python\nprint('queen', 'king')  # queen\n```",
        "```python\nprint(12.5)\n```\n```text\n2.5\n```",
        "```sh\necho queens  # queen\n```",
        "```sh\necho one two\n```\n```text\ntwo\none\n```",
        '```csv title="a.csv"\nking\n```\n```sh\ncat a.csv  # queen\n```',
    ],
)
def test_a_wrong_result_is_caught(example, follow):
    with pytest.raises(AssertionError):
        follow(example)


def anchors(page):
    html = markdown.markdown(page.read_text("utf-8"), extensions=["fenced_code", "toc"])
    return re.findall(r'<h\d id="(.*?)"', html)


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    page = ROOT / name
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", PAGES[name]):
        target = page.parent / path if path else page
        assert target.is_file(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_public_name_is_in_the_reference():
    listed = re.findall(r"::: wordturn\.(\w+)", PAGES["docs/reference/api.md"])
    assert sorted([*listed, "__version__"]) == sorted(wt.__all__)
    assert [name for name in listed if not getattr(wt, name).__doc__] == []
