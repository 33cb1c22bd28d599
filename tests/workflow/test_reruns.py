"""After each kind of change, exactly the jobs that depend on it run again."""

import json
import re
import shutil
from collections import Counter
from hashlib import sha256

import pandas as pd
import pytest
from running import (
    assert_same_tables,
    contents,
    copy_project,
    jobs,
    run,
    small_corpus,
    small_study,
    write_study,
)

pytestmark = pytest.mark.slow

VOCABULARIES = {
    "plain": {"stop_words": ["en", "config/stop.txt"]},
    "joined": {"phrases": {"files": "config/phrases.txt"}},
}
STUDY = small_study(vocabularies=VOCABULARIES, models={"stm": {"k": [3]}})
EXPORTS = "export_csv export_excel report_topics write_explorer write_index"
CHOICE = f"choose_models report_selection {EXPORTS}"
READING = "apply_labels describe_topics fit_controls"
VOCABULARY = "build_vocabulary build_design find_anchors fit_model score_models report_vocabularies"


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, options):
    folder = tmp_path_factory.mktemp("first")
    write_study(folder, STUDY, small_corpus())
    (folder / "config/stop.txt").write_text("mast\n")
    (folder / "config/phrases.txt").write_text("wheat of barley\n")
    return folder, jobs(run(folder, **options))


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "study")


@pytest.fixture
def rerun(folder, options):
    """Change the configuration, run, and give the jobs. A further run must find nothing to do."""

    def change(**changes):
        write_study(folder, STUDY | changes)
        ran = jobs(run(folder, **options))
        assert "Nothing to be done" in run(folder, **options)
        return ran

    return change


def named(*rules):
    return sorted(" ".join(rules).split())


def test_a_second_run_does_nothing(folder, rerun):
    before = contents(folder, "results/**/*")
    assert rerun() == []
    assert contents(folder, "results/**/*") == before
    record = json.loads(before["results/provenance.json"])
    files = contents(folder, "data/*", "config/*.txt")
    assert record["inputs"] == {name: sha256(file).hexdigest() for name, file in files.items()}
    assert record["settings"]["duplicates"]["threshold"] == 0.8
    assert record["packages"]["pandas"] == pd.__version__


def test_a_new_k_fits_only_that_k_and_leaves_no_trace_when_taken_out(folder, rerun, first_run):
    ran = rerun(models={"stm": {"k": [3, 4]}}, chosen={"k": 4})
    assert ran == named("fit_model score_models " * 2, CHOICE, READING, "check_robustness")
    assert (folder / "results/exports/plain/stm/k4/documents.csv").exists()
    assert "fit_model" not in rerun()
    for fit in folder.glob("results/models/*/stm/k4"):
        shutil.rmtree(fit)
    assert_same_tables(folder / "results", first_run[0] / "results")
    for name, page in contents(folder, "**/*.html").items():
        assert not re.search(rb"stm/k4|with 4 topics", page), name


def test_a_new_k_beside_the_default_ones(folder, rerun):
    study = {"vocabularies": {"plain": VOCABULARIES["plain"]}, "models": {"stm": {}}}
    rerun(**study)
    ks = json.loads((folder / "results/corpus/default_k.json").read_text())
    assert Counter(rerun(**study, chosen={"k": max(ks) + 1}))["fit_model"] == 1
    models = pd.read_parquet(folder / "results/selection/models.parquet")
    assert models["k"].tolist() == [*ks, max(ks) + 1]


@pytest.mark.parametrize(("gone", "left"), [("plain", "joined"), ("joined", "plain")])
def test_a_vocabulary_taken_out_leaves_no_trace(folder, rerun, gone, left):
    assert "fit_model" not in rerun(vocabularies={left: VOCABULARIES[left]})
    patterns = [f"{name}/**/*" for name in ("selection", "topics", "reports", "exports")]
    files = contents(folder / "results", *patterns)
    assert f"exports/{left}/stm/k3/models.csv" in files
    for name, content in files.items():
        assert gone not in name
        if name.endswith(".parquet"):
            content = pd.read_parquet(folder / "results" / name).to_csv().encode()
        if name.endswith(".html"):  # Both names are ordinary words too.
            marks = [f"on {gone}", f">{gone}<", f"{gone}/stm"]
            assert not [mark for mark in marks if mark.encode() in content], name
        elif name.endswith((".parquet", ".csv", ".json")):
            assert gone.encode() not in content, name


def test_a_new_effect_refits_nothing(folder, rerun):
    ran = rerun(effects={"region": {}, "trend": {"formula": "~ year"}})
    shown = "report_corpus report_vocabularies describe_topics"  # They show the new column.
    assert ran == named("apply_labels check_effects check_robustness", shown, EXPORTS)
    effects = pd.read_csv(folder / "results/exports/plain/stm/k3/effects.csv")
    assert set(effects["effect"]) == {"region", "trend"}


def test_a_new_score_setting_refits_nothing(rerun):
    assert rerun(selection={"n_words": 5}) == named("score_models score_models", CHOICE)


def test_a_changed_text_redoes_everything(folder, rerun, first_run):
    texts = small_corpus()
    texts.loc[0, "text"] += " The judge of wheat."
    write_study(folder, STUDY, texts)
    assert rerun() == first_run[1]


@pytest.mark.parametrize(
    ("file", "line", "other", "reading"),
    [("stop.txt", "tide", "joined", READING), ("phrases.txt", "judge of jury", "plain", "")],
)
def test_a_changed_list_redoes_its_own_vocabulary(folder, rerun, file, line, other, reading):
    untouched = folder / f"results/models/{other}/stm/k3/fit.json"
    before = untouched.stat().st_mtime_ns
    with open(folder / "config" / file, "a") as words:
        words.write(f"{line}\n")
    assert rerun() == named(VOCABULARY, CHOICE, "check_robustness", reading)
    assert untouched.stat().st_mtime_ns == before


# The edit changes no number, so only what uses the module itself runs after the choice.
@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("selection/residuals.py", named("score_models " * 2, "choose_models write_index")),
        (
            "models/stm/em.py",
            named(
                "find_anchors fit_model score_models " * 2,
                "choose_models check_robustness",
                READING,
                EXPORTS,
            ),
        ),
        ("models/nmf/fitting.py", []),
    ],
)
def test_a_changed_module_redoes_the_jobs_that_import_it(options, rerun, module, expected):
    path = options["project"] / "workflow/topicgrid" / module
    original = path.read_text(encoding="utf-8")
    path.write_text(original + "EDITED = True\n", encoding="utf-8")
    try:
        assert rerun() == expected
    finally:
        path.write_text(original, encoding="utf-8")


def test_a_module_that_a_notebook_imports_under_another_name(folder, options, rerun):
    module = options["project"] / "workflow/topicgrid/plots/greeting.py"
    module.write_text("TEXT = 'Good morning'\n")
    (folder / "notebooks").mkdir()
    (folder / "notebooks/corpus.py").write_text(
        '# %% tags=["parameters"]\nresults = ""\nfolder = ""\n'
        "# %%\nimport topicgrid.plots.greeting as greeting\nprint(greeting.TEXT)\n"
    )
    assert rerun() == ["report_corpus", "write_index"]
    module.write_text("TEXT = 'Good night'\n")
    shutil.rmtree(folder / ".snakemake")
    assert rerun() == ["report_corpus", "write_index"]
    assert b"Good night" in (folder / "results/reports/corpus/index.html").read_bytes()
