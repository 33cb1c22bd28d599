"""The Slurm profile. Its run needs the one-node cluster of `.ci/slurm start`."""

import os
import re
from pathlib import Path

import pytest
import yaml
from inaugural import ROOT
from running import (
    assert_same_tables,
    call,
    contents,
    copy_project,
    run,
    small_corpus,
    small_study,
    write_study,
)

CONF = Path("/etc/slurm/slurm.conf")
# Stands in for the kernel's out-of-memory killer.
GREEDY = """\
import os
if snakemake.wildcards.k == "3" and snakemake.resources.mem_mb < 2000:
    os.kill(os.getpid(), 9)
"""


def test_every_rule_has_resources_and_all_but_the_fits_a_group():
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    rules = set(re.findall(r"^(?:rule|checkpoint) (\w+):", text, re.MULTILINE))
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    assert rules - set(profile["groups"]) == {"encode_shard", "fit_model"}
    assert rules == set(re.findall(r'\*\*needs\("(\w+)"\)', text))


@pytest.mark.slow
def test_a_cluster_with_a_cold_cache_and_a_read_only_installation_equals_a_local_run(tmp_path):
    if not (CONF.exists() and "ClusterName=topicgrid" in CONF.read_text()):
        assert not os.environ.get("CI"), "Slurm was not started."
        pytest.skip("Start Slurm with .ci/slurm start.")
    local, cluster = tmp_path / "local", tmp_path / "sur la grappe é"
    for folder in (local, cluster):
        write_study(folder, small_study(), small_corpus())
    options = copy_project(tmp_path / "installed", compiled=False)
    script = options["project"] / "workflow/scripts/fit_model.py"
    script.write_text(GREEDY + script.read_text())
    # Root ignores permissions, but nobody can write into a file as if it were a folder.
    for package in options["project"].glob("workflow/topicgrid/**/__init__.py"):
        (package.parent / "__pycache__").touch()
    installed = contents(options["project"], "**/*")
    options["env"] |= {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    options["env"].pop("NUMBA_CACHE_DIR", None)

    profile = ["--profile", str(ROOT / "profiles/slurm"), "--slurm-status-command", "squeue"]
    polling = ["--slurm-init-seconds-before-status-checks", "2", "--latency-wait", "3"]
    output = run(cluster, *profile, *polling, "--seconds-between-status-checks", "2", **options)
    run(local)
    assert_same_tables(cluster / "results", local / "results")
    assert contents(options["project"], "**/*") == installed
    assert list((tmp_path / "cache").rglob("laplace.*.nbc"))

    ids = ",".join(re.findall(r"submitted with SLURM jobid (\d+)", output))
    query = ["squeue", "--noheader", "--states=all", f"--jobs={ids}", "--format=%k|%T|%m"]
    queue = [line.split("|") for line in call(query, cluster).splitlines()]
    fits = sorted(job[1:] for job in queue if "fit_model" in job[0])
    assert fits == [["COMPLETED", "1001M"], ["COMPLETED", "2002M"], ["FAILED", "1001M"]]
    assert len(queue) - len(fits) <= 4
    assert "Nothing to be done" in run(cluster, **options)
