"""What Snakemake's own tools and its workflow catalog expect. `.ci/run` lints and formats."""

import json

import pytest
import yaml
from inaugural import ROOT
from running import run, small_corpus, small_study, write_study


def test_the_catalog_finds_its_files():
    for name in ("workflow/Snakefile", "config/README.md", "LICENSE", "CITATION.cff"):
        assert (ROOT / name).stat().st_size
    assert yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]["report"]


@pytest.mark.slow
def test_the_report_has_categories_and_captions(tmp_path):
    write_study(tmp_path, small_study(models={"stm": {"k": 3}}), small_corpus())
    run(tmp_path)
    run(tmp_path, "--report", "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (ROOT / "workflow/report/workflow.rst").read_text()[:40] in page
    assert "This page shows what each step of preprocessing removed" in page
    categories = json.JSONDecoder().raw_decode(page.split("var categories = ")[1])[0]
    assert categories["Topics and findings"]["Other"] == [
        "results/reports/topics/words/stm/k3/index.html"
    ]
    assert len(categories["How the study got there"]["Other"]) == 3
