"""Runs that are killed, run out of disk or fail, and the restart that the manual gives."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from running import (
    assert_same_tables,
    call,
    command,
    contents,
    fresh_run,
    jobs,
    run,
    small_corpus,
    small_study,
    with_hook,
    write_study,
)

pytestmark = pytest.mark.slow

STUDY = small_study(
    vocabularies={"words": {"stop_words": ["en", "config/stop.txt"]}},
    models={"stm": {}},
    validation={"raters": ["ann"]},
    chosen={"k": 3},
)
TYPED = ("config/**/*", "data/**/*")


def start(folder):
    write_study(folder, STUDY, small_corpus())
    (folder / "config/stop.txt").write_text("mast\n")
    return contents(folder, *TYPED)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    start(folder)
    return folder, set(jobs(run(folder)))


def assert_restarts(folder, typed, expected):
    run(folder, "--unlock")
    run(folder)
    assert_same_tables(folder / "results", expected / "results")
    # The run adds only the key of the rater's form.
    assert contents(folder, *TYPED) == typed | contents(expected, "data/validation/**/*")
    assert "Nothing to be done" in run(folder)


def kill_at_next_rule(folder, spared):
    """Kill everything as soon as a rule that is not in `spared` begins to write. Give its name."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command(folder, cores=1), start_new_session=True, **options) as process:
        seen, rule = [], None
        for line in process.stdout:
            seen.append(line)
            if found := re.fullmatch(r"local(?:rule|checkpoint) (\w+):\n", line):
                rule = found[1]
            elif line.startswith("    output: ") and rule not in spared:
                names = line.split(": ")[1].strip().split(", ")
                drafts = [
                    f"results/.topicgrid/work/*/*/{n.removeprefix('results/')}" for n in names
                ]
                while process.poll() is None and not (
                    any(any(folder.glob(pattern)) for pattern in drafts)
                    or any((folder / name).is_file() for name in names)
                ):
                    time.sleep(0.001)
                os.killpg(process.pid, signal.SIGKILL)
                return rule
    pytest.fail("The run ended before the kill:\n" + "".join(seen[-40:]))


def test_a_run_killed_in_every_rule(tmp_path, undisturbed):
    expected, rules = undisturbed
    assert len(rules) >= 18
    typed, killed = start(tmp_path), set()
    while killed != rules:
        killed.add(kill_at_next_rule(tmp_path, killed))
        if len(killed) == 1:
            assert "--unlock" in run(tmp_path, fails=True)
        run(tmp_path, "--unlock")
    assert_restarts(tmp_path, typed, expected)


def test_a_job_that_failed_after_a_change_leaves_no_old_result_standing(tmp_path, undisturbed):
    folder = shutil.copytree(undisturbed[0], tmp_path / "study")
    write_study(folder, STUDY | {"selection": {"n_words": 5}})
    scores = folder / "results/selection/by_vocabulary/words/models.parquet"
    killer = (
        "import os, sys\n"
        "def die(event, values):\n"
        "    if event == 'open' and str(values[0]).endswith('score_models/words.log'):\n"
        "        if 'score_models' in sys.argv[0]: os.kill(os.getpid(), 9)\n"
        "sys.addaudithook(die)\n"
    )
    output = run(folder, fails=True, env=with_hook(tmp_path, killer))
    assert "Error in rule score_models" in output
    assert not scores.exists()
    assert {"score_models", "choose_models", "report_selection"} <= set(jobs(run(folder)))


# Holds up the first fit at some file, until it is told to go on.
LINGER = """
import os, sys, time
def linger(event, values):
    if event == "open" and str(values[0]).endswith("{file}") and "fit_model" in sys.argv[0]:
        if not os.path.exists("waiting"):
            os.mkdir("waiting")
            os.setsid()
            os.mkdir(f"waiting/{{os.getpid()}}")
            while not os.path.exists("go on"):
                time.sleep(0.05)
sys.addaudithook(linger)
"""


@pytest.mark.parametrize("file", ["k3.log", "heldout/fit.json"])
def test_a_job_that_outlives_its_run_leaves_the_restart_alone(tmp_path, file):
    folder, env = tmp_path / "study", with_hook(tmp_path, LINGER.format(file=file))
    write_study(folder, small_study(models={"lda": {"k": 3}}), small_corpus())
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command(folder), env=env, start_new_session=True, **quiet) as process:
        while not (waiting := list(folder.glob("waiting/*"))):
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    try:
        write_study(folder, small_study(models={"lda": {"k": 3, "seed": 2}}))
        run(folder, "--unlock")
        run(folder)
    finally:
        (folder / "go on").touch()
    log = folder / "results/logs/fit_model/words/lda/k3.log"
    status = Path("/proc", waiting[0].name, "cmdline")
    with suppress(OSError):
        while status.read_bytes():
            time.sleep(0.05)
    assert file != "k3.log" or "A later run has taken fit_model over" in log.read_text()
    assert_same_tables(folder / "results", fresh_run(folder, tmp_path / "fresh"))
    assert "Nothing to be done" in run(folder)


def test_a_full_disk(tmp_path, undisturbed):
    mount = ["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", str(tmp_path)]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        typed = start(tmp_path)
        limited = ["bash", "-c", 'ulimit -f 24 && exec "$@"', "-", *command(tmp_path)]
        assert "File too large" in call(limited, tmp_path, fails=True)
        assert_restarts(tmp_path, typed, undisturbed[0])
        return
    try:
        typed, ballast = start(tmp_path), tmp_path / "ballast"
        with suppress(OSError):
            ballast.write_bytes(bytes(20 * 2**20))
        for kilobytes in (150, 500, 600):
            os.truncate(ballast, ballast.stat().st_size - kilobytes * 1024)
            run(tmp_path, "--unlock")
            assert "No space left on device" in run(tmp_path, fails=True)
        ballast.unlink()
        assert_restarts(tmp_path, typed, undisturbed[0])
    finally:
        subprocess.run(["umount", "--lazy", str(tmp_path)], check=True)


def test_a_failed_fit_names_its_model_and_cause(tmp_path):
    write_study(tmp_path, small_study(models={"stm": {"k": [3, 90]}}), small_corpus())
    output = run(tmp_path, "results/models/words/stm/k90/fit.json", fails=True)
    message = (tmp_path / "results/logs/fit_model/words/stm/k90.log").read_text()
    assert re.fullmatch(r"models.stm on words, K = 90: .*\b36\b.*\n", message)
    assert message in output
    assert "Traceback" not in output


def test_two_studies_do_not_touch_each_others_results(tmp_path, undisturbed):
    folder = shutil.copytree(undisturbed[0], tmp_path / "both")
    first = contents(folder, "results/**/*")
    (folder / "config/other.yaml").write_text(
        "corpus: {path: data/texts.csv}\nvocabularies: {all: {}}\nmodels: {nmf: {k: 2}}\n"
    )
    run(folder, "--configfile", "config/other.yaml")
    second = contents(folder, "results/other/**/*")
    assert "results/other/reports/topics/all/nmf/k2/index.html" in second
    assert contents(folder, "results/**/*") == first | second
    assert "Nothing to be done" in run(folder)
    assert "write_index" in jobs(run(folder, "--forcerun", "write_index"))
    assert contents(folder, "results/other/**/*") == second
