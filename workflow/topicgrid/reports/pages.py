"""Whole pages. They load nothing from a network."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from topicgrid.reports.blocks import CSV_LINK, bullets, link, tag

ASSETS = Path(__file__).parent / "assets"
NEEDS_SCRIPT = tag(
    "noscript", bullets(["Open this file in a browser with JavaScript on."], "warnings")
)
_LETTERS = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# A name may hold spaces and numbers. A comma ends it, so that a list keeps its order.
_RIGHT_TO_LEFT = re.compile(f"{_LETTERS}(?:[ _\\d\u200c-]*{_LETTERS})*")
# Tags, and elements that hold whole texts or no markup.
_LEFT_ALONE = re.compile(
    "("
    + "|".join(
        f"<{name}\\b.*?</{name}>" for name in ("blockquote", "bdi", "pre", "script", "style", "svg")
    )
    + "|<[^>]*>)",
    re.DOTALL,
)


def write_page(
    path: str | Path, body: Markup, home: str = "", scripts: Sequence[str] = ("report.js",)
) -> None:
    """The first heading of `body` is the title. `home` is the way back to the index."""
    shell, style, *parts = (
        (ASSETS / name).read_text(encoding="utf-8")
        for name in ("page.html", "report.css", *scripts)
    )
    code = "\n".join(parts)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    body = _with_files_beside(isolate_right_to_left(body), Path(path))
    title = re.search(r"<h1.*?</h1>", body, re.DOTALL)
    page = Markup(shell).format(
        title=Markup(title[0]).striptags() if title else "topicgrid",
        style=Markup(style),
        script=Markup(code),
        # The browser runs this script and no other, whatever a text might hold.
        script_hash=b64encode(sha256(code.encode()).digest()).decode(),
        home=link("← All reports", home) if home else "",
        body=body,
    )
    Path(path).write_text(page, encoding="utf-8", newline="\n")


def isolate_right_to_left(body: Markup) -> Markup:
    """In English prose, an Arabic or Hebrew name would draw the numbers after it to its left."""
    parts = _LEFT_ALONE.split(str(body))
    parts[::2] = [_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", text) for text in parts[::2]]
    return Markup("".join(parts))


def _with_files_beside(body: Markup, page: Path) -> Markup:
    numbers = count(1)

    def save(found: re.Match[str]) -> str:
        name = f"{page.stem}_table_{next(numbers)}.csv"
        page.with_name(name).write_bytes(b64decode(found[1]))
        return f'href="{quote(name)}"'

    return Markup(re.sub(f'href="{CSV_LINK}([^"]*)"', save, str(body)))
