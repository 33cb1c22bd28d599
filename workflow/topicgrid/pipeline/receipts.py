"""What each job read and wrote, kept with the results."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from topicgrid.core.storage import check_version, read_json, replace_json
from topicgrid.paths import RECORDS
from topicgrid.pipeline.digests import Digests
from topicgrid.study.results import Results

FORMAT_VERSION = 1
# Holds only what is true of this copy of the project, and can be worked out again.
SCRATCH = Path(".snakemake", "topicgrid")
# Stands for the results folder in stored paths, so that the folder can be moved.
_RESULTS = "<results>/"


def job_id(rule: str, wildcards: Mapping[str, str]) -> str:
    """A name for a job's own files."""
    return f"{rule}-{sha256(json.dumps(sorted(wildcards.items())).encode()).hexdigest()[:12]}"


INDEX = job_id("write_index", {})


class Job(NamedTuple):
    """A job as the study asks for it now."""

    rule: str
    wildcards: dict[str, str]
    recipe: str  # a hash of its settings, its code, and the names of its files
    inputs: list[str]
    outputs: list[str]

    @property
    def id(self) -> str:
        return job_id(self.rule, self.wildcards)


class Receipt(NamedTuple):
    """A job as it ran. Files come with their SHA-256; an input that was absent has None."""

    rule: str
    wildcards: dict[str, str]
    recipe: str
    inputs: dict[str, str | None]
    outputs: dict[str, str | None]
    run: str | None
    by_request: bool  # it was asked for by its path, and not as part of a whole study

    @property
    def id(self) -> str:
        return job_id(self.rule, self.wildcards)


def jobs_behind[Step: (Job, Receipt)](
    paths: Iterable[str], writers: Mapping[str, Step]
) -> dict[str, Step]:
    """By id, the `writers` of these files, those of their inputs, and so on."""
    waiting = list(paths)
    found: dict[str, Step] = {}
    while waiting:
        if (writer := writers.get(waiting.pop())) and writer.id not in found:
            found[writer.id] = writer
            waiting += writer.inputs
    return found


class Receipts:
    """Those of one results folder."""

    def __init__(self, results: str) -> None:
        self.results, self._prefix = Path(results), f"{results}/"
        self.map = Results(results)
        self.records = self.results / RECORDS
        self._read: dict[str, tuple[object, Receipt | None]] = {}
        # Apart, since most jobs need not load the digests of a corpus of many files.
        name = sha256(results.encode()).hexdigest()[:12]
        self._ours, self._theirs = (
            Digests(SCRATCH / f"{name}-{kind}.json") for kind in ("results", "inputs")
        )

    def is_inside(self, path: str) -> bool:
        """Whether a path is spelt as one in the results folder."""
        return path.startswith(self._prefix)

    def portable(self, path: str) -> str:
        """A path, as it is wherever the results are."""
        return _RESULTS + path.removeprefix(self._prefix) if self.is_inside(path) else path

    def digest(self, path: str) -> str | None:
        """A file's SHA-256 as it is now, or None."""
        return self._ours(path) if self.is_inside(path) else self._theirs(path)

    def save_digests(self) -> None:
        """Spare later jobs and runs from reading those files again."""
        self._ours.save()
        self._theirs.save()

    def get(self, job: str) -> Receipt | None:
        """None if the job has not finished, or its receipt is damaged."""
        path = self._path(job)
        try:
            about = path.stat()
        except OSError:
            return None
        state = about.st_mtime_ns, about.st_ino, about.st_size
        if job not in self._read or self._read[job][0] != state:
            self._read[job] = state, self._load(path)
        return self._read[job][1]

    def __iter__(self) -> Iterator[Receipt]:
        names = sorted(path.stem for path in self.records.glob("receipts/*.json"))
        return filter(None, map(self.get, names))

    def add(self, receipt: Receipt) -> None:
        """Write one whole or not at all."""
        content = {"format_version": FORMAT_VERSION, **receipt._asdict()}
        for side in ("inputs", "outputs"):
            files = getattr(receipt, side)
            content[side] = {self.portable(path): digest for path, digest in files.items()}
        replace_json(content, self._path(receipt.id))

    def forget(self, job: str) -> None:
        """Remove a job's receipt, and nothing else."""
        self._path(job).unlink(missing_ok=True)

    def writers(self) -> dict[str, Receipt]:
        """By the path of each file that a job wrote."""
        return {path: receipt for receipt in self for path in receipt.outputs}

    def behind(self, paths: Iterable[str]) -> dict[str, Receipt]:
        """`jobs_behind` these files, as they ran."""
        return jobs_behind(paths, self.writers())

    def _path(self, job: str) -> Path:
        return self.records / "receipts" / f"{job}.json"

    def _load(self, path: Path) -> Receipt | None:
        content = {}
        with suppress(OSError, ValueError):
            content = read_json(path)
        if not isinstance(content, dict) or "recipe" not in content:
            return None
        check_version(content, FORMAT_VERSION, path)
        del content["format_version"]
        for side in ("inputs", "outputs"):
            content[side] = {
                name.replace(_RESULTS, self._prefix, 1): digest
                for name, digest in content[side].items()
            }
        receipt = Receipt(**content)
        # A receipt is a licence to remove, and must not reach beyond the results.
        is_ours = all(self.is_inside(n) and "/../" not in self.portable(n) for n in receipt.outputs)
        return receipt if is_ours and receipt.id == path.stem else None
