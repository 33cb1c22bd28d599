"""Counting and phrases beside scikit-learn and gensim: `python -m benchmarks.vocabulary`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from gensim.models.phrases import Phrases
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import print_table, timed
from benchmarks.texts import spliced_texts
from topicgrid.corpus import tokenize
from topicgrid.corpus.stop_lists import stop_list
from topicgrid.vocabulary import PhraseSettings, VocabularySettings, extract_ngrams
from topicgrid.vocabulary.compounds import rewrite
from topicgrid.vocabulary.phrases import choose_phrases
from topicgrid.vocabulary.stop_words import gather_stop_words
from topicgrid.vocabulary.stream import mark_words

LOAD_LIST = """
import re, sys, time
from benchmarks.texts import sotu_paragraphs
from topicgrid.vocabulary import VocabularySettings
from topicgrid.vocabulary.ngrams import stream_texts
from topicgrid.vocabulary.phrase_lists import read_phrase_file
stream = stream_texts(sotu_paragraphs()["text"], "en", VocabularySettings())
start = time.perf_counter()
found = read_phrase_file(sys.argv[1], stream, {"en"})
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(len(found), f"{time.perf_counter() - start:.1f}", f"{int(peak) / 1e6:.2f}")
"""


def row(work: str, peer: str, ours: float, theirs: float) -> dict[str, str]:
    times = {"ours, s": f"{ours:.2f}", "peer, s": f"{theirs:.1f}", "ratio": f"{theirs / ours:.1f}"}
    return {"ten million words": work, "peer": peer, **times}


def counting_and_phrases() -> None:
    texts = spliced_texts(100_000)["text"].tolist()
    stop_words = [word for word in stop_list("en") if word.isalpha()]
    vectorizer = CountVectorizer(ngram_range=(1, 2), stop_words=stop_words)
    extract_ngrams(texts[:10], ngrams=2)
    counting = timed(lambda: extract_ngrams(texts, ngrams=2), 3)[1]
    counting_peer = timed(lambda: vectorizer.fit_transform(texts))[1]

    # Both start from tokenised texts, and find two-word phrases with an NPMI of 0.5.
    words, rule = tokenize(texts), PhraseSettings(max_words=2)
    sentences, settings = [words[i] for i in range(len(words))], VocabularySettings()

    def ours() -> object:
        languages = np.full(len(words), "en", object)
        stream = mark_words(words, languages, settings, gather_stop_words(settings, words))
        return rewrite(stream, choose_phrases(stream, rule, {"en"})[0])

    def gensim() -> object:
        return list(Phrases(sentences, 5, 0.5, scoring="npmi").freeze()[sentences])

    ours()
    print_table(
        [
            row("text to words and bigrams", "CountVectorizer", counting, counting_peer),
            row("find and apply phrases", "gensim Phrases", timed(ours, 3)[1], timed(gensim)[1]),
        ]
    )


def long_list(n: int = 5_000_000) -> None:
    """Titles of two to four words. Half use only words of the corpus; the rest hold a rare name."""
    rng, lexicon = np.random.default_rng(0), tokenize(spliced_texts(10_000)["text"]).lexicon
    titles = np.array([word.title() for word in lexicon], object)
    with TemporaryDirectory() as folder:
        path = Path(folder, "titles.txt")
        with path.open("w", encoding="utf-8") as file:
            for i, drawn in enumerate(titles[rng.integers(len(titles), size=(n, 3))]):
                file.write("_".join(drawn[: 2 + i % 3 // 2]) + (f"_N{i}\n" if i % 2 else "\n"))
        command = [sys.executable, "-c", LOAD_LIST, str(path)]
        figures = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    print_table([{"lines": f"{n:,}", **dict(zip(["attested", "seconds", "peak, GB"], figures))}])


def main() -> None:
    pa.set_cpu_count(1)
    counting_and_phrases()
    long_list()


if __name__ == "__main__":
    main()
