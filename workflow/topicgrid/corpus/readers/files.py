"""Which files a corpus consists of. Every start of the workflow runs this, so it stays light."""

import glob
import os
import re
import unicodedata
from collections.abc import Container
from functools import cache
from pathlib import Path

from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.errors import StudyError
from topicgrid.paths import RECORDS

LITTER = re.compile(
    r"(?is)\..*|~\$.*|.*~|~.*\.tmp|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r|_SUCCESS"
)
_OF_A_PROJECT = frozenset(
    "config notebooks profiles workflow README.md CHANGELOG.md constraints.txt requirements.txt "
    "report.html".split()
)


def metadata_file(settings: CorpusSettings) -> Path | None:
    """The metadata table, if there is one."""
    if settings.metadata is None:
        return None
    path = Path(settings.metadata).expanduser()
    if not os.path.isfile(path):
        raise StudyError(f"corpus.metadata: there is no file {settings.metadata!r}.")
    return path


def text_files(settings: CorpusSettings) -> tuple[Path | None, list[Path]]:
    """The folder that names are relative to (None for a single file), and the files in it."""
    path = Path(settings.path).expanduser()
    if os.path.isfile(path):
        return None, [path]
    if os.path.isdir(path) and settings.path.strip():
        root, matches = path, [path]
    else:
        root = next((folder for folder in path.parents if os.path.isdir(folder)), Path())
        pattern = str(path.relative_to(root))
        matches = [root / name for name in glob.glob(pattern, root_dir=root, recursive=True)]
        matches = [m for m in matches if not any(map(LITTER.fullmatch, m.relative_to(root).parts))]
    files = {file for match in matches for file in _files_under(match)}
    files = _without_projects(files, root)
    if metadata := metadata_file(settings):
        files = {f for f in files if f.name != metadata.name or not f.samefile(metadata)}
    if not files:
        raise StudyError(
            f"corpus.path: there is no file at {settings.path!r}. Give a file, a folder or a glob, "
            "relative to the folder that the study runs in."
        )
    return root, sorted(files, key=lambda file: natural_order(relative_name(file, root)))


def relative_name(file: Path, root: Path | None) -> str:
    """A file's name within the corpus, spelt alike on every system."""
    name = file.relative_to(root).as_posix() if root else file.name
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _without_projects(files: set[Path], root: Path) -> set[Path]:
    """Less the results, environments and a project's own files that `**/*.txt` would take in."""

    @cache
    def skipped(folder: Path) -> Container[str] | None:
        """The names to skip in a folder, or None for all."""
        if folder != root:
            above = skipped(folder.parent)
            marks = (
                os.path.exists(folder / mark) for mark in (RECORDS, "pyvenv.cfg", "conda-meta")
            )
            if above is None or folder.name in above or any(marks):
                return None
        is_project = os.path.exists(folder / "Snakefile") and os.path.isdir(folder / "config")
        return _OF_A_PROJECT if is_project else ()

    return {f for f in files if (names := skipped(f.parent)) is not None and f.name not in names}


def _files_under(path: Path, above: frozenset[str] = frozenset()) -> list[Path]:
    if not path.is_dir():
        return [path]
    real = os.path.realpath(path)
    if real in above:  # A link back to a folder that is being read.
        return []
    try:
        entries = [entry for entry in path.iterdir() if not LITTER.fullmatch(entry.name)]
    except OSError as error:
        raise StudyError(f"corpus.path: cannot open {path}: {error.strerror}.") from None
    return [file for entry in entries for file in _files_under(entry, above | {real})]


def natural_order(name: str) -> tuple[str, str]:
    """Puts 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(30), name.casefold()), name
