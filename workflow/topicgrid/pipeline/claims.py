"""Which run a job belongs to. One that outlives a killed run must not touch the restart's files."""

import os
import shutil
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from topicgrid.pipeline.receipts import Receipts
from topicgrid.storage import read_json, replace_json

_VARIABLE = "TOPICGRID_RUN"


@cache
def name_run(is_main_process: bool) -> str | None:
    """A cluster's job starts Snakemake again, and learns its run from the environment."""
    if is_main_process:
        os.environ[_VARIABLE] = f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}-{uuid4().hex[:6]}"
    return os.environ.get(_VARIABLE)


def claim(receipts: Receipts, job: str, run: str | None, by_request: bool) -> None:
    """From now on, only this run's attempt at the job counts."""
    replace_json({"run": run, "by_request": by_request}, _claim_file(receipts, job))


def read_claim(receipts: Receipts, job: str, run: str | None) -> dict[str, Any] | None:
    """What `claim` was given, unless the job has since been taken from this run. An executor that
    does not pass the run's name on gets any claim."""
    try:
        content = read_json(_claim_file(receipts, job))
    except FileNotFoundError:
        return None
    return content if run in (None, content["run"]) else None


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
