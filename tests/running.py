"""Running the workflow as a user does, in a folder of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import yaml
from inaugural import ROOT

THEMES = {
    "farm": "wheat barley harvest tractor cattle meadow orchard plough seed dairy pasture grain",
    "sea": "harbour sailor anchor vessel tide fishing island voyage wave coast cargo mast",
    "law": "court judge verdict appeal statute lawyer trial witness jury sentence justice crime",
}


def small_corpus(n=150, seed=0):
    """Texts on three themes. The north talks more of the sea."""
    rng = np.random.default_rng(seed)
    words = np.array([theme.split() for theme in THEMES.values()])
    region = rng.choice(["north", "south"], n)
    texts = []
    for place in region:
        shares = rng.dirichlet([0.3, 0.9 if place == "north" else 0.2, 0.3])
        drawn = words[rng.choice(3, 40, p=shares), rng.integers(12, size=40)]
        texts.append(" ".join(f"the {a} of {b}." for a, b in drawn.reshape(-1, 2)))
    ids = [f"t{i:03}" for i in range(n)]
    return pd.DataFrame(
        {"id": ids, "region": region, "year": 1990 + np.arange(n) % 30, "text": texts}
    )


def small_study(**changes):
    return {
        "corpus": {"path": "data/texts.csv", "id": "id"},
        "vocabularies": {"words": {}},
        "covariates": "~ region",
        "models": {"stm": {"k": [2, 3]}},
    } | changes


def write_study(folder, study, texts=None):
    for name in ("config", "data"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    if texts is not None:
        texts.to_csv(folder / "data" / "texts.csv", index=False)
    (folder / "config" / "config.yaml").write_text(yaml.safe_dump(study, sort_keys=False))


def command(folder, *arguments, cores=2, project=ROOT, lists_jobs=True):
    snakefile = ["--snakefile", str(project / "Snakefile"), "--directory", str(folder)]
    options = [*["--quiet", "host"] * lists_jobs, "--cores", str(cores)]
    return [sys.executable, "-m", "snakemake", *snakefile, *arguments, *options]


def run(folder, *arguments, fails=False, env=None, **options):
    """Snakemake's whole output."""
    return call(command(folder, *arguments, **options), folder, fails=fails, env=env)


def call(arguments, folder, fails=False, env=None):
    done = subprocess.run(arguments, cwd=folder, env=env, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert (done.returncode != 0) == fails, output[-4000:]
    return output


def jobs(output):
    """The rules that ran, each as often as it did."""
    return sorted(
        rule for rule in re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", output) if rule != "all"
    )


def copy_project(target, compiled=True):
    """A checkout that a test may edit, as the options that make `run` use it."""
    ignore = None if compiled else shutil.ignore_patterns("__pycache__")
    for name in ("workflow", "notebooks", "profiles"):
        shutil.copytree(ROOT / name, target / name, ignore=ignore)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, target)
    return {"project": target, "env": os.environ | {"PYTHONPATH": str(target / "workflow")}}


def answer_forms(folder, rater="ann"):
    """Send in the first option of every item, for every key. Gives the keys' names."""
    keys = sorted(folder.glob("data/validation/keys/*.json"))
    for path in keys:
        key = json.loads(path.read_bytes())
        content = {"format_version": 1, "study": key["study"], "key": path.stem, "rater": rater}
        answers = dict.fromkeys(range(1, len(key["items"]) + 1), 1)
        content |= {"saved": "2026-01-01T10:00:00Z", "answers": answers}
        (path.parents[1] / f"{rater}_{path.name}").write_text(json.dumps(content))
    return [path.stem for path in keys]


def staged_by_git(folder):
    """What `git add --all` takes."""
    call(["git", "init"], folder)
    call(["git", "add", "--all"], folder)
    return set(call(["git", "ls-files", "-z"], folder).split("\0"))


def contents(folder, *patterns):
    files = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def tables_of(results):
    """The tables, the methods and the models' records."""
    patterns = ["**/*.parquet", "**/*.csv", "**/*.txt", "selection/*.json", "models/**/*.json"]
    return contents(results, *patterns)


def assert_same_tables(results, expected):
    """Both folders have the same tables, equal to the last bit, and whole pages and workbooks."""
    ours, theirs = tables_of(results), tables_of(expected)
    assert len(theirs) > 40
    for page in results.rglob("*.html"):
        assert page.read_bytes().rstrip().endswith(b"</html>"), page
    assert all(map(zipfile.is_zipfile, results.rglob("*.xlsx")))
    assert sorted(ours) == sorted(theirs)
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert sorted(contents(results, "reports/**/*")) == sorted(contents(expected, "reports/**/*"))


def fresh_run(folder, target, **options):
    """Run a copy of a study's own files from nothing, and give its results."""
    for name in ("config", "data"):
        shutil.copytree(folder / name, target / name)
    run(target, **options)
    return target / "results"


def with_hook(folder, code):
    """An environment in which every Python process runs `code` first."""
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(code)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": path}
