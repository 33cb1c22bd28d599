"""A folder or glob of texts takes in nothing that is the study's own."""

from pathlib import Path

import pytest

from topicgrid.errors import StudyError
from topicgrid.study import Study
from topicgrid.study.user_files import user_files


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("words")


def corpus(path, **settings):
    return user_files(Study.check({"corpus": {"path": path}, **settings})).corpus


@pytest.mark.parametrize("glob", ["**/*.txt", "./**/*.txt", "*/**/*.txt"])
def test_a_glob_over_the_project(glob):
    write("Snakefile", "constraints.txt", "config/stop.txt", "workflow/en.txt")
    write("venv/pyvenv.cfg", "venv/lib/LICENSE.txt")
    for results in ("results", "elsewhere/pilot"):
        write(f"{results}/.topicgrid/kept.json", f"{results}/vocabularies/words/phrases.txt")
    write("data/results/1.txt", "data/config/2.txt")
    assert corpus(glob) == ["data/config/2.txt", "data/results/1.txt"]


def test_texts_in_a_shared_folder_that_also_holds_the_results():
    write("team/.topicgrid/kept.json", "team/exports/1.txt")
    assert corpus("team/exports/*.txt", results="team") == ["team/exports/1.txt"]


@pytest.mark.parametrize(
    ("file", "settings", "key"),
    [
        ("data/out/methods.txt", {"results": "data/out"}, "results"),
        ("data/stop.txt", {"vocabularies": {"a": {"stop_words": "data/stop.txt"}}}, "vocabularies"),
        ("data/validation/ann.json.txt", {"validation": {"raters": "ann"}}, "validation.folder"),
    ],
)
def test_a_file_with_another_part_in_the_study_is_refused(file, settings, key):
    write("data/1.txt", file)
    with pytest.raises(StudyError, match=f"corpus.path: it takes in {file}, .* `{key}`"):
        corpus("data/**/*.txt", **settings)
    with pytest.raises(StudyError, match=r"new_documents\.more\.path"):
        corpus("data/1.txt", new_documents={"more": {"path": "data/**/*.txt"}}, **settings)
