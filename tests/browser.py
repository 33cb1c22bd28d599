"""A real browser for the tests of reports and forms."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Page, sync_playwright

OFFLINE_SCHEMES = ("file:", "data:", "blob:")


@contextmanager
def browser_page() -> Iterator[Page]:
    """Give a page in Chromium, and check on exit that it raised no error and stayed offline."""
    chromium = shutil.which("chromium")
    if chromium is None:
        if os.environ.get("CI"):
            pytest.fail("chromium is not on the PATH")
        pytest.skip("chromium is not on the PATH")

    errors: list[str] = []
    requests: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        context = browser.new_context(viewport={"width": 1100, "height": 800}, offline=True)
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        context.on(
            "console", lambda note: errors.append(note.text) if note.type == "error" else None
        )
        try:
            yield context.new_page()
        finally:
            browser.close()

    assert not errors, f"errors in the page: {errors}"
    online = [url for url in requests if not url.startswith(OFFLINE_SCHEMES)]
    assert not online, f"requests to the network: {online}"


# What a page shows when a value slips through unformatted, or its markup is escaped.
_SLIP = re.compile(
    r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?>|&(?:[a-z]+|#\d+);|Markup\(|Link\(|\bnp\.\w+\(|\{\w*\}|<NA>"
    r"|(?<![\w-])[+-]?(?:nan|NaN|NaT|inf|None)(?![\w-])"
)


def read_with_folds_open(page: Page, path: Path) -> str:
    """All that a reader can come to see: text, title and the descriptions of pictures."""
    page.goto(path.as_uri())
    if page.locator("#explorer").count():
        page.wait_for_selector("#explorer h2")
    for summary in page.locator("summary").all():
        summary.click()
    assert page.locator("details:not([open])").count() == 0
    page.eval_on_selector_all("section", "parts => parts.forEach(part => part.hidden = false)")
    pictures = page.eval_on_selector_all("img", "images => images.map(image => image.alt)")
    return "\n".join([page.inner_text("main"), page.title(), *pictures])


def slips(text: str) -> list[str]:
    """Markup and missing values that are shown as text, each with what stands around it."""
    return [text[max(0, m.start() - 40) : m.end() + 20] for m in _SLIP.finditer(text)]
