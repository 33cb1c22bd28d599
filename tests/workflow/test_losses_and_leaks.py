"""A run removes only what it wrote, and shows or stages nothing that it was not asked to."""

import os
import shutil

import pytest
from running import contents, jobs, run, small_corpus, small_study, staged_by_git, write_study

CORPUS = "output/exports/texts.csv"
STUDY = small_study(
    results="output",
    corpus={"path": CORPUS, "id": "id"},
    models={"lda": {"k": 3, "starts": 2}},
    validation={"raters": "ann", "folder": "raters"},
)
FIT = "words/lda/k3"
STRANGERS = [
    "exports/for_paper/table 1.csv",
    "exports/words/lda/k3_submitted/terms.csv",
    f"exports/{FIT}/my workbook.xlsx",
    f"models/{FIT}/heldout/notes.txt",
    f"models/{FIT}/starts/notes.txt",
    f"reports/topics/{FIT}/figures/figure 2, final.png",
    f"reports/topics/{FIT}/tables/checked.csv",
    f"topics/{FIT}/new/mine/theta.csv",
    f"validation/{FIT}/forms/instructions.html",
]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """The results are in a shared folder, whose own exports/ holds the corpus."""
    folder = tmp_path_factory.mktemp("first")
    texts = small_corpus().assign(
        email=[f"person{i}@example.org" for i in range(150)],
        diagnosis=["asthma", "diabetes"] * 75,
        born=["1911-11-11", "1922-12-22", "1933-03-30"] * 50,
    )
    (folder / CORPUS).parent.mkdir(parents=True)
    texts.to_csv(folder / CORPUS, index=False)
    write_study(folder, STUDY)
    run(folder)
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "study")


@pytest.mark.slow
def test_strangers_and_edits_outlive_every_change(folder):
    results, corpus = folder / "output", (folder / CORPUS).read_bytes()
    edited = [f"exports/{FIT}/tables.xlsx", f"topics/{FIT}/labels_draft.yaml"]
    for name in STRANGERS + edited:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(f"my {name}")
    assert jobs(run(folder)) == ["write_index"]

    write_study(folder, STUDY | {"reading": {"n_words": 5}})
    run(folder, "--dry-run")
    assert not list(results.rglob("*.edited-*"))
    output = run(folder)
    for name in edited:
        (renamed,) = results.glob(name.replace(".", ".edited-*."))
        assert renamed.read_text() == f"my {name}" != (results / name).read_text("latin-1")
        assert f"Renamed output/{name} to {renamed.relative_to(folder)}: it was edited." in output

    (results / f"exports/{FIT}/terms.csv").write_text("corrected")
    before = set(contents(results, "[!.]*/**/*"))
    write_study(folder, STUDY | {"models": {"lda": {"k": 2}}})
    output = run(folder)
    removed = before - set(contents(results, "**/*"))
    assert {f"exports/{FIT}/documents.csv", f"reports/topics/{FIT}/topics/1.html"} <= removed
    log = (results / "logs/removed.log").read_text()
    for name in removed:
        assert f"Removed output/{name}:" in log and "output/logs/removed.log lists it" in output
    assert (results / f"exports/{FIT}/terms.csv").read_text() == "corrected"
    assert len(list(results.rglob("*.edited-*"))) == 2
    assert [name for name in STRANGERS if (results / name).read_text() != f"my {name}"] == []
    assert (folder / CORPUS).read_bytes() == corpus


def test_a_forced_job_renames_an_edit_and_moves_a_strangers_file_of_our_name(folder):
    exports = folder / "output/exports"
    (exports / f"{FIT}/terms.csv").write_text("corrected")
    (exports / "words/vocabulary.txt").write_text("theirs")
    run(folder, "output/exports/words/counts.npz", "--forcerun", f"output/exports/{FIT}/terms.csv")
    assert [p.read_text() for p in exports.glob(f"{FIT}/terms.edited-*.csv")] == ["corrected"]
    moved = folder.glob("output/set_aside/*/exports/words/vocabulary.txt")
    assert [path.read_text() for path in moved] == ["theirs"]


@pytest.mark.parametrize("name", [f"topics/{FIT}/labels_draft.yaml", "exports/words/metadata.csv"])
def test_an_input_where_runs_write_is_refused(folder, name):
    path = f"output/{name}"
    (folder / path).touch()
    write_study(
        folder, STUDY | ({"labels": path} if "yaml" in name else {"corpus": {"path": path}})
    )
    assert f"{path} is an input of the study, but runs write" in run(folder, fails=True)


def test_git_stages_no_result_and_no_key(folder):
    assert list(folder.glob("raters/keys/*.json"))
    staged = {name for name in staged_by_git(folder) if not name.startswith(".snakemake/")}
    assert staged == {"", "config/config.yaml", "raters/.gitignore"}
    small_corpus(5).to_csv(folder / "wave 2.csv", index=False)
    write_study(folder, STUDY | {"new_documents": {"later": {"path": "wave 2.csv"}}})
    assert "Git does not ignore 'wave 2.csv'." in run(folder)


def test_reports_hold_no_value_of_a_column_that_the_study_does_not_use(first_run):
    pages = contents(first_run, "output/reports/**/*.html", "output/validation/**/*.html")
    assert b"<td>email</td><td>text</td>" in pages["output/reports/corpus/index.html"]
    assert b"north" in pages["output/reports/corpus/index.html"]
    for value in (b"@example.org", b"asthma", b"1911-11"):
        assert [name for name, page in pages.items() if value in page] == []
    assert not list(first_run.glob("output/reports/corpus/figures/over_time*"))


def test_results_at_home_and_a_glob_over_the_project(tmp_path):
    folder = tmp_path / "study"
    write_study(folder, small_study(results="~/study/out", corpus={"path": "**/*.txt"}))
    for number, text in enumerate(small_corpus(20)["text"]):
        (folder / f"data/{number}.txt").write_text(text)
    env = os.environ | {"HOME": str(tmp_path)}
    target = str(folder / "out/vocabularies/words/phrases.txt")
    run(folder, target, env=env)
    assert "Nothing to be done" in run(folder, target, env=env)
    assert not (folder / "~").exists()
