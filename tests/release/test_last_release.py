"""Every command and program in the last release's README, guide and reference still runs.

`last-release.md` holds them without their stated results, since a release may correct a figure.
After a release, write it again with `PYTHONPATH=tests/helpers python` and this file's path.
"""

import re
from pathlib import Path

import pytest
from examples import blocks_of, page_case

ROOT = Path(__file__).parents[2]
EXAMPLES = Path(__file__).with_name("last-release.md")


def released_pages():
    _, *parts = re.split(r"(?m)^## (\S+\.md)$", EXAMPLES.read_text("utf-8"))
    return list(map(page_case, parts[::2], parts[1::2]))


def write_examples():
    lines = ["# The examples in the last release's manual\n"]
    pages = sorted([*ROOT.glob("docs/guide/*.md"), *ROOT.glob("docs/reference/*.md")])
    for page in [ROOT / "README.md", *pages]:
        blocks = blocks_of(page.read_text("utf-8"))
        blocks = [block for block in blocks if block.file_name or block.language != "text"]
        if blocks:
            lines.append(f"## {page.relative_to(ROOT).as_posix()}\n")
        for language, file_name, code in blocks:
            if file_name:
                lines.append(f'```{language} title="{file_name}"\n{code}```\n')
            else:
                lines.append(f"```{language}\n{re.sub('  # .*', '', code)}```\n")
    EXAMPLES.write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    write_examples()


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
@pytest.mark.parametrize("text", released_pages())
def test_examples_still_run(text, follow):
    follow(text)
