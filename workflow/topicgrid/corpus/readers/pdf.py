"""The printed lines of a PDF."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTContainer, LTTextLine
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from topicgrid.corpus.readers.limits import PDF_PAGES, check_size, opening
from topicgrid.corpus.readers.page_layout import Line, Page, flow_text

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every odd font and colour.


class _Device(PDFPageAggregator):
    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return " "  # Not "(cid:12)", which would become a word.


def pdf_text(path: Path) -> str:
    """Paragraphs in reading order, with a form feed at each page boundary."""
    resources = PDFResourceManager()
    device = _Device(resources, laparams=LAParams(boxes_flow=None, all_texts=True))
    interpreter, pages = PDFPageInterpreter(resources, device), []
    with opening(path, "a PDF"), path.open("rb") as file:
        printed = list(PDFPage.get_pages(file))
        check_size(path, len(printed), PDF_PAGES, "pages")
        if not printed:
            raise ValueError("no pages")
        for page in printed:
            layout = _upright_layout(page, interpreter, device)
            pages.append(Page(list(_lines(layout)), layout.height))
    return flow_text(pages)


def _upright_layout(page: PDFPage, interpreter: PDFPageInterpreter, device: _Device) -> Any:
    """The page, turned so that most of its letters stand upright."""
    interpreter.process_page(page)
    layout = device.get_result()
    turns = Counter(_turn(letter) for letter in _find(layout, LTChar))
    if turns and (turn := turns.most_common(1)[0][0]) in (90, 180, 270):
        page.rotate = (page.rotate + turn) % 360
        interpreter.process_page(page)
        layout = device.get_result()
    return layout


def _turn(letter: LTChar) -> int:
    """The letter's slope, to the nearest 30 degrees."""
    return round(math.degrees(math.atan2(letter.matrix[1], letter.matrix[0])) / 30) * 30 % 360


def _find(item: Any, kind: type) -> Iterator[Any]:
    if isinstance(item, kind):
        yield item
    elif isinstance(item, LTContainer):
        for part in item:
            yield from _find(part, kind)


def _lines(layout: Any) -> Iterator[Line]:
    for line in _find(layout, LTTextLine):
        letters = [letter for letter in _find(line, LTChar) if letter.get_text().strip()]
        # Stamps up the margin and slanted watermarks are not part of the text.
        if letters and not _turn(letters[0]):
            # The median letter, so that drop capitals and raised numbers do not move the line.
            usual = sorted(letters, key=lambda letter: letter.size)[len(letters) // 2]
            text = " ".join(line.get_text().split())
            yield Line(text, letters[0].x0, letters[-1].x1, layout.height - usual.y0, usual.size)
