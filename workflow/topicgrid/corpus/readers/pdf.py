"""The printed lines of a PDF, by pdfium."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import regex
from pypdfium2 import raw

from topicgrid.corpus.readers.limits import PDF_PAGES, check_size, opening
from topicgrid.corpus.readers.page_layout import Line, Page, flow_text
from topicgrid.corpus.readers.right_to_left import RIGHT_TO_LEFT, in_reading_order

# pdfium ends no line after a hyphen, but marks it.
_LINE = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_HYPHENS = str.maketrans("\x02\ufffe\x00", "-- ")
# pdfium takes a vowel or tone mark that is drawn a little apart for a new word.
_BEFORE_MARK = regex.compile(r" (?=[\p{M}\u0e33])")
_GUTTER = 1.2  # In font sizes. Letters further apart are in different columns or cells.


class _Glyph(NamedTuple):
    left: float
    right: float
    letters: str


def pdf_text(path: Path) -> str:
    """Paragraphs in reading order, with a form feed at each page boundary."""
    pages = []
    with opening(path, "a PDF"), pdfium.PdfDocument(path) as document:
        check_size(path, len(document), PDF_PAGES, "pages")
        for page in document:
            pages.append(_Letters(page).page())
            page.close()
    return flow_text(pages)


class _Letters:
    """Those of one page, turned so that most stand upright."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._letters, self._matrix = page.get_textpage(), raw.FS_MATRIX()
        self._text, n = self._letters.get_text_range(), self._letters.count_chars()
        if len(self._text) != n:  # Some letters have no character, or two.
            codes = (raw.FPDFText_GetUnicode(self._letters, i) for i in range(n))
            self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        self._spans = [found.span() for found in _LINE.finditer(self._text)]
        self._slopes, turns = [self._slope(start) for start, _ in self._spans], Counter[int]()
        for slope, (start, end) in zip(self._slopes, self._spans):
            turns[slope] += end - start
        self._turn = max((0, 90, 180, 270), key=turns.__getitem__)
        _, bottom, _, self._top = self._upright(page.get_mediabox())
        self._height = self._top - bottom

    def page(self) -> Page:
        # Stamps up the margin and slanted watermarks are not part of the text.
        upright = (span for span, slope in zip(self._spans, self._slopes) if slope == self._turn)
        lines = [line for span in upright for line in self._lines(*span) if line.text]
        if 2 * sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in lines) > len(lines):
            # In a mirror, its columns and indents are those of any other page.
            lines = [line._replace(left=-line.right, right=-line.left) for line in lines]
        return Page(lines, self._height)

    def _lines(self, start: int, end: int) -> Iterator[Line]:
        """What pdfium takes for one line can cross a gutter."""
        text = self._text[start:end]
        # The median of three, so that drop capitals and raised numbers do not move the line.
        inner = [self._nearest_letter(start + (end - start) * n // 4) for n in (1, 2, 3)]
        size = median(map(self._size, inner))
        y = self._top - median(self._box(i)[1] for i in inner)
        n_boxes = self._letters.count_rects(start, end - start)
        boxes = sorted(self._upright(self._letters.get_rect(i)) for i in range(n_boxes))
        is_whole = all(b[0] - a[2] < _GUTTER * size for a, b in pairwise(boxes))
        if is_whole and not RIGHT_TO_LEFT.search(text):
            yield Line(_tidy(text), self._box(start)[0], self._box(end - 1)[2], y, size)
            return
        # pdfium often misjudges the order of right-to-left letters. Their places are sure.
        runs: list[list[_Glyph]] = []
        for word in sorted(
            self._glyphs(*found.span()) for found in _WORD.finditer(self._text, start, end)
        ):
            if runs and word[0].left - runs[-1][-1].right <= _GUTTER * size:
                runs[-1] += [_Glyph(0, 0, " "), *word]
            else:
                runs.append(word)
        for run in runs:
            text = in_reading_order([glyph.letters for glyph in run])
            yield Line(_tidy(text), run[0].left, run[-1].right, y, size)

    def _glyphs(self, start: int, end: int) -> list[_Glyph]:
        """From left to right. The letters of a ligature share a box."""
        glyphs = [
            _Glyph(box[0], box[2], "".join(self._text[i] for i in letters))
            for box, letters in groupby(range(start, end), self._box)
        ]
        return sorted(glyphs, key=lambda glyph: glyph.left + glyph.right)

    def _nearest_letter(self, i: int) -> int:
        while self._text[i].isspace():
            i -= 1
        return i

    def _slope(self, i: int) -> int:
        """To the nearest 30 degrees."""
        raw.FPDFText_GetMatrix(self._letters, i, self._matrix)
        return round(math.degrees(math.atan2(self._matrix.b, self._matrix.a)) / 30) * 30 % 360

    def _size(self, i: int) -> float:
        raw.FPDFText_GetMatrix(self._letters, i, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(raw.FPDFText_GetFontSize(self._letters, i)) * scale or 1

    def _box(self, i: int) -> tuple[float, ...]:
        return self._upright(self._letters.get_charbox(i, loose=True))

    def _upright(self, box: tuple[float, ...]) -> tuple[float, ...]:
        """Left, bottom, right and top."""
        for _ in range(self._turn // 90):
            box = box[1], -box[2], box[3], -box[0]
        return box


def _tidy(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _BEFORE_MARK.sub("", " ".join(whole.translate(_HYPHENS).split()))
