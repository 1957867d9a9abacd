import os
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

import wordturn as wt


@pytest.fixture(scope="module")
def browser():
    if shutil.which("chromium") is None and not os.environ.get("CI"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture(scope="session")
def english(glove_file):
    return wt.load(glove_file)


@pytest.fixture(scope="session")
def english_page(english, tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "english.html"
    wt.explore(english).save(path)
    return path


@pytest.fixture
def visit(browser, english_page, tmp_path):
    """Opens a page, with the network off. Any console message or request fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
    page, problems = context.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request))

    def visit(source=english_page, **state):
        if not isinstance(source, os.PathLike):
            wt.explore(source).save(tmp_path / "page.html")
            source = tmp_path / "page.html"
        # Without this, a change of the address's fragment alone would not load the page afresh.
        page.goto("about:blank")
        page.goto(f"{source.as_uri()}#{urlencode(state, doseq=True)}")
        return page

    yield visit
    context.close()
    assert not problems
