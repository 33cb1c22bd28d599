"""Which run a job belongs to. One that outlives a killed run must not touch the restart's files."""

import os
import shutil
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from topicgrid.core.progress import log
from topicgrid.core.storage import read_json, replace_json
from topicgrid.errors import StudyError
from topicgrid.pipeline.receipts import Job, Receipts

_VARIABLE = "TOPICGRID_RUN"


@cache
def name_run(is_main_process: bool) -> str | None:
    """A cluster's job starts Snakemake again, and learns its run from the environment."""
    if is_main_process:
        os.environ[_VARIABLE] = f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}-{uuid4().hex[:6]}"
    return os.environ.get(_VARIABLE)


class Claim(NamedTuple):
    """The run that started a job, the recipe that it meant, and `Receipt.by_request`."""

    run: str | None
    recipe: str
    by_request: bool


def claim(receipts: Receipts, job: str, terms: Claim) -> None:
    """From now on, only this run's attempt at the job counts."""
    replace_json(terms._asdict(), _claim_file(receipts, job))


def held_claim(receipts: Receipts, job: Job, run: str | None) -> Claim:
    """Ends the process if the job has been taken from this run. It does so without an error,
    after which a cluster's Snakemake would remove the later run's outputs."""
    path = _claim_file(receipts, job.id)
    terms = Claim(**read_json(path)) if path.exists() else None
    if terms is None or run not in (None, terms.run):  # An executor may not pass the name on.
        log.warning(f"A later run has taken {job.rule} over. This job changes nothing.")
        raise SystemExit(0)
    if terms.recipe != job.recipe:  # A cluster's job reads the configuration for itself.
        raise StudyError("The settings or the code changed during this run. Run again.")
    return terms


def new_workspace(receipts: Receipts, job: str) -> Path:
    """An empty folder on the results' file system. Those of earlier attempts go."""
    attempts = receipts.records / "work" / job
    shutil.rmtree(attempts, ignore_errors=True)
    (workspace := attempts / uuid4().hex[:8]).mkdir(parents=True)
    return workspace


def revoke_others(receipts: Receipts, kept: Collection[str]) -> None:
    """End the claims of all but these jobs, and clear away what they left unfinished."""
    for path in receipts.records.glob("claims/*.claim"):
        if path.stem not in kept:
            path.unlink(missing_ok=True)
            shutil.rmtree(receipts.records / "work" / path.stem, ignore_errors=True)


def _claim_file(receipts: Receipts, job: str) -> Path:
    return receipts.records / "claims" / f"{job}.claim"
