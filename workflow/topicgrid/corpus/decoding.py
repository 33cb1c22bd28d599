"""Bytes to text."""

from pathlib import Path

import chardet
import pyarrow as pa
import pyarrow.compute as pc


def read_text(path: str | Path) -> str:
    """A file's text, in whatever encoding it was saved."""
    content = Path(path).read_bytes()
    return content.decode(chardet.detect(content)["encoding"] or "utf-8")


def read_lines(path: str | Path) -> pa.LargeStringArray:
    """A file's lines, without outer white space. Blank ones are left out."""
    text = pa.array([read_text(path).replace("\r", "\n")], pa.large_string())
    lines = pc.utf8_trim_whitespace(pc.list_flatten(pc.split_pattern(text, "\n")))
    return lines.filter(pc.not_equal(lines, ""))
