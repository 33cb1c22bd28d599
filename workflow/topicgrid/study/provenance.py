"""What a run was made from."""

import platform
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import file_digest
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from topicgrid import __version__
from topicgrid.code_hash import LIBRARY, code_hash
from topicgrid.paths import IS_INSTALLED, origin


def provenance(settings: dict[str, Any], files: Iterable[str]) -> dict[str, Any]:
    """The resolved settings, the SHA-256 of each input, the package versions and the commits."""
    hashes = {}
    for name in files:
        with open(name, "rb") as file:
            hashes[name] = file_digest(file, "sha256").hexdigest()
    return {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "topicgrid": __version__,
        "library_hash": code_hash(*LIBRARY.rglob("*.py")),
        "commit": _commit(Path.cwd()),
        "library_commit": _library_commit(),
        "python": platform.python_version(),
        "platform": platform.platform(),
        "packages": dict(
            sorted((found.name, found.version) for found in distributions() if found.name)
        ),
        "inputs": hashes,
        "settings": settings,
    }


def _library_commit() -> str | None:
    # An installed copy may lie inside the study's repository, whose commit is not ours.
    return origin().get("vcs_info", {}).get("commit_id") if IS_INSTALLED else _commit(LIBRARY)


def _commit(folder: Path) -> str | None:
    """With `-dirty` if tracked files have been edited since."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    with suppress(OSError):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        return done.stdout.strip() or None
    return None
