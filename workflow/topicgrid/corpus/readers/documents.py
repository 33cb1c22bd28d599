"""Any file that is no table. Most hold one text, and an export of articles holds many."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from topicgrid.core.processes import process_map
from topicgrid.corpus.decoding import decode_file
from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.articles import find_articles
from topicgrid.corpus.readers.formats import HTML, MARKDOWN, PACKED, SUBTITLES, XML
from topicgrid.corpus.readers.limits import DOCUMENT_BYTES, TEXT_BYTES, check_file
from topicgrid.corpus.readers.references import find_references

_WORTH_PROCESSES = 2_000_000  # bytes of packed files, which take over a second


class Document(NamedTuple):
    """`rows` have a `text` and perhaps further columns. Without any, `reason` says why."""

    rows: list[dict[str, str]]
    reason: str = ""
    notes: Sequence[Note] = ()


def read_documents(
    paths: list[Path], wanted: str, encoding: str | None, threads: int
) -> list[Document]:
    """`read_document` for each."""
    slow = sum(p.stat().st_size for p in paths if p.suffix.lower() in PACKED and p.is_file())
    read = partial(read_document, wanted=wanted, encoding=encoding)
    return process_map(read, paths, threads if slow > _WORTH_PROCESSES else 1)


def read_document(path: Path, wanted: str = "text", encoding: str | None = None) -> Document:
    """One with an unknown suffix is plain text. In XML, `wanted` names the texts' element."""
    suffix, notes = path.suffix.lower(), []
    if not check_file(path, DOCUMENT_BYTES if suffix in PACKED + XML else TEXT_BYTES):
        return Document([], "empty file")
    if suffix in XML:
        from topicgrid.corpus.readers.xml_records import read_xml

        rows, note = read_xml(path, wanted)
        return Document(rows, notes=[note])
    if suffix == ".pdf":
        from topicgrid.corpus.readers.pdf import pdf_text

        if not (text := pdf_text(path)).strip():
            return Document([], "PDF with no text layer (it needs OCR)")
        notes = [Note("Page numbers, and lines that recur in the margins, were left out")]
    elif suffix == ".rtf":
        from topicgrid.corpus.readers.rtf import rtf_text

        text = rtf_text(path)
    elif suffix in PACKED:
        from topicgrid.corpus.readers.word import docx_text, odt_text

        text = docx_text(path) if suffix == ".docx" else odt_text(path)
    else:
        decoded = decode_file(path, encoding)
        text, notes = _without_markup(decoded.utf8.decode(), path), [decoded.note]
    if references := find_references(text, wanted):
        return Document(references, notes=[*notes, Note("Read as tagged references")])
    if articles := find_articles(text):
        return Document(articles, notes=[*notes, Note("Read as news articles from Nexis")])
    return Document([{"text": text}], notes=notes)


def _without_markup(text: str, path: Path) -> str:
    if (suffix := path.suffix.lower()) in SUBTITLES:
        from topicgrid.corpus.readers.subtitles import spoken_text

        return spoken_text(text, path)
    if suffix in HTML + MARKDOWN:
        from topicgrid.corpus.readers.markup import html_text, markdown_text

        return html_text(text) if suffix in HTML else markdown_text(text)
    return text
