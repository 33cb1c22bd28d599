"""Keeping texts, and results that quote them, out of git."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from topicgrid.core.gitignore import ignore_in_git
from topicgrid.errors import some
from topicgrid.paths import RECORDS
from topicgrid.study.results import Results


def _would_be_staged(files: Sequence[str]) -> list[str]:
    """Those files in the project that git neither tracks nor ignores."""
    inside = [file for file in files[:200] if Path(file).resolve().is_relative_to(Path.cwd())]
    command = [
        "git",
        "--literal-pathspecs",
        "ls-files",
        "-z",
        "--others",
        "--exclude-standard",
        "--",
    ]
    with suppress(OSError):  # There is no git.
        if inside:
            listed = subprocess.run([*command, *inside], capture_output=True, check=False).stdout
            return os.fsdecode(listed).split("\0")[:-1]
    return []


def keep_out_of_git(results: Path, texts: Sequence[str]) -> Iterator[str]:
    """Have git ignore what runs write in `results`. Gives what the user should know."""
    places = Results(results)
    names = [*places.top_folders, Path(places.top["provenance"]).name, RECORDS]
    shared = [name for name in names if (results / name).exists()]
    if shared and RECORDS not in shared:
        yield f"Git will ignore {some(shared)} in {results}, with all your files in them."
    names += [] if (results / ".gitignore").exists() else [".gitignore"]
    ignore_in_git(results, [f"/{name}" for name in names])
    if staged := _would_be_staged(texts):
        yield f"Git does not ignore {some(staged)}. If the texts are private, edit .gitignore."
