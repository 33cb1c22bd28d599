"""Bytes to text."""

import codecs
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.corpus.readers.limits import FILE_BYTES, check_file
from topicgrid.errors import StudyError

# What people's programs save. Each rarer candidate would be one more way to misread a short file.
_CANDIDATES = (
    "utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 "
    "cp1257 cp874 iso8859-2 koi8-r mac-roman gb18030 big5 cp932 euc-jp cp949"
).split()
_SURE = 0.2  # chardet's confidence; wrong guesses on short Western files score far below it.
_ENOUGH = 20  # With fewer bytes outside ASCII, a high score is chance.
_ADVICE = "Save it as UTF-8, or name the corpus's encoding in corpus.encoding."


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A file's text, in whatever encoding it was saved, with "\\n" line ends."""
    return read_utf8(path, encoding).decode()


def read_lines(path: str | Path) -> pa.LargeStringArray:
    """A file's lines, without outer white space. Blank ones are left out."""
    text = pa.array([read_utf8(path)], pa.large_string())
    lines = pc.utf8_trim_whitespace(pc.list_flatten(pc.split_pattern(text, "\n")))
    return lines.filter(pc.not_equal(lines, ""))


def read_utf8(path: str | Path, encoding: str | None = None) -> bytes:
    """`read_text` as UTF-8 bytes, which take a quarter of the memory of a string with an emoji."""
    check_file(path, FILE_BYTES)
    content = Path(path).read_bytes()
    encoding = encoding or _detect(content, path)
    try:
        content = content.decode(encoding).encode() if _recodes(content, encoding) else content
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise StudyError(f"{path}, line {line}: this is not {encoding} text. {_ADVICE}") from None
    content = content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    return _unix_lines(content) if b"\r" in content else content


def _unix_lines(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _recodes(content: bytes, encoding: str) -> bool:
    return codecs.lookup(encoding).name != "utf-8" or not _is_utf8(content)


def _is_utf8(content: bytes) -> bool:
    offsets = pa.array([0, len(content)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(content)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _detect(content: bytes, path: str | Path) -> str:
    is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff") or content.count(0, 0, 1000) > 1
    if not is_wide and _is_utf8(content):
        return "utf-8"
    import chardet

    sample = content[:200_000] if is_wide else _around_accents(content)
    guess = chardet.detect(sample, include_encodings=_CANDIDATES, prefer_superset=True)
    if guess["encoding"] is None:
        raise StudyError(f"{path}: this is not a text file. Check its suffix. {_ADVICE}")
    if is_wide:
        return guess["encoding"]
    as_utf8 = sample.decode(errors="replace")
    if len(re.findall("[À-ÿА-я‐-…一-鿿]", as_utf8)) >= as_utf8.count("\ufffd"):
        return "utf-8"  # Damaged or mixed: decoding names the line.
    ours, western = (sample.decode(name, "replace") for name in (guess["encoding"], "cp1252"))
    if ours == western:
        return "cp1252"
    if guess["confidence"] < _SURE or sum(byte > 127 for byte in sample) < _ENOUGH:
        word = next((a, b) for a, b in zip(western.split(" "), ours.split(" ")) if a != b)
        raise StudyError(
            f"{path}: the encoding is unclear: {word[0][:40]!r} in windows-1252, or "
            f"{word[1][:40]!r} in {guess['encoding'].lower()}. {_ADVICE}"
        )
    return guess["encoding"]


def _around_accents(content: bytes) -> bytes:
    """The first stretches that are not ASCII, however late in the file they come."""
    sample, start = bytearray(), 0
    while start < len(content) and len(sample) < 200_000:
        end = content.find(b" ", start + 2000) + 1 or len(content)
        if not content[start:end].isascii():
            sample += content[start : min(end, start + 200_000)]
        start = end
    return bytes(sample)
