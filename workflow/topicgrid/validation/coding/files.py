"""The files in `coding.folder`. The workflow lists them on every run, so this stays light."""

import re
from collections.abc import Sequence
from pathlib import Path

from topicgrid.codebooks.categories import folded
from topicgrid.validation.records import NAME, Record, read_record

# Where runs keep each sample that they drew, and what each coder's file meant when it arrived.
DRAWN, RECEIVED = "drawn", "received"
_NO_CODES = re.compile(r"(?i)[.~].*|readme.*|thumbs\.db|desktop\.ini|.*\.(html?|md|pdf|docx?)")


def coders_files(folder: str | Path) -> list[str]:
    """Those in it and below it, but not in a folder that has a sample of its own."""
    found: list[str] = []
    for path in sorted(Path(folder).glob("*")):
        if _NO_CODES.fullmatch(path.name) or path.name in (DRAWN, RECEIVED, "__MACOSX"):
            continue
        if path.is_file():
            found.append(path.as_posix())
        elif not (path / DRAWN).is_dir():
            found += coders_files(path)
    return found


def stored_records(folder: Path) -> list[Record]:
    """All in `DRAWN`, or in `RECEIVED`."""
    paths = sorted(folder.glob("*.json"))
    return [read_record(path) for path in paths if re.fullmatch(NAME, path.stem)]


def coder_of(path: str, coders: Sequence[str]) -> str:
    """The one that the file's name holds as a word, as `ann` in `Ann part 2.csv`; or that name."""
    stem = Path(path).name.removesuffix(".txt").rsplit(".", 1)[0]
    named = (
        c
        for c in coders
        if re.search(rf"(?<![^\W_]){re.escape(folded(c))}(?![^\W_])", folded(stem))
    )
    return max(named, key=len, default=stem)
