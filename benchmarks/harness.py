"""What the benchmarks share: corpora, the held-out score, timing and printing."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.texts import film_reviews, news_articles, parliament_speeches, sotu_paragraphs
from topicgrid.design.matrices import build_design

ROOT = Path(__file__).parents[1]
INAUGURAL = ROOT / "tests/fixtures/inaugural"


class Corpus(NamedTuple):
    counts: sparse.csr_array  # (D, V)
    design: np.ndarray  # (D, P)
    tokens: list[str]

    def take(self, rows: np.ndarray) -> "Corpus":
        return Corpus(self.counts[rows], self.design[rows], self.tokens)

    def as_token_lists(self) -> list[list[str]]:
        """The documents as most peers want them."""
        words = np.repeat(np.array(self.tokens, object)[self.counts.indices], self.counts.data)
        return [part.tolist() for part in np.split(words, np.cumsum(self.counts.sum(axis=1))[:-1])]


def load_table(folder: Path, formula: str) -> Corpus:
    """A folder with `counts.parquet` (document_id, token, count) and `documents.csv`."""
    documents = pd.read_csv(folder / "documents.csv")
    table = pd.read_parquet(folder / "counts.parquet")
    rows = pd.Index(documents["document_id"]).get_indexer(table["document_id"])
    columns, tokens = pd.factorize(table["token"], sort=True)
    places = rows.astype(np.int32), columns.astype(np.int32)
    counts = sparse.csr_array((table["count"].to_numpy(np.int64), places))
    return Corpus(counts, build_design(formula, documents).matrix, list(tokens))


def load_inaugural() -> Corpus:
    return load_table(INAUGURAL, "~ s(Year)")


def load_poliblog(folder: Path) -> Corpus:
    return load_table(folder, "~ rating + s(day)")


def load_sotu() -> Corpus:
    return count_words(sotu_paragraphs(), "~ s(year)")


def load_news() -> Corpus:
    return count_words(news_articles(), "~ site")


def load_reviews() -> Corpus:
    return count_words(film_reviews("imdb")[::3], "~ label")


def load_sentences() -> Corpus:
    return count_words(film_reviews("rotten_tomatoes"), "~ label")


def load_commons() -> Corpus:
    return count_words(parliament_speeches("en/parlspeech-v2-sample-houseofcommons"), "~ party")


def load_bundestag() -> Corpus:
    return count_words(parliament_speeches("de/parlspeech-v2-sample-bundestag"), "~ party", "de")


def count_words(texts: pd.DataFrame, formula: str, language: str = "en") -> Corpus:
    """Tokens that occur in five texts, and the texts that have any."""
    from sklearn.feature_extraction.text import CountVectorizer

    stop_words = (
        (ROOT / f"workflow/topicgrid/corpus/stop_words/{language}.txt").read_text("utf-8").split()
    )
    vectorizer = CountVectorizer(
        token_pattern=r"\b[a-zäöüß]{2,}\b",
        stop_words=[w for w in stop_words if w.isalpha()],
        min_df=5,
    )
    counts = sparse.csr_array(vectorizer.fit_transform(texts["text"])).sorted_indices()
    corpus = Corpus(
        counts,
        build_design(formula, texts).matrix,
        list(vectorizer.get_feature_names_out()),
    )
    return corpus.take(np.flatnonzero(np.diff(counts.indptr)))


class HeldOut(NamedTuple):
    """Document completion: θ comes from `seen`, and is scored on `unseen`."""

    training: Corpus
    seen: Corpus
    unseen: sparse.csr_array

    def score(self, theta: np.ndarray, beta: np.ndarray) -> float:
        """Mean log probability of a token, under 0.999 θβ + 0.001 of the training frequencies."""
        frequencies = self.training.counts.sum(axis=0) / self.training.counts.sum()
        cells = self.unseen.tocoo()
        model = np.einsum("ik,ki->i", theta[cells.row], beta[:, cells.col])
        logs = np.log(0.999 * model + 0.001 * frequencies[cells.col])
        return float(np.average(logs, weights=cells.data))


def hold_out(corpus: Corpus, seed: int = 1) -> HeldOut:
    """Set a tenth of the documents aside and halve them. Tokens that only they use are dropped."""
    rng = np.random.default_rng(seed)
    held = rng.permutation(corpus.counts.shape[0]) < corpus.counts.shape[0] // 10
    known = np.flatnonzero(corpus.counts[np.flatnonzero(~held)].sum(axis=0))
    corpus = Corpus(corpus.counts[:, known], corpus.design, [corpus.tokens[i] for i in known])
    test = corpus.take(np.flatnonzero(held))
    seen = test.counts.copy()
    seen.data = rng.binomial(seen.data, 0.5)
    seen.eliminate_zeros()
    usable = np.flatnonzero(np.diff(seen.indptr))
    return HeldOut(
        corpus.take(np.flatnonzero(~held)),
        test._replace(counts=seen).take(usable),
        (test.counts - seen)[usable],
    )


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[Any, float]:
    """The result, and the median wall-clock seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def print_table(rows: Sequence[dict[str, Any]]) -> None:
    """Rows with the same keys, as Markdown."""
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([*map(str, r.values())] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths)), "|")
    print(flush=True)
