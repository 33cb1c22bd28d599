"""The manual's examples are run, and its links followed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from inaugural import ROOT
from running import copy_project, run, small_corpus, small_study, write_study

from topicgrid.study import Study
from topicgrid.topics.labels import parse_labels
from topicgrid.vocabulary import VocabularySettings

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ACTIVATED = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
# As the manual of 0.2.0 had it.
EARLIER_RULE = """
rule report_own:
    input: f"{CORPUS}/documents.parquet"
    output: page=f"{REPORTS}/own/index.html"
    log: f"{LOGS}/report_own.log"
    params: **notebook("longest")
    script: f"{PROJECT}/workflow/scripts/render_report.py"
"""


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def shell(script, folder):
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=ACTIVATED, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_settings(page):
    for target in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    for content in map(yaml.safe_load, blocks(page, "yaml")):
        if "/" in next(iter(content)):
            assert parse_labels(content, page.name)
        elif "set-resources" in content:  # A Snakemake profile.
            (rule,) = content["set-resources"]
            assert f"rule {rule}:" in (ROOT / "workflow/rules/models.smk").read_text()
        elif "phrases" in content:
            VocabularySettings.check(content)
        else:
            usual = {"corpus": {"path": "x"}, "covariates": "~ x"}
            Study.check(usual | {"models": {"stm": {}, "lda": {}}} | content)


@pytest.mark.slow
def test_the_tutorial_and_the_library(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    assert "We report a structural topic model" in shell(
        "\n".join(blocks("tutorial.md", "sh")), tmp_path
    )
    study = tmp_path / "my-study"
    shutil.copy(ROOT / "data/inaugural.csv", study / "data")
    (study / "example.py").write_text("\n".join(blocks("library.md", "python")), encoding="utf-8")
    shell("python example.py", study)
    assert "share_unknown" in (study / "new.csv").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_codebook_tutorial_gives_the_trend_that_it_cites(tmp_path):
    copy_project(tmp_path)
    for name in ("config", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    output = shell("\n".join(blocks("tutorial-codebook.md", "sh")), tmp_path)
    assert "200 of the 1,369 documents, and use the codes for all of them, from one coder" in output
    contrasts = pd.read_csv(tmp_path / "results/categories/reports/coding/tables/contrasts.csv")
    text = (ROOT / "docs/tutorial-codebook.md").read_text(encoding="utf-8")
    cited = re.search(r"(?s)fell by (\d+) .* (\d+) and (\d+) .*> (\d+) to (\d+)\)", text).groups()
    row = contrasts.iloc[0]
    found = (
        -100 * row["estimate"],
        row["reference"],
        row["level"],
        -100 * row["high"],
        -100 * row["low"],
    )
    assert found == pytest.approx(tuple(map(int, cited)), abs=2)


@pytest.mark.slow
def test_a_filter_a_family_and_a_report_are_added_as_described(tmp_path):
    for name in ("workflow", "notebooks", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "environment.yml", tmp_path)
    rule = blocks("extending.md", "snakemake")[0]
    (tmp_path / "Snakefile").write_text((ROOT / "Snakefile").read_text() + rule + EARLIER_RULE)
    for code in blocks("extending.md", "python"):
        name, code = code.split("\n", 1)
        code = code.replace("    priors: np", '    shares_from = "theta"\n    priors: np')
        (tmp_path / name.removeprefix("# ")).write_text(code)
    key, test = re.findall(
        r'`("?max_nchar.*)`', (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    )
    for file, anchor, line in (
        ("settings", "min_tf_idf:", f"{key}\n    "),
        ("filters", '"max_types":', f"{test}, "),
    ):
        path = tmp_path / f"workflow/topicgrid/vocabulary/{file}.py"
        path.write_text(
            path.read_text(encoding="utf-8").replace(anchor, line + anchor, 1), encoding="utf-8"
        )
    study = small_study(
        split={"test_share": 0.2},
        vocabularies={"short": {"max_nchar": 6}},
        models={"mixture": {"k": 3, "by": "region"}},
        new_documents={"later": {"path": "data/later.csv"}},
    )
    write_study(tmp_path, study, small_corpus())
    (tmp_path / "data/later.csv").write_text(
        "text,Region\nwave jury,north\nwave jury,south\nx wave,"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "workflow")}
    run(tmp_path, "all", "results/reports/own/index.html", project=tmp_path, env=env)

    def page(name):
        return (tmp_path / "results/reports" / name).read_text(encoding="utf-8")

    assert "t000_001" in page("longest/index.html") and "t000_001" in page("own/index.html")
    assert '"longest/index.html">Long documents</a>: the twenty longest.' in page("index.html")
    methods = page("topics/short/mixture/k3/tables/methods.txt")
    assert "odds differ by region" in methods
    assert "as the model gave them" in methods and "re-estimated" not in methods
    new = pd.read_parquet(tmp_path / "results/topics/short/mixture/k3/new/later/theta.parquet")
    assert new["used_covariates"].tolist() == [True, True, False]
    # The same words, and the north talks more of the sea.
    shares = new.filter(like="topic_")
    sea = shares.loc[2].idxmax()
    assert shares.loc[0, sea] > shares.loc[1, sea] + 0.1
    terms = (tmp_path / "results/exports/short/mixture/k3/terms.csv").read_text(encoding="utf-8")
    assert "anchor" in terms and "harbour" not in terms
