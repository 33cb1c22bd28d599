"""Adding to a folder's `.gitignore`."""

from collections.abc import Iterable
from pathlib import Path

_HEADING = "# Added by topicgrid: these hold your texts. `git add --force` commits one anyway."


def ignore_in_git(folder: str | Path, patterns: Iterable[str]) -> None:
    """Add the patterns that the folder's `.gitignore` lacks to its end."""
    path = Path(folder, ".gitignore")
    before = path.read_bytes() if path.exists() else b""
    lines = before.decode(errors="replace").splitlines()
    missing = [pattern for pattern in patterns if pattern not in lines]
    if missing:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab") as file:
            file.write("\n".join([""] * bool(before) + [_HEADING, *missing, ""]).encode())
