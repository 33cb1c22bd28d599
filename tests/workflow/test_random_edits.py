"""After any series of edits and accidents, the results are those of a fresh run.

Set TOPICGRID_SEEDS, as in "2 3 4", to try further series.
"""

import json
import os
import random
import shutil
import signal
import subprocess
from contextlib import suppress
from copy import deepcopy
from hashlib import sha256

import pytest
import yaml
from running import (
    answer_forms,
    command,
    contents,
    fresh_run,
    jobs,
    run,
    small_corpus,
    small_study,
    tables_of,
    write_study,
)

from topicgrid.study import Study, load_study

pytestmark = pytest.mark.slow

STUDY = small_study(
    corpus={"path": "data/texts.csv", "id": "id", "metadata": "data/people.csv"},
    vocabularies={"words": {"stop_words": ["en", "config/stop.txt"]}},
    models={"stm": {"k": [2, 3]}},
    new_documents={"later": {"path": "data/later.csv"}},
    validation={"raters": ["ann"]},
)
# The values that a key may take. None takes it out.
KEYS = {
    "results": [None],
    "corpus.author": ["speaker", None],
    "cleaning.patterns": [r"\[.*\]", "wheat", None],
    "reading.show_texts": [False, None],
    "cleaning.links": [False, None],
    "languages.method": ["none", "stopwords"],
    "split.test_share": [0.2, None],
    "duplicates.drop": [True, None],
    "duplicates.method": ["none", "exact"],
    "documents": [{"unit": "words", "chunk_words": 40}, {"unit": "text"}],
    "vocabularies.words.normalize": ["stem", None],
    "vocabularies.words.max_types": [30, None],
    "vocabularies.joined": [{"phrases": {"files": "config/phrases.txt"}}, None],
    "covariates": ["~ region + year", "~ 1", "~ year"],
    "models.stm.k": [[3], [3, 4], None],
    "models.stm.starts": [2, None],
    "models.stm.content": ["region", None],
    "models.stm.max_iter": [3, None],
    "models.lda": [
        {"k": 3},
        {"k": 2, "seed": 5},
        {"k": 3, "codebook": "config/codebook.yaml"},
        None,
    ],
    "models.embedding": [{"k": 3}, None],
    "embeddings.model": ["Xenova/all-MiniLM-L6-v2", None],
    "selection.heldout_share": [0.0, 0.3],
    "selection.n_words": [5, None],
    "chosen": [{"k": 3}, [{}, {"k": 3}], None],
    "effects": [{"trend": {"formula": "~ year"}}, None],
    "reading.n_words": [4, None],
    "reading.by": ["speaker", None],
    "reading.hide_words": ["tide", None],
    "labels": ["config/other.yaml", None],
    "validation.raters": [["ann", "bob"], None],
    "validation.seed": [2, None],
    "coding": [{"sample": 20, "codebook": "config/codebook.yaml"}, {"sample": 30}, None],
    "new_documents": [{"other": {"path": "data/later.csv"}}, None],
    "exports": [["counts"], ["excel", "counts"], []],
}
WORDS = ["wheat", "court", "coast", "judge", "cargo", "grain"]


def test_every_section_is_edited():
    assert {key.split(".")[0] for key in KEYS} == set(Study.model_fields)


