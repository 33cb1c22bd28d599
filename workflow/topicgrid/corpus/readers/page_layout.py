"""Printed lines to paragraphs: running headers, columns and paragraph breaks."""

import re
from collections import Counter
from itertools import chain, groupby, pairwise
from typing import NamedTuple

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*")
_SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’»)\]\d]*$")
_BULLET = re.compile(r"[•▪◦●■‣]")
# Thai, Lao, Burmese, Khmer, Chinese and Japanese break a line anywhere, with no space.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]+"
)
_END_OF_ARTICLE = "End of Document"
_MARGIN = 0.15  # The share of a page's height, at each end, in which running lines are looked for.
_COLUMN_WIDTH = 8  # In font sizes. Anything narrower is a table's cell or a list's number.


class Line(NamedTuple):
    """Text on one baseline. Lengths are in points, and `y` runs down from the top of the page."""

    text: str
    left: float
    right: float
    y: float
    size: float


class Page(NamedTuple):
    """A page's lines, in any order."""

    lines: list[Line]
    height: float


class _Column(NamedTuple):
    lines: list[Line]
    left: float
    right: float


def flow_text(pages: list[Page]) -> str:
    """Paragraphs with a blank line between them, and a form feed at each page boundary."""
    columns = [[_column(part) for part in _columns(lines)] for lines in _without_running(pages)]
    spacing = _line_spacing([column for page in columns for column in page])
    pieces, feeds = [], ""
    last: tuple[Line, _Column] | None = None
    for page in columns:
        for column in page:
            for line in column.lines:
                if last:
                    gap = "" if _UNSPACED.fullmatch(last[0].text[-1] + line.text[0]) else " "
                    pieces.append("\n\n" if _opens_paragraph(*last, line, column, spacing) else gap)
                pieces.append(feeds + line.text)
                last, feeds = (line, column), ""
        feeds += "\f"
    return "".join(pieces) + feeds[1:]


def _rows(lines: list[Line]) -> list[list[Line]]:
    """Lines that share a baseline, from top to bottom and left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if rows and line.y - rows[-1][0].y < 0.5 * max(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _without_running(pages: list[Page]) -> list[list[Line]]:
    """Leave out page numbers, and lines in the margins that recur but for the page's number."""

    def likenesses(line: Line, page: int) -> set[tuple[object, ...]]:
        words, size = re.sub(r"[\d\s]+", "", line.text), round(line.size)
        numbers = [int(number) for number in re.findall(r"\d{1,9}", line.text)]
        # A sheet may hold two pages. A numbered heading keeps step with neither.
        offsets = {(step, number - step * page) for number in numbers for step in (1, 2)}
        return {(words, size, offset) for offset in [*offsets, ("same", *numbers)]}

    margins = [_margin_lines(page) for page in pages]
    keys = [{key for x in lines for key in likenesses(x, n)} for n, lines in enumerate(margins)]
    common = {key for key, count in Counter(chain(*keys)).items() if count >= 3}
    is_nexis = any(line.text == _END_OF_ARTICLE for page in pages for line in page.lines)
    kept = []
    for n, (page, lines) in enumerate(zip(pages, margins)):
        # A short chapter's header recurs only on the next page, or on the next of the same side.
        recurring = common.union(*keys[max(n - 2, 0) : n], *keys[n + 1 : n + 3])
        if is_nexis and any(line.text == "Body" for line in page.lines):
            recurring = set()  # An article's source stands at the top of its first page.
        running = {
            line
            for line in lines
            if (likenesses(line, n) & recurring and line.text != _END_OF_ARTICLE)
            or _PAGE_NUMBER.fullmatch(line.text)
        }
        kept.append([line for line in page.lines if line not in running])
    return kept


def _margin_lines(page: Page) -> list[Line]:
    """The outermost rows, up to three at each end, that stand clear of the body."""
    rows, found = _rows(page.lines), []
    for ordered, edge in ((rows, 0.0), (rows[::-1], page.height)):
        clear = 0
        for n, row in enumerate(ordered[:3], 1):
            if abs(row[0].y - edge) > _MARGIN * page.height:
                break
            if n == len(rows) or abs(ordered[n][0].y - row[0].y) > 1.6 * row[0].size:
                clear = n
        found += [line for row in ordered[:clear] for line in row]
    return found


def _columns(lines: list[Line]) -> list[list[Line]]:
    """Columns in reading order. A line that spans the gutter ends the columns above it."""
    gutter = _find_gutter(lines)
    if gutter is None:
        return [lines] if lines else []
    columns: list[list[Line]] = []
    across: list[Line] = []
    for spans, rows in groupby(_rows(lines), lambda r: any(x.left < gutter < x.right for x in r)):
        band = [line for row in rows for line in row]
        left, right = [x for x in band if x.left < gutter], [x for x in band if x.left >= gutter]
        if spans or not left or not any(map(_is_wide, right)):
            across += band
        else:
            columns += [across, *_columns(left), *_columns(right)]
            across = []
    return [column for column in (*columns, across) if column]


def _is_wide(line: Line) -> bool:
    return line.right - line.left > _COLUMN_WIDTH * line.size


def _find_gutter(lines: list[Line]) -> float | None:
    """The position at which the most lines start with other text close beside them on the left."""
    wide = [line for line in lines if _is_wide(line)]
    best, most = None, 1
    for start, count in sorted(Counter(round(line.left) for line in wide).items()):
        if count > most:
            heights = {round(x.y / 12) for x in wide if x.right < start - 1}
            beside = sum(
                round(x.left) == start and any(round(x.y / 12) + d in heights for d in (-1, 0, 1))
                for x in wide
            )
            if beside > most:
                best, most = start - 1, beside
    return best


def _column(lines: list[Line]) -> _Column:
    joined = [
        max(row, key=lambda line: len(line.text))._replace(
            text=" ".join(line.text for line in row), left=row[0].left, right=row[-1].right
        )
        for row in _rows(lines)
    ]
    return _Column(joined, min(x.left for x in joined), max(x.right for x in joined))


def _line_spacing(columns: list[_Column]) -> float:
    """The usual distance between the lines of a paragraph, in font sizes."""
    steps = Counter(
        round((below.y - above.y) / above.size, 1)
        for column in columns
        for above, below in pairwise(column.lines)
        if above.size and not _SENTENCE_END.search(above.text)
    )
    return min(steps.most_common(1)[0][0], 2.6) if steps else 1.2


def _opens_paragraph(
    last: Line, last_column: _Column, line: Line, column: _Column, spacing: float
) -> bool:
    if abs(line.size - last.size) > 0.1 * last.size or _BULLET.match(line.text):
        return True
    if line.text == _END_OF_ARTICLE:
        return True
    # An abstract or a quotation may be set more widely than the body.
    runs_on = line.text[0].islower() and not _SENTENCE_END.search(last.text)
    if line.y - last.y > (spacing + (0.7 if runs_on else 0.25)) * line.size:
        return True
    if line.text[0].islower():
        return False
    letter = (line.right - line.left) / len(line.text)
    room = last_column.right - last.right
    first_word = 0 if _UNSPACED.match(line.text) else len(line.text.split()[0])
    stops_short = room > letter * (first_word + 3)
    if _SENTENCE_END.search(last.text):
        indent = (line.left - column.left) - (last.left - last_column.left)
        return stops_short or indent > 0.7 * line.size
    return stops_short and room > 0.4 * (last_column.right - last_column.left)  # A heading.
