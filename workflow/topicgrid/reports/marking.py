"""Quoting a document with a topic's words marked."""

import re
from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from topicgrid.reports.blocks import join, tag

# From Thai on: scripts that put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")


def word_pattern(tokens: Iterable[str], are_stems: bool = False) -> re.Pattern[str]:
    """Matches the tokens as they appear in running text."""
    ending = r"\w{0,5}" if are_stems else ""
    options = []
    for token in sorted(set(tokens), key=lambda token: (-len(token), token)):
        words = [re.escape(word) for word in token.split("_")]
        if are_stems:  # Snowball turns "economy" into "economi".
            words = [re.sub("i$", "[iy]", word) for word in words]
        if _UNSPACED.search(token):
            options.append(r"\s?".join(words))
        else:
            options.append(r"\b" + r"[\s_-]+".join(word + ending for word in words) + r"\b")
    return re.compile("|".join(options) or "(?!)", re.IGNORECASE)


def highlight_words(text: str, pattern: re.Pattern[str], length: int = 900) -> Markup:
    """The stretch of about `length` characters with the most matches, each marked."""
    text = text[: 50 * length]
    if len(text) > length:
        hits = np.array([match.start() for match in pattern.finditer(text)])
        starts = np.array([0, *(m.end() for m in re.finditer(r"[.!?。]\s*", text[: -length // 2]))])
        start = starts[
            (np.searchsorted(hits, starts + 0.75 * length) - np.searchsorted(hits, starts)).argmax()
        ]
        end = (
            len(text)
            if start + length >= len(text)
            else text.rfind(" ", start + length - 40, start + length)
        )
        end = start + length if end < 0 else end
        text = "… " * bool(start) + text[start:end] + " …" * bool(end < len(text))
    parts = re.split(f"({pattern.pattern})", re.sub(r"\s*\n\s*", "\n", text), flags=pattern.flags)
    return join((tag("mark", part) if i % 2 else part for i, part in enumerate(parts)), "")
