"""A job writes in a folder of its own. Its files take their places only when all are whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from topicgrid.core.progress import log
from topicgrid.core.storage import digest_of
from topicgrid.errors import StudyError, some
from topicgrid.pipeline.claims import Claim, held_claim, new_workspace
from topicgrid.pipeline.receipts import INDEX, Job, Receipt, Receipts
from topicgrid.pipeline.removal import note, remove_empty_folders, remove_unchanged, set_aside


class Attempt(NamedTuple):
    """What a script is told of its job."""

    job: Job
    results: str
    run: str | None

    def claim(self) -> Claim:
        """A job that has lost it ends here."""
        return held_claim(Receipts(self.results), self.job, self.run)


@contextmanager
def staged(attempt: Attempt) -> Iterator[Path]:
    """Gives a folder that stands for the results folder while the job runs."""
    job, receipts = attempt.job, Receipts(attempt.results)
    inputs = {path: receipts.digest(path) for path in job.inputs}
    receipts.save_digests()
    attempt.claim()
    earlier = _withdraw(receipts, attempt)
    workspace = new_workspace(receipts, job.id)
    try:
        try:
            yield workspace
        finally:  # The restart clears the workspace away, which may be why this job failed.
            attempt.claim()
        if changed := [path for path in inputs if receipts.digest(path) != inputs[path]]:
            raise StudyError(f"{some(changed)} changed while it was being read. Run again.")
        _publish(receipts, attempt, inputs, workspace)
        remove_empty_folders(receipts, earlier)
    finally:
        receipts.save_digests()
        shutil.rmtree(workspace, ignore_errors=True)
        with suppress(OSError):
            workspace.parent.rmdir()


def _withdraw(receipts: Receipts, attempt: Attempt) -> list[str]:
    """Remove the job's earlier files, so that none stands as current if it fails."""
    job = attempt.job
    index, reason = receipts.get(INDEX), "its job runs again"
    record = receipts.map.top["provenance"]
    if index and Path(record).exists() and job.id in receipts.behind(index.inputs):
        digests = {record: index.outputs[record]}
        note(receipts, remove_unchanged(receipts, digests, "the results are changing"))
    if not (earlier := receipts.get(job.id)):
        return []
    # Snakemake has removed these just now, after any that was edited had been renamed.
    lines = [f"Replacing {path}: {reason}." for path in job.outputs]
    for line in lines + remove_unchanged(receipts, earlier.outputs, reason):
        log.debug(line)
    receipts.forget(job.id)
    return list(earlier.outputs)


def _publish(
    receipts: Receipts, attempt: Attempt, inputs: dict[str, str | None], workspace: Path
) -> None:
    job = attempt.job
    written = {
        f"{attempt.results}/{file.relative_to(workspace).as_posix()}": file
        for file in sorted(workspace.rglob("*"))
        if file.is_file()
    }
    digests: dict[str, str | None] = {path: digest_of(file) for path, file in written.items()}
    run, recipe, by_request = attempt.claim()
    for line in set_aside(receipts, written, run):
        log.warning(line)
    # The receipt comes first, so that no kill leaves a file of ours that we would not know.
    receipts.add(Receipt(job.rule, job.wildcards, recipe, inputs, digests, run, by_request))
    for path in sorted(written, key=job.outputs.__contains__):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(written[path], path)
