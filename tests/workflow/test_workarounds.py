"""Each fault of Snakemake that rules/workarounds.smk mends, with and without the patches.

When a case without them fails, Snakemake has mended that fault. Delete its patch, and once both are
gone, the cap on Snakemake's version in pyproject.toml.
"""

import os
import subprocess
import sys

import pytest
from inaugural import ROOT
from running import call

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("patched", [True, False], ids=["patched", "plain"]),
]
# The last job writes half its file. The first time, it kills the run before it writes the rest.
AFTER_A_CHECKPOINT = """
rule all:
    input: lambda _: checkpoints.first.get() and "last.txt"

checkpoint first:
    output: touch("first.txt")

rule last:
    output: "last.txt"
    shell: "echo half > {output}; if mkdir killed; then kill -9 0; fi; echo whole > {output}"
"""


def write_workflow(folder, rules, patched):
    patches = f'include: "{ROOT}/workflow/rules/workarounds.smk"\n'
    (folder / "Snakefile").write_text(patches * patched + rules)


def test_a_half_written_file_after_a_checkpoint(tmp_path, patched):
    write_workflow(tmp_path, AFTER_A_CHECKPOINT, patched)
    snakemake = [sys.executable, "-m", "snakemake", "--cores", "1", "--rerun-incomplete"]
    subprocess.run(snakemake, cwd=tmp_path, start_new_session=True, capture_output=True)
    assert (tmp_path / "last.txt").read_text() == "half\n"
    call([*snakemake, "--unlock"], tmp_path)
    call(snakemake, tmp_path)
    assert (tmp_path / "last.txt").read_text() == ("whole\n" if patched else "half\n")


def test_an_interpreter_in_a_folder_with_a_space(tmp_path, patched):
    write_workflow(tmp_path, 'rule a:\n    output: "a.txt"\n    script: "a.py"\n', patched)
    (tmp_path / "a.py").write_text("open(snakemake.output[0], 'w').close()")
    os.symlink(sys.prefix, tmp_path / "My study")
    call([tmp_path / "My study/bin/python", "-m", "snakemake", "-c1"], tmp_path, fails=not patched)
    assert (tmp_path / "a.txt").exists() == patched
