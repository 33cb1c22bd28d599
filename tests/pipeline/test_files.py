"""Digests, receipts and removal, without Snakemake."""

import json
import os
import time
from hashlib import sha256
from pathlib import Path

import pytest

from topicgrid.errors import StudyError
from topicgrid.pipeline import digests
from topicgrid.pipeline.claims import Claim, claim
from topicgrid.pipeline.leftovers import keep_only, remove_leftovers
from topicgrid.pipeline.provenance import study_provenance
from topicgrid.pipeline.receipts import Job, Receipts
from topicgrid.pipeline.removal import set_aside
from topicgrid.pipeline.staging import Attempt, staged

JOB = Job("draw", {"k": "3"}, "recipe", ["in.txt"], ["out/k3/a.csv"])


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("one")


def start(run):
    """What the workflow does before a job."""
    receipts = Receipts("out")
    claim(receipts, JOB.id, Claim(run, JOB.recipe, by_request=False))
    set_aside(receipts, receipts.writers(), run)
    return staged(Attempt(JOB, "out", run))


def write(folder, **files):
    (folder / "k3").mkdir(exist_ok=True, parents=True)
    for name, text in files.items():
        (folder / "k3" / f"{name}.csv").write_text(text)


def finish(run, **files):
    with start(run) as workspace:
        write(workspace, **files)


def present():
    return {path.name: path.read_text() for path in Path("out").glob("k3/*")}


def test_a_remembered_digest_is_not_read_again_and_no_edit_hides_behind_it(monkeypatch):
    monkeypatch.setattr(digests, "TIME_STEP_NS", 0)
    first, then = digests.Digests(Path("memory.json")), os.stat("in.txt")
    assert first("in.txt") == sha256(b"one").hexdigest()
    first.save()
    with monkeypatch.context() as patch:
        patch.delattr(digests, "digest_of")
        assert digests.Digests(Path("memory.json"))("in.txt") == sha256(b"one").hexdigest()
    time.sleep(0.02)
    Path("in.txt").write_text("two")
    os.utime("in.txt", ns=(then.st_atime_ns, then.st_mtime_ns))
    assert digests.Digests(Path("memory.json"))("in.txt") == sha256(b"two").hexdigest()


def test_a_job_replaces_its_own_files_and_no_others(caplog):
    caplog.set_level("DEBUG", "topicgrid")
    finish("first", a="1", b="1", c="1")
    write(Path("out"), b="edited", d="theirs", e="theirs")
    finish("second", a="2", b="2", d="2")
    (edited,) = Path("out/k3").glob("b.edited-*.csv")
    new = {"a.csv": "2", "b.csv": "2", "d.csv": "2"}
    assert present() == new | {"e.csv": "theirs"} | {edited.name: "edited"}
    assert Path("out/set_aside/second/k3/d.csv").read_text() == "theirs"
    log = Path("out/logs/removed.log").read_text()
    assert "Removed out/k3/c.csv" in caplog.text and f"Renamed out/k3/b.csv to {edited}" in log


def test_a_second_edit_does_not_replace_the_first():
    for text in ("Monday", "Tuesday"):
        finish(text, a="ours")
        write(Path("out"), a=text)
        set_aside(Receipts("out"), JOB.outputs, text)
    assert sorted(present().values()) == ["Monday", "Tuesday"]


def test_a_job_that_a_later_run_took_over_changes_nothing():
    with pytest.raises(SystemExit, match="0"), start("killed") as workspace:
        finish("restart", a="new")
        write(workspace, a="old", b="old")
    with pytest.raises(SystemExit, match="0"), staged(Attempt(JOB, "out", "killed")):
        pytest.fail("It started.")
    assert present() == {"a.csv": "new"}
    assert list(Path("out/.topicgrid/work").iterdir()) == []


def test_an_input_that_changes_under_a_job_or_after_it():
    finish("first", a="1")
    Path("in.txt").write_text("two")
    with pytest.raises(StudyError, match=r"in\.txt' changed during this run"):
        study_provenance(Receipts("out"), list(Receipts("out")), "first")
    with pytest.raises(StudyError, match="changed while it was being read"), start("x") as folder:
        write(folder, a="2")
        Path("in.txt").write_text("three")
    assert present() == {}


def test_a_leftover_that_was_edited_stays():
    finish("first", a="1", b="1")
    write(Path("out"), b="edited")
    keep_only(Receipts("out"), [])
    remove_leftovers(Receipts("out"), [])
    assert present() == {"b.csv": "edited"}


@pytest.mark.parametrize("name", ["in.txt", "<results>/../in.txt"])
def test_a_receipt_reaches_nothing_outside_the_results(name):
    finish("first", a="1")
    (path,) = Path("out/.topicgrid/receipts").iterdir()
    receipt = json.loads(path.read_bytes())
    path.write_text(json.dumps(receipt | {"outputs": {name: receipt["inputs"]["in.txt"]}}))
    remove_leftovers(Receipts("out"), [])
    assert Path("in.txt").exists()
