"""A real browser for the tests of reports and forms."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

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
