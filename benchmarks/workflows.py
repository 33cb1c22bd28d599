"""Running Snakemake for a benchmark, and measuring its jobs from outside."""

import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import yaml

from benchmarks.harness import timed

ROOT = Path(__file__).parents[1]
_POLL = 0.1  # seconds


def write_study(folder: Path, study: dict[str, Any]) -> None:
    (folder / "config").mkdir(parents=True, exist_ok=True)
    (folder / "config/config.yaml").write_text(yaml.safe_dump(study, sort_keys=False))


def command(
    folder: Path,
    snakefile: Path = ROOT / "Snakefile",
    cores: int = 2,
    python: object = sys.executable,
) -> list[str]:
    options = ["--snakefile", snakefile, "--directory", folder, "--cores", cores, "--quiet", "all"]
    return [str(python), "-m", "snakemake", *map(str, options)]


def run(folder: Path, **options: Any) -> None:
    done = subprocess.run(command(folder, **options), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def idle(folder: Path) -> dict[str, str]:
    """A finished study with nothing to do, beside Snakemake on an empty workflow."""
    empty = folder / "empty"
    empty.mkdir()
    (empty / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
    first = timed(lambda: run(folder))[1]
    ours = timed(lambda: run(folder), 9)[1]
    theirs = timed(lambda: run(empty, snakefile=empty / "Snakefile"), 9)[1]
    return {
        "nothing to do, the first time, s": f"{first:.2f}",
        "later, s": f"{ours:.2f}",
        "empty workflow, s": f"{theirs:.2f}",
        "ratio": f"{ours / theirs:.2f}",
    }


def measure_jobs(folder: Path, **options: Any) -> pd.DataFrame:
    """`rule`, `seconds`, `cpu_seconds` and `peak_mb` of each job, its child processes included.

    Needs Linux, whose kernel keeps each process's peak, so that polling misses none.
    """
    jobs: dict[int, dict[str, Any]] = {}
    with subprocess.Popen(command(folder, **options), cwd=folder) as snakemake:
        while snakemake.poll() is None:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, OSError, TypeError):
                    _observe(process, jobs)
            time.sleep(_POLL)
    if snakemake.returncode:
        sys.exit("The workflow failed.")
    return pd.DataFrame(jobs.values()).drop(columns="start")


def _observe(process: psutil.Process, jobs: dict[int, dict[str, Any]]) -> None:
    """A job is known by its open log. Its own children have that too."""
    logs = [re.search(r"/logs/(fit_model/\w+/\w+|\w+)", f.path) for f in process.open_files()]
    if not any(logs) or process.ppid() in jobs:
        return
    rule = re.sub("/.*/", " ", next(filter(None, logs))[1])
    start = time.monotonic() - _POLL / 2
    job = jobs.get(process.pid, {"rule": rule, "start": start, "peak_mb": 0})
    family = [process, *process.children(recursive=True)]
    statuses = [Path(f"/proc/{member.pid}/status").read_text() for member in family]
    peak = sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6
    job["seconds"] = time.monotonic() - job["start"] + _POLL / 2
    job["cpu_seconds"] = sum(sum(member.cpu_times()[:4]) for member in family)
    jobs[process.pid] = job | {"peak_mb": max(job["peak_mb"], peak)}
