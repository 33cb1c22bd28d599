"""What is current is decided by content and settings, and never by dates or by .snakemake/."""

import json
import os
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from inaugural import ROOT
from running import (
    answer_forms,
    assert_same_tables,
    fresh_run,
    jobs,
    run,
    small_corpus,
    small_study,
    tables_of,
    with_hook,
    write_study,
)

pytestmark = pytest.mark.slow

STUDY = small_study(
    corpus={"path": "data/texts.csv", "id": "id", "metadata": "data/people.csv"},
    vocabularies={"words": {"stop_words": ["en", "config/stop.txt"]}},
    models={"lda": {"k": 3}},
    new_documents={"later": {"path": "data/later.csv"}},
    exports=["csv"],
)
TOPICS = "results/topics/words/lda/k3"


def start(folder, study):
    texts = small_corpus(60)
    write_study(folder, study, texts.drop(columns="region"))
    texts[["id", "region"]].to_csv(folder / "data/people.csv", index=False)
    (folder / "data/later.csv").write_text("text\nwheat barley [judge court jury]\n")
    (folder / "config/stop.txt").write_text("mast\n")


def label_a_topic(folder, fit="words/lda/k3"):
    labels = yaml.safe_load((folder / f"results/topics/{fit}/labels_draft.yaml").read_bytes())
    labels[fit][1] |= {"label": "Alpha", "theme": "First"}
    (folder / "config/labels.yaml").write_text(yaml.safe_dump(labels))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    start(folder := tmp_path_factory.mktemp("first"), STUDY)
    run(folder)
    label_a_topic(folder)
    run(folder)
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "study")


@pytest.mark.parametrize(
    ("name", "old", "new", "job"),
    [
        ("data/texts.csv", "wheat", "tides", "read_texts"),
        ("data/people.csv", "north", "polar", "read_texts"),
        ("config/stop.txt", "mast", "tide", "build_vocabulary"),
        ("config/labels.yaml", "Alpha", "Omega", "report_topics"),
    ],
)
def test_a_file_of_the_same_size_and_an_older_date(folder, tmp_path, name, old, new, job):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    os.utime(folder / name, (1e9, 1e9))
    assert job in jobs(run(folder))
    assert_same_tables(folder / "results", fresh_run(folder, tmp_path / "fresh"))


def test_a_copy_without_snakemakes_folder_and_with_any_dates(folder):
    shutil.rmtree(folder / ".snakemake")
    for number, path in enumerate(sorted(folder.rglob("*"))):
        os.utime(path, (1e9 + number * 7919 % 200 * 1e7,) * 2)
    assert "Nothing to be done" in run(folder)
    write_study(folder, STUDY | {"effects": {"region": {"reference": "south"}}})
    ran = jobs(run(folder))
    assert "describe_topics" in ran and "fit_model" not in ran
    assert set(pd.read_parquet(folder / TOPICS / "contrasts.parquet")["reference"]) == {"south"}


def test_a_pattern_that_touches_only_the_new_documents(folder):
    methods = folder / "results/reports/topics/words/lda/k3/tables/methods.txt"
    theta = folder / TOPICS / "new/later/theta.parquet"
    assert pd.read_parquet(theta)["n_words"].item() == 5
    write_study(folder, STUDY | {"cleaning": {"patterns": r"\[.*\]"}})
    run(folder)
    assert pd.read_parquet(theta)["n_words"].item() == 2
    assert "boilerplate" in methods.read_text(encoding="utf-8")


def test_provenance_goes_while_the_results_are_of_two_studies(folder):
    record = folder / "results/provenance.json"
    first = json.loads(record.read_bytes())
    run(folder, "all", "results/exports/words/counts.npz")
    assert json.loads(record.read_bytes()) == first
    assert "Nothing to be done" in run(folder)

    write_study(folder, STUDY | {"selection": {"n_words": 5}})
    run(folder, "results/selection/models.parquet")
    assert not record.exists()
    run(folder)
    runs = json.loads(record.read_bytes())["runs"]
    assert len(runs) == 4 and runs[0] == first["runs"][0]
    assert all((folder / f"results/runs/{name}.json").exists() for name in runs)
    # What was asked for by its path stays for as long as it is current.
    assert (folder / "results/exports/words/counts.npz").exists()
    (folder / "config/stop.txt").write_text("tide\n")
    run(folder)
    assert not (folder / "results/exports/words/counts.npz").exists()


def test_a_corpus_that_a_rule_of_ones_own_makes_anew(tmp_path):
    folder = tmp_path / "study"
    write_study(folder, small_study(models={"lda": {}}), small_corpus(60))
    (folder / "Snakefile").write_text(
        f'include: "{ROOT}/Snakefile"\n\nrule fetch:\n    input: "raw.csv"\n'
        '    output: "data/texts.csv"\n    shell: "cp {input} {output}"\n\n'
        'workflow.default_target = "all"\n'
    )
    for n in (40, 60, 60):  # The default values of K change with it.
        small_corpus(n).to_csv(folder / "raw.csv", index=False)
        assert "fetch" in jobs(run(folder, "all", "--forcerun", "fetch", project=folder))
    ours, theirs = tables_of(folder / "results"), tables_of(fresh_run(folder, tmp_path / "fresh"))
    assert [name for name in theirs if ours.get(name) != theirs[name]] == []
    assert len(list(folder.glob("results/reports/topics/*/*/*"))) == 1
    assert "Nothing to be done" in run(folder, project=folder)
    (folder / "config/labels.yaml").write_text("")
    assert set(jobs(run(folder, project=folder))) - {"export_csv", "export_excel"} == {
        "apply_labels",
        "report_topics",
        "write_explorer",
        "write_index",
    }


