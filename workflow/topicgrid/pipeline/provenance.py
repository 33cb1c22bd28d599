"""What a run was made from."""

import platform
import subprocess
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import distributions
from operator import itemgetter
from pathlib import Path
from typing import Any

from topicgrid import __version__
from topicgrid.core.code_hash import LIBRARY, code_hash
from topicgrid.core.storage import read_json
from topicgrid.errors import StudyError, some
from topicgrid.paths import IS_INSTALLED, origin
from topicgrid.pipeline.receipts import Receipt, Receipts


def run_file(receipts: Receipts, run: str | None) -> Path:
    """Where a run keeps its `provenance`, as it was at its start."""
    return Path(receipts.map.at(run=run).runs["run"])


def study_provenance(
    receipts: Receipts, study: Collection[Receipt], run: str | None
) -> dict[str, Any]:
    """The run's record, with the inputs as the jobs read them, and the `runs` in which they did."""
    written = {path for receipt in study for path in receipt.outputs}
    read = sorted({pair for receipt in study for pair in receipt.inputs.items()}, key=itemgetter(0))
    if changed := [path for path, digest in read if receipts.digest(path) != digest]:
        raise StudyError(f"{some(changed)} changed during this run. Run again.")
    return read_json(run_file(receipts, run)) | {
        "inputs": {path: digest for path, digest in read if digest and path not in written},
        "runs": sorted({receipt.run for receipt in study if receipt.run}),
    }


def provenance(settings: dict[str, Any], inputs: Mapping[str, str | None]) -> dict[str, Any]:
    """The resolved settings, the SHA-256 of each input, the package versions and the commits."""
    return {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "topicgrid": __version__,
        "library_hash": code_hash(*LIBRARY.rglob("*.py")),
        "commit": _commit(Path.cwd()),
        "library_commit": _library_commit(),
        "python": platform.python_version(),
        "platform": platform.platform(),
        "packages": dict(sorted((about["Name"], about["Version"]) for about in _installed())),
        "inputs": {path: digest for path, digest in inputs.items() if digest},
        "settings": settings,
    }


def _installed() -> list[Any]:
    return [about for found in distributions() if "Name" in (about := found.metadata)]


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
