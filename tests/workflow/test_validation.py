"""Forms go out and answers come back, long after the model is gone."""

import json
import re
import shutil

import pandas as pd
import pytest
from browser import browser_page
from running import answer_forms, jobs, run, small_corpus, small_study, write_study

FORM = "results/validation/words/stm/k4/forms/Ann Lee.html"
REPORT = "results/reports/validation/index.html"
SCORES = "results/validation/scores.parquet"


@pytest.mark.slow
def test_answers_outlive_the_model(tmp_path):
    texts = small_corpus(40)
    texts = pd.concat([texts, texts.assign(id="copy of " + texts["id"])])
    study = small_study(models={"stm": {"k": [4]}}, validation={"raters": ["Ann Lee"]})
    write_study(tmp_path, study, texts)
    run(tmp_path, FORM, cores=1)
    folder = tmp_path / "data" / "validation"
    (key,) = (folder / "keys").iterdir()
    written, items = key.stat().st_mtime_ns, json.loads(key.read_bytes())["items"]
    drawn = {item["document_id"]: item["text"] for item in items if item["test"] == "topic"}
    assert drawn and drawn.items() <= set(zip(texts["id"][:40] + "_001", texts["text"]))
    assert f'data-key="{key.stem}"' in (tmp_path / FORM).read_text()

    def send(name, rater, study="results"):
        answers = {number: item["intruder"] + 1 for number, item in enumerate(items, 1)}
        content = {"format_version": 1, "study": study, "key": key.stem, "rater": rater}
        content |= {"saved": "2026-01-01T10:00:00Z", "answers": answers}
        (folder / name).write_text(json.dumps(content))

    shutil.rmtree(tmp_path / "results")
    write_study(tmp_path, small_study(models={"other": {"family": "stm", "k": [2]}}))
    send("ann {1}.json", "<b>Ann</b>")
    send("eve.json", "eve", "results/guide")
    assert jobs(run(tmp_path, REPORT, cores=1)) == ["report_validation", "score_answers"]
    with browser_page() as page:
        page.goto((tmp_path / REPORT).as_uri())
        assert "the intruder was found in 100%" in page.inner_text(".findings")
        assert page.inner_text("h2").startswith("A fit that is not in these results: stm with 4")
        assert "<b>Ann</b>" in page.inner_text("main")
    assert "Nothing to be done" in run(tmp_path, REPORT, cores=1)

    send("bob.json", "bob")
    assert jobs(run(tmp_path, SCORES, cores=1)) == ["score_answers"]
    scores = pd.read_parquet(tmp_path / SCORES)
    assert scores[["model", "n_raters", "share", "kappa"]].values.tolist() == [["stm", 2, 1, 1]] * 3
    assert key.stat().st_mtime_ns == written

    (folder / "bob.json").write_text("{")
    output = run(tmp_path, SCORES, cores=1, fails=True)
    assert "bob.json is damaged" in output
    assert "Traceback" not in output


@pytest.mark.slow
def test_after_a_refit_the_old_scores_are_not_the_new_models(tmp_path):
    study = small_study(models={"lda": {"k": 4}}, validation={"raters": "ann"}, exports=[])
    write_study(tmp_path, study, small_corpus(60))
    run(tmp_path, "results/validation/words/lda/k4/forms/ann.html")
    (old,) = answer_forms(tmp_path)
    run(tmp_path, SCORES)
    assert set(pd.read_parquet(tmp_path / SCORES)["fit"]) == {"present"}

    write_study(tmp_path, study | {"models": {"lda": {"k": 4, "seed": 2}}})
    run(tmp_path)
    (new,) = set(answer_forms(tmp_path)) - {old}
    assert jobs(run(tmp_path)) == ["report_validation", "score_answers", "write_index"]
    scores = pd.read_parquet(tmp_path / SCORES)
    assert set(zip(scores["key"], scores["fit"])) == {(old, "earlier"), (new, "present")}
    assert re.findall("<h2>(.*?)</h2>", (tmp_path / REPORT).read_text(encoding="utf-8"))[:2] == [
        f"lda with 4 topics on words (key {new})",
        f"An earlier fit of lda with 4 topics on words (key {old})",
    ]
