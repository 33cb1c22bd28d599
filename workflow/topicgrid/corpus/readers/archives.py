"""Files in archives, unpacked for as long as they are being read."""

import bz2
import gzip
import lzma
import posixpath
import tarfile
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from topicgrid.corpus.readers.files import LITTER, natural_order
from topicgrid.corpus.readers.formats import ARCHIVES, COMPRESSED
from topicgrid.corpus.readers.limits import (
    ARCHIVE_BYTES,
    ARCHIVE_FILES,
    FILE_BYTES,
    check_file,
    check_size,
    opening,
)
from topicgrid.errors import StudyError

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Source(NamedTuple):
    """A file to read, its `name` within the corpus, and the `place` by which messages know it."""

    path: Path
    name: str
    place: str


@contextmanager
def unpacked(names: Mapping[Path, str]) -> Iterator[list[Source]]:
    """These files, each archive replaced by what it holds. An error names the user's own file."""
    with TemporaryDirectory(prefix="topicgrid") as scratch:
        sources: list[Source] = []
        for number, (file, name) in enumerate(names.items()):
            if file.suffix.lower() in ARCHIVES:
                folder = "" if len(names) == 1 else name.removesuffix(file.suffix) + "/"
                sources += _unpack(
                    Source(file, name, file.as_posix()), folder, f"{scratch}/{number}"
                )
            else:
                sources.append(Source(file, name, file.as_posix()))
        try:
            yield sources
        except StudyError as error:
            message = str(error)
            for source in sources if scratch in message else ():
                message = message.replace(str(source.path), source.place)
            raise StudyError(message) from None


def _unpack(archive: Source, folder: str, stem: str) -> list[Source]:
    """Files are written under numbers, so that no name can lead elsewhere."""
    check_file(archive.path, ARCHIVE_BYTES)
    sources, total = [], 0
    with opening(archive.path, "an archive"):
        for number, (inner, stream) in enumerate(_members(archive.path), 1):
            name, place = archive.name, archive.place
            if inner:
                inner = unicodedata.normalize("NFC", posixpath.normpath(inner.replace("\\", "/")))
                if any(map(LITTER.fullmatch, inner.split("/"))):
                    continue
                name, place = folder + inner, f"{place}/{inner}"
            name, suffix = posixpath.splitext(name)
            if suffix.lower() in COMPRESSED:
                stream, (name, suffix) = OPENERS[suffix.lower()](stream), posixpath.splitext(name)
            path = Path(f"{stem}-{number}-{suffix if suffix[1:].isalnum() else ''}")
            with path.open("wb") as file:
                total += sum(map(file.write, within_limit(stream, place)))
            check_size(archive.path, total, ARCHIVE_BYTES, "bytes unpacked")
            check_size(archive.path, number, ARCHIVE_FILES, "files")
            sources.append(Source(path, name + suffix, place))
    if not sources:
        raise StudyError(f"{archive.path}: the archive holds no file.")
    return sorted(sources, key=lambda source: natural_order(source.name))


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """A compressed file has one, without a name."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            check_size(path, sum(m.file_size for m in members), ARCHIVE_BYTES, "bytes unpacked")
            for member in members:
                check_size(f"{path}/{member.filename}", member.file_size, FILE_BYTES, "bytes")
                with archive.open(member) as stream:
                    yield member.filename, stream
    elif {".tar", ".tgz"} & {suffix.lower() for suffix in path.suffixes[-2:]}:
        with tarfile.open(path) as tape:
            for entry in tape:
                if entry.isfile() and (content := tape.extractfile(entry)):
                    check_size(f"{path}/{entry.name}", entry.size, FILE_BYTES, "bytes")
                    yield entry.name, content
    else:
        with path.open("rb") as file:
            yield "", file


def within_limit(stream: IO[bytes], place: object) -> Iterator[bytes]:
    """The blocks of a file that is being unpacked, until it is too large."""
    size = 0
    while block := stream.read(2**22):
        check_size(place, size := size + len(block), FILE_BYTES, "bytes unpacked")
        yield block
