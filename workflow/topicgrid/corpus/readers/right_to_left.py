"""Hebrew and Arabic from the order in which they are printed to that in which they are read."""

import re
import unicodedata

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def in_reading_order(glyphs: list[str]) -> str:
    """`glyphs` run from left to right. One may stand for several letters."""
    printed = "".join(glyphs)
    if not (n := len(RIGHT_TO_LEFT.findall(printed))):
        return printed
    from bidi import get_display

    # The algorithm that lays text out also undoes its own work, but would turn a ligature round.
    turned = [_ligature(glyph)[::-1] if RIGHT_TO_LEFT.match(glyph) else glyph for glyph in glyphs]
    direction = "R" if 2 * n > sum(map(str.isalpha, printed)) else "L"
    text = get_display("".join(turned), base_dir=direction)
    return re.sub("[\ufb1d-\ufefc]", lambda form: unicodedata.normalize("NFKC", form[0]), text)


def _ligature(letters: str) -> str:
    """Lam comes before alef in theirs, in whichever order pdfium gives them."""
    return "ل" + letters.replace("ل", "") if re.fullmatch("[اأإآ]ل", letters) else letters
