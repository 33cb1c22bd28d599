"""What the report says of studies whose answer is known."""

import html
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from inaugural import ROOT
from running import jobs, run, small_corpus, small_study, write_study

from topicgrid.models.sizes import further_ks

pytestmark = pytest.mark.slow


def result(folder, name):
    return pd.read_parquet(next(folder.glob(f"results/topics/*/*/*/{name}.parquet")))


def report(folder):
    page = next(folder.glob("results/reports/topics/*/*/*/index.html")).read_text("utf-8")
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def run_case(name, folder):
    shutil.copytree(ROOT / "tests/fixtures/cases" / name, folder, dirs_exist_ok=True)
    (folder / "config").mkdir()
    shutil.move(folder / "config.yaml", folder / "config")
    run(folder)
    return result(folder, "contrasts").sort_values("estimate").iloc[-1]


def test_identical_short_answers_have_shares_and_an_effect(tmp_path):
    largest = run_case("identical-short-answers", tmp_path)
    texts, shares = pd.read_csv(tmp_path / "texts.csv"), result(tmp_path, "shares")
    assert len(shares) == len(texts)
    answered = texts["text"].str.contains("(?i)^immigration").groupby(texts["group"]).mean()
    assert largest["low"] < answered["b"] - answered["a"] < largest["high"]
    assert "immigration" in report(tmp_path).split("too large to be chance")[1][:200]


def test_a_stray_level_is_not_the_reference_and_the_regression_can_be_repeated(tmp_path):
    largest = run_case("stray-level", tmp_path)
    assert (largest["level"], largest["reference"]) == ("treated", "control")
    assert largest["estimate"] == pytest.approx(0.51, abs=0.04)
    assert (
        "higher where group is treated than where it is control"
        in report(tmp_path).split("too large to be chance")[1][:600]
    )

    table = pd.read_csv(next(tmp_path.glob("results/exports/**/shares.csv"))).assign(
        group=pd.read_csv(tmp_path / "texts.csv")["group"]
    )
    theirs = smf.ols(f"topic_{largest['topic']} ~ group", table).fit(cov_type="HC2")
    assert largest[["estimate", "std_error"]].tolist() == pytest.approx(
        [theirs.params.iloc[1], theirs.bse.iloc[1]], rel=1e-3
    )


def test_what_was_observed_is_reported_where_it_cannot_be_generalised(tmp_path):
    texts = small_corpus(240).drop(columns="year")
    # Of the north's two speakers, one alone talks of the sea.
    at_sea = texts["text"].str.count("harbour|sailor|anchor|vessel|tide|coast") > 9
    south = np.where(texts.index % 2, "Cy", "Di")
    texts["speaker"] = np.where(texts["region"] == "north", np.where(at_sea, "Al", "Bo"), south)
    study = small_study(models={"stm": {"k": [3]}})
    study["corpus"]["author"] = "speaker"
    write_study(tmp_path, study, texts)
    run(tmp_path)
    said = report(tmp_path)
    assert "No difference is clear enough to generalise beyond these 4 groups by speaker" in said
    assert re.search(r"In these texts it makes up \d+% where region is north, and \d+%", said)
    assert "More such groups would help" in said
    assert result(tmp_path, "contrasts")[["low", "high"]].abs().max(axis=None) <= 1


def test_the_default_grid_is_widened_once_and_a_given_one_never(tmp_path):
    write_study(tmp_path, small_study(models={"lda": {}}), small_corpus())
    run(tmp_path)
    further = json.loads((tmp_path / "results/selection/further_k.json").read_bytes())["lda"]
    fitted = sorted(pd.read_parquet(tmp_path / "results/selection/models.parquet")["k"])
    assert further and fitted[: len(further)] == further and len(fitted) == 5 + len(further)
    assert "Nothing to be done" in run(tmp_path)

    write_study(tmp_path, small_study(models={"lda": {"k": fitted[-2:]}}))
    assert not {"widen_grid", "fit_model"} & set(jobs(run(tmp_path)))
    assert (
        sorted(pd.read_parquet(tmp_path / "results/selection/models.parquet")["k"]) == fitted[-2:]
    )


@pytest.mark.parametrize(("chosen", "added"), [(10, [5, 7]), (20, []), (30, [40])])
def test_further_values_lie_beyond_the_chosen_edge(chosen, added):
    assert further_ks([10, 20, 30], chosen, n_documents=90) == added
