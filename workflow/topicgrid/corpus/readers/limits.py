"""The sizes past which input is refused, before it is unpacked or parsed."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topicgrid.errors import StudyError

FILE_BYTES = 2_000_000_000
DOCUMENT_BYTES = 500_000_000  # for a PDF or a word processor's file
TEXT_BYTES = 100_000_000
UNPACKED_DOCX_BYTES = 200_000_000
UNPACKED_WORKBOOK_BYTES = 1_000_000_000
CELLS = 100_000_000
COLUMNS = 20_000
ARCHIVE_BYTES = 20_000_000_000
ARCHIVE_FILES = 2_000_000
PDF_PAGES = 10_000


def check_size(path: object, size: int, limit: int, what: str) -> None:
    """Refuse a size over its limit. `what` is the unit, such as "pages"."""
    if size > limit:
        raise StudyError(
            f"{path}: {size:,} {what} is over the limit of {limit:,}. Split it into smaller parts."
        )


def check_file(path: str | Path, limit: int) -> int:
    """The size of a file that can be opened and is within the limit."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise StudyError(f"{path}: the file is missing or may not be read.")
    size = os.path.getsize(path)
    check_size(path, size, limit, "bytes")
    return size


def check_unpacked(path: Path, limit: int) -> None:
    """Refuse an Office file whose XML is too large. Its pictures do not count."""
    with zipfile.ZipFile(path) as archive:
        sizes = {part.filename: part.file_size for part in archive.infolist()}
    markup = sum(size for name, size in sizes.items() if "/media/" not in name)
    check_size(path, markup, limit, "bytes unpacked")
    check_size(path, sum(sizes.values()), FILE_BYTES, "bytes unpacked")


@contextmanager
def opening(path: Path, kind: str) -> Iterator[None]:
    """Name the file when a parser fails. On damaged files they raise errors of every class."""
    try:
        yield
    except (StudyError, MemoryError, ImportError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:100] or type(error).__name__
        raise StudyError(
            f"{path}: cannot be read as {kind} ({cause}). It may be damaged, locked by a password "
            "or of another type. Save it again, or move it out of the corpus."
        ) from None
