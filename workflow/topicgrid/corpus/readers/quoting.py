"""Programs that give quotes another meaning than CSV does: R and Web of Science."""

import re

from topicgrid.corpus.ledger import Note

# R quotes every name and every string, so that its missing value is the one word without quotes.
_R_HEADER = re.compile(rb'"[^"\n]*"([,;\t ])"[^"\n]*"(?:\1"[^"\n]*")*\n')


def in_usual_quoting(content: bytes) -> tuple[bytes, list[Note], str | None]:
    """Also gives the delimiter, if the file is laid out as R writes it."""
    if content.startswith(b"PT\t"):  # Web of Science writes quotes as they are.
        return re.sub(rb'(?<=\t)"[^\t\n]*', _quoted, content), [], None
    if not (header := _R_HEADER.match(content)):
        return content, [], None
    ends, notes = header[1] + b"\n", []
    if re.search(rb'\\"[^"%b]' % ends, content):  # As write.table escapes them.
        content = content.replace(b'\\"', b'""')
    if header[1] == b" ":  # A time is written without quotes, although it holds a space.
        times = rb'("[^"]*+")|(\d{4}-\d\d-\d\d \d\d:[\d:.]+)'
        content = re.sub(times, lambda found: found[1] or b'"%b"' % found[2], content)
    missing = rb"NA(?<=[%b]NA)(?![^%b])" % (ends, ends)
    if re.search(missing, content):
        # An empty pair of quotes, since spaces that separate cells do not show an empty one.
        blanked = re.sub(rb'("[^"]*+")|' + missing, lambda found: found[1] or b'""', content)
        notes += [Note("NA without quotes is missing, as R writes it")] * (blanked != content)
        content = blanked
    return content, notes, header[1].decode()


def _quoted(cell: re.Match[bytes]) -> bytes:
    return b'"' + cell[0].replace(b'"', b'""') + b'"'
