import json

import pytest
from running import contents, small_corpus, staged_by_git

from topicgrid.errors import StudyError
from topicgrid.project.scaffold import start_project
from topicgrid.study.loading import load_study


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drafted(folder, corpus, **options):
    start_project(folder, corpus, **options)
    return load_study(folder / "config/config.yaml")


def test_no_file_is_written_over(tmp_path):
    assert start_project(tmp_path) == []
    names = list(contents(tmp_path, "**/*"))
    assert {"Snakefile", "data/inaugural.csv", "profiles/slurm/config.yaml"} <= set(names)
    for name in names:
        (tmp_path / name).write_text("mine")
    assert sorted(start_project(tmp_path)) == sorted(names)
    with pytest.raises(StudyError, match="already"):
        start_project(tmp_path, "data/inaugural.csv")
    after = contents(tmp_path, "**/*")
    assert after.pop(".gitignore").startswith(b"mine\n#")
    assert after == dict.fromkeys(set(names) - {".gitignore"}, b"mine")


@pytest.mark.parametrize("own", [None, "*.log", "*.log\r\n!*.csv\r\n"])
@pytest.mark.parametrize("corpus", ["data/a.csv", "#raw [1].csv", "raw/a.csv", "raw/*.csv"])
def test_git_stages_neither_texts_nor_results(tmp_path, own, corpus):
    if own:
        (tmp_path / ".gitignore").write_bytes(own.encode())
    for name in (corpus.replace("*", "a"), "results/a.csv", ".snakemake/log/a", "paper/notes.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        small_corpus(5).to_csv(tmp_path / name, index=False)
    start_project(tmp_path, corpus)
    staged = staged_by_git(tmp_path)
    assert {"config/config.yaml", ".gitignore"} <= staged
    assert [name for name in staged if name.endswith((".csv", "/a"))] == ["paper/notes.csv"]
    assert (tmp_path / ".gitignore").read_bytes().startswith((own or "").encode())


@pytest.mark.parametrize("name", ["réponses 1.csv", "a: b #1.jsonl", "x.xlsx", "x.parquet"])
def test_the_draft_finds_texts_ids_and_covariates(tmp_path, name):
    table = small_corpus().rename(columns={"text": "Q1: why?", "region": "home region"})
    path = tmp_path / name
    {
        ".csv": lambda: table.to_csv(path, sep=";", index=False),
        ".jsonl": lambda: table.to_json(path, orient="records", lines=True),
        ".xlsx": lambda: table.to_excel(path, index=False),
        ".parquet": lambda: table.to_parquet(path),
    }[path.suffix]()
    study = drafted(tmp_path / "study", name)
    assert (study.corpus.path, study.corpus.text) == (str(path), "Q1: why?")
    assert study.corpus.id == ["id"]
    assert set(study.effects) == {"year", "home region"}
    assert not (tmp_path / "study/data/inaugural.csv").exists()


def test_the_draft_knows_the_text_the_speaker_and_the_grouping_by_their_names(tmp_path):
    table = small_corpus().drop(columns="region")
    table.insert(0, "raw", [json.dumps({"body": text * 2}) for text in table["text"]])
    table["speech_type"] = ["spoken", "written"] * 75
    table["speaker"] = [f"Speaker {letter}" for letter in "ABCDEF"] * 25
    table["party"] = ["Left", "Left", "Left", "Right", "Right", "Right"] * 25
    table.to_csv("a.csv", index=False)
    study = drafted(tmp_path / "study", "a.csv")
    assert (study.corpus.text, study.corpus.author) == ("text", "speaker")
    assert set(study.effects) == {"year", "party"}
    table.rename(columns={"text": "Q1"}).to_csv("b.csv", index=False)
    assert drafted(tmp_path / "other", "b.csv").corpus.text == "Q1"


def test_a_folder_of_texts_in_the_project_gets_a_relative_path(tmp_path):
    (tmp_path / "study/data/texts").mkdir(parents=True)
    for number, text in enumerate(small_corpus(5)["text"]):
        (tmp_path / f"study/data/texts/{number}.txt").write_text(text)
    study = drafted(tmp_path / "study", "study/../study/data/texts")
    assert (study.corpus.path, study.covariates) == ("data/texts", "~ 1")


@pytest.mark.parametrize("corpus", ["study/data", "study/data/*"])
def test_nothing_of_ours_lands_among_the_texts(tmp_path, corpus):
    (tmp_path / "study/data").mkdir(parents=True)
    (tmp_path / "study/data/a.txt").write_text("One text.")
    start_project(tmp_path / "study", corpus)
    assert list(contents(tmp_path / "study/data", "*")) == ["a.txt"]


@pytest.mark.parametrize(
    ("corpus", "text", "message"),
    [("none.csv", None, "none.csv"), ("a.csv", "txet", "txet"), (".", None, "folder of their own")],
)
def test_a_mistake_writes_nothing(tmp_path, corpus, text, message):
    small_corpus().to_csv("a.csv", index=False)
    with pytest.raises(StudyError, match=message):
        start_project(tmp_path / "study", corpus, text)
    assert not (tmp_path / "study").exists()
