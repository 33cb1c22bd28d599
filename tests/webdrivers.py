"""Chromium and Firefox as people install them. Playwright can drive only its own Firefox."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

BROWSERS = ["chromium", "firefox"]


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return found


def _chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium")
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    preferences = {
        "download.default_directory": str(downloads),
        # A file that a driver picks is no gesture of a person's, which a second download needs.
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))


def _firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


class Visitor:
    """Acts by CSS selectors, and waits for what it asks for."""

    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads

    def until(self, condition):
        wait = WebDriverWait(self.driver, 30, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector, text=""):
        def shown():
            found = (e for e in self.all(selector) if e.is_displayed() and text in e.text)
            return next(found, None)

        return self.until(shown)

    def click(self, selector, text=""):
        element = self.one(selector, text)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, selector)

    def download(self, action):
        """The file that `action` saves."""
        for path in self._downloads.iterdir():
            path.unlink()
        action()

        def finished():
            paths = list(self._downloads.iterdir())
            is_whole = len(paths) == 1 and paths[0].suffix in (".json", ".yaml")
            return is_whole and paths[0].stat().st_size and paths[0]

        return self.until(finished)


@contextmanager
def visitor(browser, folder):
    (downloads := folder / "downloads").mkdir()
    with {"chromium": _chromium, "firefox": _firefox}[browser](downloads) as driver:
        driver.set_window_size(1200, 900)
        yield Visitor(driver, downloads)