class Researcher:
    def __init__(self, folder, seed):
        self.folder, self.random, self.study = folder, random.Random(seed), deepcopy(STUDY)
        self.strangers, self.history = {}, []
        texts = small_corpus(60, seed).assign(speaker=[f"s{i % 12}" for i in range(60)])
        texts.loc[59, "text"] = texts["text"][0]
        write_study(folder, self.study, texts.drop(columns="region"))
        texts[["id", "region"]].to_csv(folder / "data/people.csv", index=False)
        (folder / "data/later.csv").write_text("text\nwheat coast [judge court jury]\n")
        (folder / "config/codebook.yaml").write_text("Farm: [barley, seed]\nSea: [tide, wave]\n")
        (folder / "config/stop.txt").write_text("cargo\n")
        (folder / "config/phrases.txt").write_text("wheat of grain\n")

    def change_a_key(self):
        name = self.random.choice(list(KEYS))
        *above, key = name.split(".")
        section = self.study
        for part in above:
            section = section.setdefault(part, {})
        options = [value for value in KEYS[name] if value != section.get(key)] or [None]
        section[key] = deepcopy(value := self.random.choice(options))
        if value is None:
            del section[key]
        write_study(self.folder, self.study)
        return name, value

    def replace_a_file(self):
        """With one of the same size and an older date."""
        path = self.random.choice(
            sorted([*self.folder.glob("data/*.csv"), *self.folder.glob("config/*.txt")])
        )
        text = path.read_text()
        old = self.random.choice([word for word in [*WORDS, "north", "south"] if word in text])
        others = ["north", "south"] if old in ("north", "south") else WORDS
        path.write_text(text.replace(old, self.random.choice([w for w in others if w != old]), 3))
        os.utime(path, (1e9, 1e9))
        return path.name

    def name_a_topic(self):
        for draft in sorted(self.folder.glob("results/topics/*/*/*/labels_draft.yaml"))[:1]:
            labels = yaml.safe_load(draft.read_bytes())
            entries = labels["/".join(draft.parts[-4:-1])]
            entries[self.random.choice([1, 2])] |= dict.fromkeys(
                ["label", "theme"], self.random.choice(WORDS)
            )
            path = self.folder / self.study.get("labels", "config/labels.yaml")
            path.write_text(yaml.safe_dump(labels, sort_keys=False))
            os.utime(path, (1e9, 1e9))

    def answer_the_forms(self):
        answer_forms(self.folder, self.random.choice(["ann", "bob"]))

    def upset_the_dates(self):
        for path in sorted(self.folder.rglob("*")):
            os.utime(path, (self.random.uniform(1e9, 3e9),) * 2)

    def remove_snakemakes_folder(self):
        shutil.rmtree(self.folder / ".snakemake", ignore_errors=True)

    def delete_a_result(self):
        files = sorted(contents(self.folder, "results/[!.]*/**/*").keys() - self.strangers.keys())
        name = self.random.choice([name for name in files if "/runs/" not in name])
        (self.folder / name).unlink()
        return name

    def kill_a_run(self):
        """After an edit, some jobs into the run."""
        edit, left = (
            self.random.choice([self.change_a_key, self.replace_a_file])(),
            self.random.randint(1, 12),
        )
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command(self.folder), start_new_session=True, **options) as process:
            for line in process.stdout:
                if not (left := left - line.startswith("Finished jobid")):
                    break
            with suppress(subprocess.TimeoutExpired):
                process.wait(self.random.uniform(0, 0.3))
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        run(self.folder, "--unlock")
        return edit

    def scatter_strangers(self):
        folders = [path for path in sorted(self.folder.glob("results/[!.]*/**")) if path.is_dir()]
        for folder in self.random.sample(folders, 8):
            name = self.random.choice(["a.csv", "a.parquet", "a.xlsx", "a.html", "k3_old/fit.json"])
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content := self.random.randbytes(9))
            self.strangers[(folder / name).relative_to(self.folder).as_posix()] = content

    def work(self):
        self.scatter_strangers()
        edits = [self.change_a_key] * 4 + [self.replace_a_file, self.kill_a_run] * 2
        edits += [self.name_a_topic, self.answer_the_forms, self.delete_a_result]
        edits += [self.upset_the_dates, self.remove_snakemakes_folder]
        for edit in self.random.sample(edits, self.random.randint(1, 4)):
            self.history.append((edit.__name__, edit()))


def check_provenance(folder):
    record = json.loads((folder / "results/provenance.json").read_bytes())
    study = load_study("config/config.yaml")
    assert record["settings"] == study.model_dump()
    read = ["data/texts.csv", "data/people.csv", study.labels, "data/validation/*.json"]
    read += [new.path for new in study.new_documents.values()]
    read += [file for vocabulary in study.vocabularies.values() for file in vocabulary.files]
    for answers in folder.glob("data/validation/*.json"):
        read.append(f"data/validation/keys/{answers.name.split('_')[1]}")
    files = contents(folder, *read)
    assert record["inputs"] == {name: sha256(file).hexdigest() for name, file in files.items()}


@pytest.mark.parametrize("seed", [int(n) for n in os.environ.get("TOPICGRID_SEEDS", "0 1").split()])
def test_results_equal_a_fresh_runs(tmp_path, monkeypatch, seed):
    researcher = Researcher(folder := tmp_path / "study", seed)
    monkeypatch.chdir(folder)
    run(folder)
    for step in range(4):
        researcher.work()
        researcher.history.append(("run", len(jobs(run(folder)))))
        print(researcher.history)
        fresh = fresh_run(folder, tmp_path / f"fresh{step}")
        ours, theirs = tables_of(folder / "results"), tables_of(fresh)
        assert [name for name in theirs if ours.get(name) != theirs[name]] == []
        # Vocabularies, vectors and fits that have left the study may stay, and nothing else.
        ours, theirs = (set(contents(r, "[!.]*/**/*")) for r in (folder / "results", fresh))
        further = {f"results/{name}" for name in ours - theirs} - set(researcher.strangers)
        assert {name.split("/")[1] for name in further} <= {
            "vocabularies",
            "embeddings",
            "models",
            "logs",
            "runs",
        }
        check_provenance(folder)
        assert contents(folder, *researcher.strangers) == researcher.strangers
        assert "Nothing to be done" in run(folder)
