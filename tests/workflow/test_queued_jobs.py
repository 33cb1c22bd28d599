"""What happens while a cluster's job waits in the queue. A shell script stands in for Slurm."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from running import command, run, small_corpus, small_study, write_study

pytestmark = pytest.mark.slow

STUDY = small_study(models={"lda": {"k": 3}})
WORKBOOK = "results/exports/words/lda/k3/tables.xlsx"
SUBMIT = """#!/bin/sh
setsid sh -c 'touch queued; until [ -e "go on" ]; do sleep 0.1; done; sh "$0"; touch ended' \\
    "$(cp "$1" job.sh; echo job.sh)" > job.log 2>&1 < /dev/null &
echo 1
"""
# The group's last step starts only after the wait, and its old output is still in place.
GROUP = [
    "--groups",
    "describe_topics=last",
    "apply_labels=last",
    "check_robustness=last",
    "export_excel=last",
]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    write_study(folder := tmp_path_factory.mktemp("first"), STUDY, small_corpus(60))
    run(folder)
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    folder = shutil.copytree(first_run, tmp_path / "study")
    yield folder
    (folder / "go on").touch()


def wait_for(path):
    for _ in range(1200):
        if path.exists():
            return
        time.sleep(0.1)
    pytest.fail(f"There is no {path}.")


def queue(folder, *arguments):
    (folder / "submit").write_text(SUBMIT)
    executor = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh submit"]
    options = [*executor, "--jobs", "1", "--seconds-between-status-checks", "1"]
    with open(folder / "run.log", "w") as log:
        process = subprocess.Popen(
            command(folder, *arguments, *options), cwd=folder, stderr=log, start_new_session=True
        )
    wait_for(folder / "queued")
    return process


def test_a_job_of_a_killed_run_removes_nothing_of_the_restart(folder):
    (folder / WORKBOOK).unlink()
    with queue(folder, WORKBOOK) as process:
        os.killpg(process.pid, signal.SIGKILL)
    run(folder, "--unlock")
    run(folder)
    (folder / WORKBOOK).write_text("edited")
    (folder / "go on").touch()
    wait_for(folder / "ended")
    assert "A later run has taken export_excel over" in (folder / "job.log").read_text()
    assert (folder / WORKBOOK).read_text() == "edited"


def test_an_export_that_is_saved_during_the_wait_is_renamed(folder):
    with queue(folder, WORKBOOK, "--forcerun", "describe_topics", *GROUP) as process:
        (folder / WORKBOOK).write_text("edited")
        (folder / "go on").touch()
    assert process.returncode == 0
    renamed = folder.glob(WORKBOOK.replace(".", ".edited-*."))
    assert [path.read_text() for path in renamed] == ["edited"]


def test_settings_that_change_during_the_wait_reach_no_provenance(folder):
    (folder / "results/provenance.json").unlink()
    with queue(folder) as process:
        write_study(folder, STUDY | {"cleaning": {"patterns": "wheat"}})
        (folder / "go on").touch()
    assert process.returncode != 0
    assert "changed during this run" in (folder / "job.log").read_text()
    assert not (folder / "results/provenance.json").exists()
