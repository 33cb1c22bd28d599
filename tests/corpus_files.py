"""Files as users have them, and a short way to read them."""

import textwrap

from reportlab.pdfgen.canvas import Canvas

from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.texts import read_texts


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def read(path, **settings):
    return read_with_dropped(path, **settings)[0]


def read_with_dropped(path, **settings):
    """The texts, and the reason for each id that was left out. Checks that the rows add up."""
    ledger = Ledger()
    texts = read_texts(CorpusSettings.check({"path": str(path)} | settings), ledger)
    assert (
        ledger.flow["rows_in"].iloc[0] == len(texts) + (ledger.dropped["stage"] != "metadata").sum()
    )
    return texts, dict(zip(ledger.dropped["id"], ledger.dropped["reason"]))


def write_pdf(path, paragraphs, n_columns=1, indent=False, by_rows=False, title=None):
    """Set paragraphs under a running header. Returns the page on which each one starts."""
    lines = []
    for number, paragraph in enumerate(paragraphs):
        wrapped = textwrap.wrap(paragraph, 80 // n_columns - 2, initial_indent="   " * indent)
        lines += [(number, line) for line in wrapped] + [(number, "")] * (not indent)
    canvas, starts, height = Canvas(str(path)), {}, 45
    for page, first in enumerate(range(0, len(lines), height * n_columns), 1):
        canvas.setFont("Courier", 10)
        canvas.drawString(60, 800, f"Annual report, part {page}")
        canvas.drawString(290, 40, str(page))
        if title and page == 1:
            canvas.drawString(150, 735, title)
        placed = list(enumerate(lines[first : first + height * n_columns]))
        for n, (number, line) in sorted(placed, key=lambda p: p[0] % height if by_rows else p[0]):
            starts.setdefault(number, page)
            canvas.drawString(60 + n // height * 510 / n_columns, 700 - 13 * (n % height), line)
        canvas.showPage()
    canvas.save()
    return [starts[number] for number in range(len(paragraphs))]
