"""The guide's study, from the CSV to its reports."""

import json
import re
import shutil

import pandas as pd
import pytest
from inaugural import PUBLISHED, R_FIT, ROOT
from running import run, small_corpus, small_study, write_study


def test_the_guide_replicates(tmp_path):
    shutil.copytree(ROOT / "config", tmp_path / "config")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    arguments = ["--configfile", "config/examples/guide.yaml"]
    run(tmp_path, *arguments)
    results = tmp_path / "results" / "guide"
    assert [path.name for path in (tmp_path / "results").iterdir()] == ["guide"]
    steps = pd.read_parquet(results / "vocabularies/bigrams/diagnostics.parquet")
    assert steps.iloc[:, 1:4].to_dict("records") == PUBLISHED["bigrams"]["steps"]
    counts = pd.read_parquet(results / "vocabularies/bigrams/counts.parquet")
    assert (
        counts.query("document_id == '1969_Nixon_030' and token == 'voices'")["count"].item() == 6
    )
    fit = json.loads((results / "models/bigrams/stm/k15/fit.json").read_text())
    assert fit["objective"] == pytest.approx(R_FIT["bound_by_iteration"][-1], rel=5e-4)
    assert len(pd.read_parquet(results / "selection/models.parquet")) == 15
    links = re.findall(r'<a href="([^"]+)"', (results / "reports/index.html").read_text())
    assert all((results / "reports" / link).exists() for link in links)
    assert "currency" in (results / "reports" / links[0]).read_text()
    assert "Nothing to be done" in run(tmp_path, *arguments)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"documents": {"units": "text"}}, "documents: unknown key 'units'. Did you mean 'unit'?"),
        ({"covariates": "~ regoin"}, "there is no column 'regoin'. Did you mean 'region'?"),
        (
            {"vocabularies": {"few": {"min_documents": 999}}},
            "vocabularies.few: min_documents: 999 leaves nothing of the 36 distinct tokens",
        ),
    ],
)
def test_a_mistake_gets_one_message_before_any_fit(tmp_path, change, message):
    write_study(tmp_path, small_study(**change), small_corpus())
    output = run(tmp_path, fails=True)
    assert message in output
    assert "Traceback" not in output
    assert not list(tmp_path.glob("results/models/**/fit.json"))


@pytest.mark.slow
def test_only_the_path_is_required(tmp_path):
    write_study(tmp_path, {"corpus": {"path": "data/texts.csv"}}, small_corpus(14)[["text"]])
    run(tmp_path)
    models = pd.read_parquet(tmp_path / "results/selection/models.parquet")
    assert models.groupby("vocabulary").size().to_dict() == {"compounds": 5, "words": 5}
    assert (
        "The largest topics"
        in next(tmp_path.glob("results/reports/topics/*/*/*/index.html")).read_text()
    )
