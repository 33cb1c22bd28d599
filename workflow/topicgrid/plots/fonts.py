"""Fonts for scripts that matplotlib's own lacks, from those on this computer."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from topicgrid.core.progress import log


def add_fonts(figure: Figure) -> None:
    """Give each of its texts the fonts that it needs."""
    for text in figure.findobj(Text):
        if not (content := text.get_text()).isascii():
            families = dict.fromkeys([*text.get_fontfamily(), *filter(None, map(_family, content))])
            text.set_fontfamily(list(families))


@cache
def _characters(path: str) -> frozenset[int]:
    with suppress(RuntimeError, OSError):
        if (font := FT2Font(path)).scalable:
            return frozenset(font.get_charmap())
    return frozenset()


@cache
def _installed() -> list[str]:
    """Plain sans-serif ones first. matplotlib's own list lacks any added since its first use."""

    def rank(path: str) -> tuple[bool, bool, bool, str]:
        name = Path(path).name.lower()
        is_styled = any(style in name for style in ("bold", "italic", "light", "mono", "thin"))
        return "lastresort" in name or "emoji" in name, is_styled, "sans" not in name, name

    return sorted(font_manager.findSystemFonts(), key=rank)


@cache
def _family(character: str) -> str | None:
    own = font_manager.findfont("DejaVu Sans")
    if not character.isprintable() or ord(character) in _characters(own):
        return None
    if path := next((path for path in _installed() if ord(character) in _characters(path)), None):
        return _registered(path)
    _warn()
    return None


@cache
def _registered(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name


@cache
def _warn() -> None:
    log.warning(
        "No font on this computer has some characters of your labels, so figures show boxes. "
        "Install the Noto fonts (fonts-noto-core and fonts-noto-cjk on Debian), and delete the "
        "reports."
    )
