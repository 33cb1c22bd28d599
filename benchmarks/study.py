"""Whole runs on two cores: `python -m benchmarks.study [idle] [readme] [sotu] [FOLDER]`.

We go from raw text to reports. topica is handed our counts and design matrices, untimed, and
works through the grid in two processes of one thread each, largest K first. FOLDER is another
checkout with its own `.venv`, such as an earlier release, to run the README's study beside ours.
"""

import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import topica
import yaml
from scipy import sparse

from benchmarks.harness import Corpus, print_table, timed
from benchmarks.texts import sotu_paragraphs
from benchmarks.workflows import ROOT, idle, run, write_study
from topicgrid.selection.heldout import Completion
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted, read_heldout

SOTU = {
    "corpus": {"path": "texts.csv"},
    "documents": {"unit": "text"},
    "vocabularies": {
        "compounds": {"phrases": {"rule": "npmi"}},
        "words": {},
        "bigrams": {"ngrams": 2},
    },
    "covariates": "~ s(year)",
    "models": {"stm": {"k": [10, 20, 30, 40, 50]}},
}


class Peer:
    """A fitted topica model, as `Completion` wants one."""

    def __init__(self, corpus: Corpus, k: int) -> None:
        self.corpus, self.model = corpus, topica.STM(k)
        self.documents = topica.Corpus.from_documents(corpus.as_token_lists())
        self.model.fit(self.documents, corpus.design[:, 1:], num_threads=1)
        columns = pd.Index(self.model.vocabulary).get_indexer(corpus.tokens)
        self.beta = np.asarray(self.model.topic_word)[:, columns] * (columns >= 0)

    def infer(self, counts: Any, threads: int) -> np.ndarray:
        seen = self.corpus._replace(counts=sparse.csr_array(counts))
        return np.asarray(self.model.transform(seen.as_token_lists()))


def with_topica(results: Path, vocabulary: str, k: int) -> float:
    """Fit and score a model, and give its held-out score."""
    places = Results(results, vocabulary=vocabulary, model="stm", covariates="design")
    files, design = read_counted(places), pd.read_parquet(places.grid["matrix"]).to_numpy()
    corpus = Corpus(sparse.csr_array(files.training), design, files.tokens)
    peer = Peer(corpus, k)
    topica.semantic_coherence(peer.model, peer.documents)
    topica.exclusivity(peer.model)
    heldout = read_heldout(places, files)
    completion = Completion.split(files.training[heldout], files.training[~heldout])
    totals = completion.log_likelihoods(Peer(corpus.take(np.flatnonzero(~heldout)), k))
    return totals.sum() / completion.lengths.sum()


def beside_topica(name: str, folder: Path) -> dict[str, str]:
    ours = timed(lambda: run(folder))[1]
    models = pd.read_parquet(folder / "results/selection/models.parquet")
    models = models.sort_values("k", ascending=False)
    n = len(models)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        arguments = [folder / "results"] * n, models["vocabulary"], models["k"]
        scores, theirs = timed(lambda: list(pool.map(with_topica, *arguments)))
    gains = models["heldout"] - scores
    return {
        "study": name,
        "ours, s": f"{ours:.1f}",
        "topica, s": f"{theirs:.1f}",
        "times as fast": f"{theirs / ours:.2f}",
        "held-out gain": f"{gains.min():+.3f} to {gains.max():+.3f}",
    }


def start_guide(folder: Path) -> None:
    """Leaves a finished run, which also fills the cache of compiled kernels."""
    study = yaml.safe_load((ROOT / "config/examples/guide.yaml").read_text(encoding="utf-8"))
    study["corpus"]["path"] = str(ROOT / study["corpus"]["path"])
    write_study(folder, study | {"results": "results"})
    run(folder)


def start_folder(folder: Path, n: int = 20_000) -> None:
    """Leaves a finished run on a corpus of n files."""
    write_study(
        folder,
        {"corpus": {"path": "texts"}, "vocabularies": {"words": {}}, "models": {"lda": {"k": 10}}},
    )
    (folder / "texts").mkdir()
    for number, text in enumerate(sotu_paragraphs()["text"][:n]):
        (folder / f"texts/{number}.txt").write_text(text, encoding="utf-8")
    run(folder)


def readme_study(projects: list[Path], scratch: Path, rounds: int = 5) -> list[dict[str, str]]:
    """The projects take turns. The first round compiles their kernels, and does not count."""
    seconds = np.zeros((rounds + 1, len(projects)))
    for turn, number in np.ndindex(seconds.shape):
        folder, project = scratch / f"readme-{turn}-{number}", projects[number]
        for name in ("config", "data"):
            shutil.copytree(project / name, folder / name)
        python = sys.executable if project == ROOT else project / ".venv/bin/python"
        options = {"snakefile": project / "Snakefile", "python": python}
        seconds[turn, number] = timed(partial(run, folder, **options))[1]
    return [
        {
            "the README's study in": str(project),
            "median, s": f"{np.median(own):.1f}",
            "ours takes, times": "{:.2f} ({:.2f} to {:.2f})".format(
                *np.quantile(seconds[1:, 0] / own, [0.5, 0, 1])
            ),
        }
        for project, own in zip(projects, seconds[1:].T)
    ]


def main(cases: Sequence[str] = ("idle", "readme", "sotu")) -> None:
    with TemporaryDirectory() as scratch:
        guide, sotu = Path(scratch, "guide"), Path(scratch, "sotu")
        start_guide(guide)
        if "idle" in cases:
            start_folder(files := Path(scratch, "files"))
            print_table([{"study": path.name} | idle(path) for path in (guide, files)])
        if "readme" in cases:
            others = [Path(case).resolve() for case in cases if Path(case, "Snakefile").exists()]
            print_table(readme_study([ROOT, *others], Path(scratch)))
        if "sotu" in cases:
            write_study(sotu, SOTU)
            sotu_paragraphs()[["year", "president", "party", "text"]].to_csv(
                sotu / "texts.csv", index=False
            )
            print_table([beside_topica("sotu", sotu)])


if __name__ == "__main__":
    main(*[sys.argv[1:]] * bool(sys.argv[1:]))
