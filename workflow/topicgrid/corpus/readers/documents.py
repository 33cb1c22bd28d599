"""Any file that holds one text."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from topicgrid.core.processes import process_map
from topicgrid.corpus.decoding import decode_file
from topicgrid.corpus.readers.limits import DOCUMENT_BYTES, PACKED, TEXT_BYTES, check_file

PLAIN = (".txt", ".text")
MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
DOCUMENTS = (*PLAIN, *MARKDOWN, *HTML, *PACKED)
_WORTH_PROCESSES = 500_000  # bytes of packed files, which take over a second


class Document(NamedTuple):
    """`reason` says why it is left out, if it is. `encoding` is that of a text file."""

    text: str
    reason: str = ""
    encoding: str | None = None


def read_documents(paths: list[Path], encoding: str | None, threads: int) -> list[Document]:
    """`read_document` for each."""
    slow = sum(p.stat().st_size for p in paths if p.suffix.lower() in PACKED and p.is_file())
    read = partial(read_document, encoding=encoding)
    return process_map(read, paths, threads if slow > _WORTH_PROCESSES else 1)


def read_document(path: Path, encoding: str | None = None) -> Document:
    """A file's text."""
    suffix = path.suffix.lower()
    if suffix not in DOCUMENTS:
        return Document("", f"file type that is not read ({suffix or 'no suffix'})")
    if not check_file(path, DOCUMENT_BYTES if suffix in PACKED else TEXT_BYTES):
        return Document("", "empty file")
    if suffix == ".pdf":
        from topicgrid.corpus.readers.pdf import pdf_text

        text = pdf_text(path)
        return Document(text, "" if text.strip() else "PDF with no text layer (it needs OCR)")
    if suffix == ".docx":
        from topicgrid.corpus.readers.word import docx_text

        return Document(docx_text(path))
    content, encoding = decode_file(path, encoding)
    text = content.decode()
    if suffix not in PLAIN:
        from topicgrid.corpus.readers.markup import html_text, markdown_text

        text = html_text(text) if suffix in HTML else markdown_text(text)
    return Document(text, "", encoding)
