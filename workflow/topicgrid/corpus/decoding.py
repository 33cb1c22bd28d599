"""Bytes to text."""

import codecs
import re
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import NamedTuple

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.limits import FILE_BYTES, check_file
from topicgrid.errors import StudyError

# What people's programs save. Each rarer candidate would be one more way to misread a short file.
_CANDIDATES = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le cp1250 cp1251 cp1252 cp1253 "
    "cp1254 cp1255 cp1256 cp1257 cp874 iso8859-2 koi8-r mac-roman gb18030 big5 cp932 euc-jp "
    "iso-2022-jp cp949"
).split()
_SURE = 0.2  # chardet's confidence, which is low for any short file
_ENOUGH = 10  # With fewer bytes outside ASCII, a high confidence is chance.
_ADVICE = "Save it as UTF-8, or name the corpus's encoding in corpus.encoding."


class Decoded(NamedTuple):
    """UTF-8 takes a quarter of the memory of a string with an emoji. Lines end in "\\n"."""

    utf8: bytes
    encoding: str  # that it was saved in

    @property
    def note(self) -> Note:
        """Plain English is the same in ASCII and UTF-8, and a byte-order mark changes no letter."""
        name = "utf-8" if self.encoding in ("ascii", "utf-8-sig") else self.encoding
        advice = ". If accents look wrong in the quoted texts, set corpus.encoding"
        return Note(f"Read as {name}{advice * (not name.startswith('utf'))}")


def read_lines(path: str | Path) -> pa.LargeStringArray:
    """A file's lines, without outer white space. Blank ones are left out."""
    text = pa.array([decode_file(path).utf8], pa.large_string())
    lines = pc.utf8_trim_whitespace(pc.list_flatten(pc.split_pattern(text, "\n")))
    return lines.filter(pc.not_equal(lines, ""))


def decode_file(path: str | Path, encoding: str | None = None) -> Decoded:
    """A file's text, in whatever encoding it was saved."""
    check_file(path, FILE_BYTES)
    content = Path(path).read_bytes()
    encoding = encoding or _guess(content, path)
    try:  # In parts, since a whole file as one string can take four times its size.
        text = TextIOWrapper(BytesIO(content), encoding)
        utf8 = b"".join(part.encode() for part in iter(lambda: text.read(2**22), ""))
    except UnicodeError:
        raise _damaged(path, content, encoding) from None
    return Decoded(utf8.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), encoding.lower())


def _damaged(path: str | Path, content: bytes, encoding: str) -> StudyError:
    line = content.decode(encoding, "replace").partition("\ufffd")[0].count("\n") + 1
    return StudyError(f"{path}, line {line}: this is not {encoding} text. {_ADVICE}")


def _guess(content: bytes, path: str | Path) -> str:
    """chardet's, unless it is doubtful or would garble the file."""
    # It weighs only the start of what it is given, so it gets the parts that are not plain English.
    blocks = (content[start : start + 2048] for start in range(0, len(content), 2048))
    telling = b"".join(block for block in blocks if not block.isascii()) or content
    guess = chardet.detect(
        telling, max_bytes=len(telling) + 1, include_encodings=_CANDIDATES, prefer_superset=False
    )
    encoding = (guess["encoding"] or "").lower()
    if encoding.startswith(("utf", "iso-2022")):
        return encoding
    if telling.isascii():
        return "ascii"
    if not encoding:
        raise StudyError(f"{path}: this is not a text file. Check its suffix. {_ADVICE}")
    # One stray byte rules UTF-8 out, and every accent in the file would be misread.
    as_utf8 = telling.decode(errors="replace")
    if len(re.findall("[À-ÿА-я‐-…一-鿿]", as_utf8)) >= (n_accents := as_utf8.count("\ufffd")):
        raise _damaged(path, content, "utf-8")
    if guess["confidence"] < _SURE or n_accents < _ENOUGH:
        readings = (telling.decode(name, "replace").split(" ") for name in ("cp1252", encoding))
        for western, guessed in zip(*readings):
            if western != guessed:
                raise StudyError(
                    f"{path}: the encoding is unclear: {western[:40]!r} in windows-1252, or "
                    f"{guessed[:40]!r} in {encoding}. {_ADVICE}"
                )
    return encoding
