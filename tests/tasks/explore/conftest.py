import os
from urllib.parse import urlencode

import pytest

import wordturn as wt


@pytest.fixture(scope="session")
def english(glove_file):
    return wt.load(glove_file)


@pytest.fixture(scope="session")
def english_page(english, tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "english.html"
    wt.explore(english).save(path)
    return path


@pytest.fixture
def visit(page, english_page, tmp_path):
    """Opens a saved page, or that of some vectors, with a state in its address."""

    def visit(source=english_page, **state):
        if not isinstance(source, os.PathLike):
            wt.explore(source).save(tmp_path / "page.html")
            source = tmp_path / "page.html"
        page.goto(f"{source.as_uri()}#{urlencode(state, doseq=True)}")
        return page

    return visit
