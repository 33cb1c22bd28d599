import shutil

import pandas as pd
import pytest
from inaugural import ROOT
from running import run


@pytest.mark.slow
def test_the_examples_run_side_by_side_and_lose_nothing(tmp_path):
    for name in ("config", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("posts", "folder"):
        run(tmp_path, "--configfile", f"config/examples/{name}.yaml")
        corpus = tmp_path / "results" / name / "corpus"
        flow = pd.read_parquet(corpus / "flow.parquet")
        assert (flow["rows_in"] == flow["kept"] + flow["dropped"]).all()
        assert flow["dropped"].sum() == len(pd.read_parquet(corpus / "dropped.parquet"))
        assert flow["kept"].iloc[-1] == len(pd.read_parquet(corpus / "documents.parquet"))
    assert "Nothing to be done" in run(tmp_path, "--configfile", "config/examples/posts.yaml")
    verdicts = pd.read_parquet(next(tmp_path.glob("results/posts/topics/*/*/*/verdicts.parquet")))
    assert (verdicts["verdict"] == "robust").sum() >= 3
