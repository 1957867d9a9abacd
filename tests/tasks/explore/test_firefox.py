"""History, pasting and saving, in which browsers differ most. The other tests use Chromium."""

import os
import shutil
from xml.etree import ElementTree

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

PASTED = 'country\tcapital\nfrance\tparis\n"italy"\trome\njapan\ttokyo\n'


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, name):
        self.driver.find_element(By.XPATH, f"//button[.='{name}']").click()

    def press(self, letter):
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.key_down(Keys.CONTROL).key_down(letter).key_up(letter).key_up(Keys.CONTROL).perform()

    def until(self, holds):
        Wait(self.driver, timeout=20).until(lambda _: holds())

    def expect(self, selector, value):
        box = self.find(selector)
        self.until(lambda: box.is_displayed() and box.get_property("value") == value)


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory, downloads):
    program = shutil.which("firefox-esr")
    if program is None and not os.environ.get("CI"):
        pytest.skip("firefox-esr is not installed")
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program,
        port=0,
        headless=True,
        app_args=["--offline"],
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(downloads)},
    )
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture
def tab(firefox, english_page):
    firefox.navigate("about:blank")
    firefox.navigate(english_page.as_uri())
    return Tab(firefox)


def test_back_and_forward(tab):
    tab.click("france : paris :: japan")
    tab.click("Arithmetic")
    tab.driver.go_back()
    tab.expect("#c", "japan")
    tab.driver.go_back()
    tab.expect("#c", "king")
    tab.driver.go_forward()
    tab.driver.refresh()
    tab.expect("#c", "japan")
    assert tab.find("#answer").text == "tokyo"


def test_a_pasted_table_is_drawn_and_back_restores_it(tab):
    # The text gets to the clipboard from another box, since no key types a tab.
    tab.click("Axis")
    tab.driver.execute_script(
        "arguments[0].value = arguments[1]; arguments[0].select();", [tab.find("#words"), PASTED]
    )
    tab.find("#words").click()
    tab.press("a")
    tab.press("c")
    tab.click("Relation")
    tab.find("#list").click()
    tab.press("a")
    tab.press("v")
    tab.expect("#list", PASTED)
    assert len(tab.driver.find_elements(By.CSS_SELECTOR, "#relation .step")) == 3
    assert "Left out as a header: country, capital" in tab.find("#message").text
    tab.click("Similar pairs")
    tab.click("Draw these pairs as a relation")
    tab.driver.go_back()
    tab.expect("[name=a]", "man")
    tab.click("Relation")
    tab.expect("#list", PASTED)


def test_a_picture_is_saved(tab, downloads):
    tab.find("#save-sphere").click()
    saved = downloads / "man-woman-king-offset.svg"
    tab.until(lambda: saved.exists() and saved.read_text("utf-8").endswith("</svg>"))
    texts = ElementTree.parse(saved).iter("{http://www.w3.org/2000/svg}text")
    assert {text.text: text.get("fill") for text in texts}["queen"] == "rgb(0, 106, 168)"
