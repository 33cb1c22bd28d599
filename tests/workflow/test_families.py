"""A study with every family, a test side, copies, new documents and all exports."""

import os
import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from running import run, small_corpus, small_study, write_study

from topicgrid.study import apply_model

FAMILIES = ["stm", "lda", "nmf"] + ["gensim_lda"] * bool(find_spec("gensim"))
STUDY = small_study(
    corpus={"path": "data/texts.csv", "id": "id", "columns": {"since": "year - 1990"}},
    split={"test_share": 0.2, "stratify": "region"},
    vocabularies={"words": {"tf_idf_quantile": 0.1}},
    covariates="~ region + s(since, df=3)",
    models={
        "stm": {"k": [2, 3], "starts": 2},
        **{family: {"k": 3} for family in FAMILIES[1:]},
        "hasty": {"family": "lda", "k": 3, "max_iter": 2},
    },
    chosen=[{"model": "stm", "k": 3}, {"model": "nmf"}],
    new_documents={"later": {"path": "data/later.csv"}},
    exports=["csv", "excel", "counts"],
)


def start(folder, hash_seed, cores):
    texts = small_corpus()
    texts.loc[140:, "text"] = texts["text"][0]
    write_study(folder, STUDY, texts)
    later = ["Wheat and barley https://a.org/x for robots", "robots", "https://a.org/y"]
    pd.DataFrame({"text": later}).to_csv(folder / "data/later.csv", index=False)
    return texts, run(folder, cores=cores, env=os.environ | {"PYTHONHASHSEED": hash_seed})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("études à deux")
    texts, output = start(folder, "1", 2)
    return folder / "results", texts, output


@pytest.mark.slow
def test_cores_and_hash_seed_change_no_table(study, tmp_path):
    start(tmp_path, "2", 1)
    tables = sorted(study[0].rglob("*.parquet"))
    assert len(tables) > 60
    for path in tables:
        other = tmp_path / "results" / path.relative_to(study[0])
        pd.testing.assert_frame_equal(
            pd.read_parquet(path), pd.read_parquet(other), check_exact=True
        )


@pytest.mark.parametrize("family", FAMILIES)
def test_a_stored_model_gives_its_own_corpus_its_own_theta(study, family, tmp_path):
    results, texts, _ = study
    folder = shutil.copytree(results / f"models/words/{family}/k3", tmp_path / "moved")
    theta = pd.read_parquet(folder / "theta.parquet").set_index("document_id")
    again = apply_model(folder, texts.rename(columns={"id": "text_id"})).documents.set_index(
        "document_id"
    )
    # A copy has its twin's θ, whatever its own covariates.
    originals = theta.index[1:140]
    assert len(theta) == 150
    assert np.abs(again.loc[originals, theta.columns] - theta.loc[originals]).max().max() < 0.02
    assert len(theta.iloc[140:].drop_duplicates()) == 1


def test_new_documents_get_the_studys_columns_and_its_spelling_of_levels(study):
    new = pd.DataFrame({"text": "wheat and barley", "region": ["north", "NORTH"], "year": 2001})
    documents = apply_model(study[0] / "models/words/stm/k3", new).documents
    assert documents["since"].tolist() == [11, 11] and documents["used_covariates"].all()
    assert documents["topic_1"].nunique() == 1


def test_new_documents(study):
    folder = study[0] / "topics/words/stm/k3/new/later"
    theta = pd.read_parquet(folder / "theta.parquet")
    assert theta["share_unknown"].tolist() == pytest.approx([1 / 3, 1])
    assert theta["topic_1"].isna().tolist() == [False, True]
    assert pd.read_parquet(folder / "dropped.parquet")["id"].tolist() == ["3"]


def test_a_fit_that_did_not_converge_says_so_everywhere(study):
    results = study[0]
    models = pd.read_parquet(results / "selection/models.parquet")
    assert models.query("~converged")["model"].tolist() == ["hasty"]
    assert "did not converge" in (results / "logs/fit_model/words/hasty/k3.log").read_text()
    page = (results / "reports/selection/index.html").read_text()
    assert "hasty with 3 topics on words did not converge" in page
    assert models["agreement"].notna().tolist() == (models["model"] == "stm").tolist()


def test_the_planted_effect_is_found_in_every_specification(study):
    folder = study[0] / "topics/words/stm/k3"
    terms = pd.read_parquet(folder / "terms.parquet").query("measure == 'prob' and rank <= 12")
    sea = terms.query("token == 'harbour'")["topic"].item()
    rows = pd.read_parquet(folder / "specifications.parquet").query(
        f"effect == 'region' and topic == {sea} and k == 3 and model != 'hasty'"
    )
    assert len(rows) == len(FAMILIES)
    assert (rows["high"] < 0).all()
    assert pd.read_parquet(folder / "verdicts.parquet")["verdict"].tolist() == ["robust"] * 3


def test_exports(study):
    results, texts, _ = study
    table = pd.read_csv(results / "exports/words/nmf/k3/documents.csv")
    assert table[["id", "region", "text"]].equals(texts[["id", "region", "text"]])
    assert table.filter(like="topic_").sum(axis=1).tolist() == pytest.approx([1] * 150)
    sheets = pd.read_excel(results / "exports/words/nmf/k3/tables.xlsx", None, engine="openpyxl")
    assert sheets["documents"]["topic_2"].tolist() == pytest.approx(table["topic_2"].tolist())
    assert len((results / "exports/words/corpus.ldac").read_text().splitlines()) == 140