def test_a_script_of_ones_own(folder):
    rule = """
rule mine:
    input: ticket=ticket("mine")
    output: text=f"{RESULTS}/mine.txt"
    log: f"{LOGS}/mine.log"
    resources: **needs("mine")
    params: attempt=attempt("mine")
    script: "workflow/scripts/mine.py"
"""
    (script := folder / "workflow/scripts/mine.py").parent.mkdir(parents=True)
    (folder / "Snakefile").write_text(f'include: "{ROOT}/Snakefile"\n{rule}')
    for word in ("one", "two"):
        script.write_text(
            "from topicgrid.pipeline.job import start_job\n"
            f"with start_job(snakemake) as job: job.outputs['text'].write_text('{word}')"
        )
        os.utime(script, (1e9, 1e9))
        run(folder, "mine", project=folder)
        assert (folder / "results/mine.txt").read_text() == word
    (folder / "Snakefile").write_text(
        (folder / "Snakefile").read_text().replace("**needs", "a=len")
    )
    assert "has lost the resource `claim`" in run(folder, "mine", project=folder, fails=True)


def test_an_edited_table_that_jobs_read_is_made_again(folder):
    path = folder / "results/corpus/heldout.parquet"
    original = path.read_bytes()
    pd.read_parquet(path).head(1).to_parquet(path)
    assert "it was edited" in run(folder)
    assert path.read_bytes() == original


# Notes each file that a job opens. Arrow opens its files without telling Python.
WATCH = """
import os, sys
def note(path):
    if isinstance(path, str | os.PathLike) and not os.path.isabs(path):
        if job := getattr(sys.modules["__main__"], "snakemake", None):
            os.environ["WATCHED"] = job.params.attempt.job.id  # A notebook's kernel inherits it.
        reader = sys._getframe(2)
        reader = reader.f_back if reader.f_code.co_name == "digest_of" else reader
        if "WATCHED" in os.environ and "/pipeline/" not in reader.f_code.co_filename:
            file = os.open(f"opened/{os.environ['WATCHED']}", os.O_CREAT | os.O_APPEND | 1)
            os.write(file, f"{os.fspath(path)}\\n".encode())
def watch(event, values):
    if event == "open" and values[1] == "r":
        note(values[0])
sys.addaudithook(watch)
import pyarrow.parquet as pq
def watched(function):
    def call(source, *arguments, **options):
        note(source)
        return function(source, *arguments, **options)
    return call
for name in ("ParquetFile", "read_table", "read_schema", "read_metadata"):
    setattr(pq, name, watched(getattr(pq, name)))
"""


def test_rules_declare_every_file_that_they_read(tmp_path):
    folder = tmp_path / "study"
    study = STUDY | {
        "vocabularies": STUDY["vocabularies"] | {"stems": {"normalize": "stem"}},
        "models": {
            "stm": {"starts": 2, "content": "region"},
            "nmf": {"k": 3},
            "embedding": {"k": 3, "codebook": "config/codebook.yaml"},
        },
        "chosen": [{"k": 5}, {"model": "embedding"}, {}],
        "validation": {"raters": "ann"},
        "coding": {"sample": 20},
        "exports": ["excel", "counts"],
    }
    start(folder, study)
    (folder / "config/codebook.yaml").write_text("Farm: [barley, seed]\nSea: [tide, wave]\n")
    (folder / "opened").mkdir()
    env = with_hook(tmp_path, WATCH)
    run(folder, env=env)
    label_a_topic(folder, "words/stm/k5")
    answer_forms(folder)
    sample = pd.read_parquet(folder / "results/coding/sample.parquet")
    sample.assign(category="Sea").to_csv(folder / "data/coding/ann.csv")
    run(folder, env=env)
    rules = set()
    for path in folder.glob("results/.topicgrid/receipts/*.json"):
        receipt = json.loads(path.read_bytes())
        opened = map(Path, (folder / "opened" / path.stem).read_text().splitlines())
        read = {
            file.as_posix().replace("results/", "<results>/", 1)
            for file in opened
            if file.parts[0] in ("results", "data", "config") and ".topicgrid" not in file.parts
        }
        # Records that runs add, and that never change.
        read = {n for n in read if not re.search(r"\.gitignore$|/(runs|drawn|received)/", n)}
        assert read - set(receipt["inputs"]) == set(), receipt["rule"]
        rules |= {receipt["rule"]} if read else set()
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    reports = {f"report_{path.stem}" for path in ROOT.glob("notebooks/*.py")}
    assert rules == reports.union(re.findall(r"^(?:rule|checkpoint) (\w+):", text, re.MULTILINE))
