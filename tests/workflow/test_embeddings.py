"""Whole studies with topics by meaning."""

import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from inaugural import ROOT
from running import THEMES, call, jobs, run, small_study, write_study

from topicgrid.study import apply_model
from topicgrid.study.findings import Findings
from topicgrid.study.results import Results

pytestmark = pytest.mark.slow


def read(folder, pattern):
    return pd.read_parquet(next(folder.glob(f"results/**/{pattern}.parquet")))


def page(folder, name="index.html"):
    return next(folder.glob(f"results/**/reports/topics/*/*/*/{name}")).read_text("utf-8")


def test_the_example_encodes_once_and_its_model_works_alone_and_offline(tmp_path):
    for name in ("config", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    config = tmp_path / "config/config.yaml"
    study = (ROOT / "config/examples/short_texts.yaml").read_text()
    config.write_text(study)
    assert "encoding 643 of its 643 texts" in run(tmp_path)
    assert "Xenova/all-MiniLM-L6-v2 (revision 751bff37182d)" in page(tmp_path)
    matches = read(tmp_path, "robustness").query("model == 'lda' and k == 4")
    assert matches["status"].tolist() == ["recurs"] * 4

    study = study.replace("[3, 4, 5, 6]", "[2, 3, 4, 5, 6]").replace(
        "words: {}", "words: {}\n  stems: {normalize: stem}"
    )
    study = study.replace("  id: id", "  id: id\n  columns: {late: \"posted >= '2024-06-01'\"}")
    config.write_text(study.replace("~ role", "~ role + late") + "validation: {raters: [ann]}\n")
    output = run(tmp_path, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert "fit_model" in jobs(output) and "encoding" not in output
    assert (
        read(tmp_path, "robustness").query("model == 'embedding'")["vocabulary"].eq("words").all()
    )
    assert "Nothing to be done" in run(tmp_path)

    documents = read(tmp_path, "corpus/documents").set_index("document_id")
    theta = read(tmp_path, "words/embedding/k4/theta").set_index("document_id")
    assert theta.index.equals(documents.index)
    model = shutil.move(tmp_path / "results/models/words/embedding/k4", tmp_path / "kept")
    shutil.rmtree(tmp_path / "results")
    new = apply_model(model, [documents["text"].iloc[0], "My landlord wants more each month."])
    shares = new.documents.filter(like="topic_")
    np.testing.assert_allclose(shares.iloc[0], theta.iloc[0], atol=1e-5)
    assert shares.iloc[1].idxmax() == theta[documents["text"].str.contains("rent")].sum().idxmax()


def test_own_vectors_in_two_languages_with_a_test_side_and_texts_without_words(tmp_path):
    rng, n = np.random.default_rng(0), 400
    language = np.where(np.arange(n) % 2, "en", "de")
    theme = np.where((language == "de") & (rng.random(n) < 0.5), 0, rng.integers(3, size=n))
    words = np.array([words.split() for words in THEMES.values()])
    texts = pd.DataFrame({"id": [f"t{i}" for i in range(n)], "edition": language})
    texts["text"] = [
        " ".join(word + "ung" * (code == "de") for word in rng.choice(words[own], 5))
        for own, code in zip(theme, language)
    ]
    texts.loc[:4, "text"] = [f"rarity{n}" for n in range(5)]
    texts.loc[(theme == 2) & (language == "en"), "text"] = "None of it."
    study = small_study(
        covariates="~ edition",
        models={"embedding": {"k": 3}},
        languages={"column": "edition"},
        split={"test_share": 0.2},
    )
    study["new_documents"] = {"again": study["corpus"]}
    study["embeddings"] = {"file": "data/vectors.csv", "new": {"again": "data/vectors.csv"}}
    write_study(tmp_path, study, texts)
    vectors = pd.DataFrame(np.eye(16)[theme] + rng.normal(0, 0.1, (n, 16)), texts["id"])
    vectors[::-1].to_csv(tmp_path / "data/vectors.csv")
    run(tmp_path)

    theta = read(tmp_path, "k3/theta").filter(like="topic_")
    assert (pd.crosstab(theme, theta.idxmax(axis=1)) > 0).sum(axis=None) == 3
    np.testing.assert_allclose(
        read(tmp_path, "again/theta").filter(like="topic_"), theta, atol=1e-5
    )
    farm = theta[theme == 0].sum().argmax()
    contrast = read(tmp_path, "contrasts").iloc[farm]
    truth = (theme == 0)[language == "en"].mean() - (theme == 0)[language == "de"].mean()
    assert contrast["estimate"] == pytest.approx(truth, abs=0.03) and not contrast["is_language"]
    terms = read(tmp_path, "language_terms").query("topic == @farm + 1 and rank <= 5")
    assert terms["token"].str.endswith("ung").equals(terms["language"] == "de")
    assert set(terms["token"].str.removesuffix("ung")) <= set(words[0])
    assert "“none of it”, " in page(tmp_path)
    assert "highest where edition is de" in page(tmp_path) and "no word left" not in page(tmp_path)
    fit = next(tmp_path.glob("results/topics/*/*/k3")).parts[-3:]
    files = Results(tmp_path / "results", vocabulary=fit[0], model=fit[1], k=3)
    assert "none of it" not in Findings(files, reading={"show_texts": False}).topics.to_csv()


def test_a_model_that_is_not_there_gets_one_message(tmp_path):
    pytest.importorskip("sentence_transformers")
    texts = pd.DataFrame({"id": range(30), "text": [f"wheat and barley {n}" for n in range(30)]})
    study = small_study(covariates="~ 1", models={"embedding": {"k": 2}})
    write_study(tmp_path, study | {"embeddings": {"model": "models/mine"}}, texts)
    output = run(tmp_path, fails=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert "models/mine is no folder with a model" in output and "Traceback" not in output


def test_short_texts_are_pointed_to_this_family(tmp_path):
    command = [shutil.which("topicgrid", path=os.path.dirname(sys.executable)), "init", "."]
    (tmp_path / "data").mkdir()
    shutil.copy(ROOT / "data/examples/posts.jsonl", tmp_path / "data")
    call([*command, "--corpus", "data/posts.jsonl"], tmp_path)
    config = tmp_path / "config/config.yaml"
    assert "models:\n  embedding: {}" in config.read_text()
    config.write_text(config.read_text().partition("models:")[0] + "models: {lda: {k: 4}}")
    run(tmp_path)
    assert "topics by meaning are likely to be better" in page(tmp_path)
