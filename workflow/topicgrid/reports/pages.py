"""Whole pages. They load nothing from a network."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from topicgrid.reports.blocks import link

ASSETS = Path(__file__).parent / "assets"


def write_page(
    path: str | Path, body: Markup, home: str = "", scripts: Sequence[str] = ("report.js",)
) -> None:
    """The first heading of `body` is the title. `home` is the way back to the index."""
    shell, style, *parts = (
        (ASSETS / name).read_text(encoding="utf-8")
        for name in ("page.html", "report.css", *scripts)
    )
    code = "\n".join(parts)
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
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(page, encoding="utf-8", newline="\n")
