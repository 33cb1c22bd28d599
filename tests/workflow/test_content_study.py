"""A whole study with a content covariate."""

import numpy as np
import pandas as pd
import pytest
from browser import browser_page, read_with_folds_open, slips
from running import run, small_corpus, small_study, write_study

pytestmark = pytest.mark.slow


def test_from_texts_to_pages_and_new_documents(tmp_path):
    texts = small_corpus(400)
    is_north = texts["region"] == "north"
    texts.loc[is_north, "text"] = (
        texts["text"].str.replace("tractor", "oxen").str.replace("orchard", "grove")
    )
    study = small_study(
        models={"stm": {"k": [2, 3], "content": "Region"}, "lda": {"k": 3}},
        chosen=[{"k": 3}, {"model": "lda"}],
        split={"test_share": 0.1},
        new_documents={"later": {"path": "data/later.csv"}},
    )
    write_study(tmp_path, study, texts)
    (tmp_path / "data/later.csv").write_text(
        "text,region\n" + "".join(f"oxen grove jury,{r}\n" for r in ("north", "south", "west", ""))
    )
    run(tmp_path)
    assert "Nothing to be done" in run(tmp_path)

    def read(name):
        return pd.read_parquet(tmp_path / f"results/{name}.parquet")

    betas = read("models/words/stm/k3/group_beta").set_index(["group", "token"])
    farm = betas.loc["north", "oxen"].idxmax()
    assert betas[farm]["north", "oxen"] > 20 * betas[farm]["south", "oxen"]
    assert np.isfinite(read("selection/models")[["heldout", "coherence", "exclusivity"]]).all(
        axis=None
    )
    for model in ("stm", "lda"):
        clear = read(f"topics/words/{model}/k3/wording").query("clear")
        assert clear.groupby("level")["token"].agg(set).tolist() == [
            {"oxen", "grove"},
            {"tractor", "orchard"},
        ]
    versions = read("topics/words/stm/k3/versions").query(f"topic == {farm[-1]}")
    assert versions["words"].str.contains("oxen").tolist() == [True, False]
    new = read("topics/words/stm/k3/new/later/theta")
    assert new["used_covariates"].tolist() == [True, True, False, False]
    assert new[farm][2] == new[farm][3] != new[farm][0]

    folder = tmp_path / "results/reports/topics/words/stm/k3"
    with browser_page() as page:
        text = read_with_folds_open(page, folder / f"topics/{farm[-1]}.html")
        assert slips(text) == [] and "How it is worded, by region" in text
        assert "Each group's version" in text
        assert page.eval_on_selector("img[src*=wording]", "image => image.naturalWidth") > 0
        marked = [
            set(quote.locator("mark").all_inner_texts())
            for quote in page.locator(".columns blockquote").all()
        ]
    assert marked == [{"oxen", "grove"}, {"tractor", "orchard"}]
    assert "its own wording" in (folder / "tables/methods.txt").read_text(encoding="utf-8")
