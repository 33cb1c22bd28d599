"""How quickly an explorer answers in Chromium: `python -m benchmarks.explorer explore.html`."""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import print_table, timed

# Resolves once what was changed has been drawn.
_DRAWN = "new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done))))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    path = parser.parse_args().page.resolve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        steps = {
            "open": lambda: (page.goto(path.as_uri()), page.wait_for_selector("#explorer h2")),
            "pick a topic": lambda: page.click(".topics li:nth-child(2) a"),
            "type a name": lambda: page.fill("#label", "Trade"),
            "first search": lambda: page.fill("#documents [type=search]", "e"),
            "read a text": lambda: page.click("#documents cite a"),
        }
        row = {"MB": f"{path.stat().st_size / 1e6:.1f}"}
        for name, step in steps.items():
            _, seconds = timed(lambda step=step: (step(), page.evaluate(_DRAWN)))
            row[f"{name}, s"] = f"{seconds:.2f}"
    print_table([row])


if __name__ == "__main__":
    main()
