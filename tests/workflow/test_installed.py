"""topicgrid outside its checkout: from a wheel, from a git URL, as a module and as a fork."""

import json
import os
import re
import shutil
import site
import sys
import sysconfig
import venv

import pandas as pd
import pytest
import yaml
from inaugural import ROOT
from running import call, jobs, small_corpus, small_study, write_study

pytestmark = pytest.mark.slow

ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
PIP = [sys.executable, "-m", "pip", "--quiet"]
MANUAL = (ROOT / "docs/projects.md").read_text(encoding="utf-8")


def git(folder, *arguments):
    author = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "core.quotePath=false"]
    return call(["git", *author, *arguments], folder).strip()


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Work")


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    """The checkout as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("upstream")
    names = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git(folder, "init", "--initial-branch", "main")
    commit(folder)
    return folder


def install(requirement, folder):
    """An environment with its own topicgrid, and this one's other packages. Gives its `bin`."""
    venv.create(folder, symlinks=True)
    call([*PIP, "--python", folder / "bin/python", "install", "--no-deps", requirement], folder)
    packages = folder / os.path.relpath(sysconfig.get_path("purelib"), sys.prefix)
    (packages / "others.pth").write_text("\n".join(site.getsitepackages()))
    (folder / "share").symlink_to(f"{sys.prefix}/share")  # nbconvert's templates
    for kernel in ROOT.glob("workflow/topicgrid/**/*.nbc"):  # Saves a minute of compiling.
        shutil.copy(kernel, packages / kernel.relative_to(ROOT / "workflow"))
    where = [folder / "bin/python", "-c", "import topicgrid; print(topicgrid.__file__)"]
    assert call(where, folder, env=ENV).startswith(str(packages))
    return folder / "bin"


@pytest.fixture(scope="module")
def from_wheel(upstream, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, upstream], folder)
    return install(next(folder.glob("*.whl")), folder / "env")


def snakemake(programs, folder, *arguments):
    return call([programs / "python", "-m", "snakemake", "-c2", *arguments], folder, env=ENV)


def test_a_wheel_drafts_a_study_of_ones_own_texts_and_runs_it(from_wheel, tmp_path):
    folder = tmp_path / "mon étude à moi"
    (folder / "data").mkdir(parents=True)
    small_corpus().to_csv(folder / "data/mes réponses.csv", index=False)
    init = [from_wheel / "topicgrid", "init", ".", "--corpus", "data/mes réponses.csv"]
    call(init, folder, env=ENV)
    assert "workflow specific profile" in snakemake(from_wheel, folder)
    effects = pd.read_csv(next(folder.glob("results/exports/*/*/*/effects.csv")))
    assert set(effects["effect"]) == {"year", "region"}
    assert "Nothing to be done" in snakemake(from_wheel, folder)


def test_a_git_url_runs_the_example_and_records_its_commit(upstream, tmp_path):
    folder = tmp_path / "étude deux"
    folder.mkdir()
    programs = install(f"git+{upstream.as_uri()}", folder / ".venv")
    call([programs / "topicgrid", "init", "."], folder, env=ENV)
    git(folder, "init")
    commit(folder)
    snakemake(programs, folder)
    assert len(pd.read_parquet(folder / "results/corpus/texts.parquet")) == 60
    assert git(folder, "status", "--porcelain") == ""
    record = json.loads((folder / "results/provenance.json").read_text())
    assert record["commit"] == git(folder, "rev-parse", "HEAD")
    assert record["library_commit"] == git(upstream, "rev-parse", "HEAD")
    pinned = f"topicgrid @ git+{upstream.as_uri()}@{record['library_commit']}"
    environment = yaml.safe_load((folder / "environment.yml").read_text())
    assert pinned in environment["dependencies"][-1]["pip"]


def test_the_manuals_module(from_wheel, tmp_path):
    study = small_study(results="results/text", models={"stm": {}}, validation={"raters": "ann"})
    write_study(tmp_path, {"topics": study, "other": 1}, small_corpus())
    (tmp_path / "Snakefile").write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert jobs(snakemake(from_wheel, tmp_path)).count("topics_fit_model") > 1
    assert [path.name for path in (tmp_path / "results").iterdir()] == ["text"]
    assert list(tmp_path.glob("results/text/reports/topics/words/stm/k*/index.html"))
    assert "Nothing to be done" in snakemake(from_wheel, tmp_path)


def test_a_fork_takes_updates_and_keeps_its_study_and_its_texts_to_itself(upstream, tmp_path):
    ours, fork = tmp_path / "ours", tmp_path / "fork"
    git(tmp_path, "clone", upstream, ours)
    git(tmp_path, "clone", "--origin", "upstream", ours, fork)
    edited = ["config/config.yaml", "config/examples/guide.yaml", "data/README.md"]
    for name in [*edited, "config/labels.yaml", "data/été.csv", "data/raw/a.txt", "results/a.csv"]:
        (fork / name).parent.mkdir(exist_ok=True)
        (fork / name).write_text("mine\n")
    commit(fork)
    assert git(fork, "diff", "--name-only", "HEAD^").split() == sorted(
        [*edited, "config/labels.yaml"]
    )
    updated = ["config/README.md", "workflow/Snakefile"]
    for name in edited + updated:
        (ours / name).write_text("newer\n")
    commit(ours)
    git(fork, *re.search(r"^git (.* pull .*)", MANUAL, re.MULTILINE)[1].split())
    assert {(fork / name).read_text() for name in [*edited, "data/été.csv"]} == {"mine\n"}
    assert {(fork / name).read_text() for name in updated} == {"newer\n"}
