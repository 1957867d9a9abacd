"""The built manual: its links lead somewhere, and its search finds each name's own entry."""

import functools
import html
import inspect
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import wordturn as wt

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    return folder


@pytest.fixture
def address(site):
    """The search runs in a worker, which a browser starts only for a page from a server."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_link_leads_to_a_file_and_an_anchor(site):
    pages = {path: path.read_text("utf-8") for path in site.rglob("*.html")}
    del pages[site / "404.html"]
    anchors = {path: set(re.findall(r'\bid="(.*?)"', text)) for path, text in pages.items()}
    dead = []
    for path, text in pages.items():
        for link in re.findall(r'<(?:a|img)\b[^>]*?\b(?:href|src)="(.*?)"', text):
            parts = urlsplit(html.unescape(link))
            if parts.scheme:
                continue
            target = (path.parent / parts.path).resolve() if parts.path else path
            has_anchor = not parts.fragment or unquote(parts.fragment) in anchors.get(target, ())
            if not (target.exists() and has_anchor):
                dead.append((path.name, link))
    assert len(pages) > 30
    assert dead == []


def test_the_reference_explains_every_argument_and_shows_real_defaults(site):
    reference = (site / "reference/api.html").read_text("utf-8")
    entry = reference.split('id="wordturn.evaluate"')[1].split("<h3")[0]
    explained = re.findall(r"<b><code>(\w+)</code></b>", entry)
    assert explained == list(inspect.signature(wt.evaluate).parameters)
    signatures = re.findall(r'(?s)<div class="[^"]*doc-signature.*?</div>', reference)
    assert len(signatures) > 30
    shown = html.unescape(re.sub("<.*?>", "", "".join(signatures)))
    assert re.findall(r"\*\*(?:options|rules)|=[A-Z_]{3,}\b", shown) == []


def test_each_notebook_can_be_downloaded(site):
    for notebook in ROOT.glob("docs/notebooks/*.ipynb"):
        page = (site / "notebooks" / f"{notebook.stem}.html").read_text("utf-8")
        assert f'href="{notebook.name}" download' in page
        assert (site / "notebooks" / notebook.name).read_bytes() == notebook.read_bytes()


def test_search_leads_to_the_entry(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address)
    for query, entry in [
        ("wt.evaluate", "api.html#wordturn.evaluate"),
        ("--compose", "flags.html#compose"),
        ("wordturn.evaluate", "api.html#wordturn.evaluate"),
        ("--skip-bad-lines", "flags.html#skip-bad-lines"),
        ("wt.load()", "api.html#wordturn.load"),
        ("--no-cache", "flags.html#no-cache"),
        ("-k", "flags.html#k"),
        ("--limit", "flags.html#limit"),
    ]:
        page.fill(".md-search__input", "")
        page.type(".md-search__input", query)
        # The first link is to the best page, and the second to the best entry on it.
        best = page.locator(".md-search-result__link").nth(1)
        expect(best).to_have_attribute("href", re.compile(f"{entry}$"), timeout=30_000)


def test_pages_fit_a_phone_and_follow_the_colour_scheme(browser, address):
    page = browser.new_page(viewport={"width": 390, "height": 800}, color_scheme="light")
    page.goto(f"{address}/reference/commands.html")
    overhang = "entries => Math.max(...entries.map(entry => entry.scrollWidth - entry.clientWidth))"
    assert page.locator("dt, dd").evaluate_all(overhang) == 0
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
