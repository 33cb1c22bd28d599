"""The family `embedding` beside BERTopic: `python -m benchmarks.beside_bertopic FILE.csv ...`.

From raw text, each program runs in a new process with both cores, as a user's script would, and
fits once. For the fit alone, both get the same vectors and one thread, after a first run has
compiled their code. BERTopic then fits once, and merges its topics down to each K.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table, timed

KS = 50, 40, 30, 20, 10
READ = "import sys, pandas; texts = pandas.read_csv(sys.argv[1])['text'].tolist()\n"
OURS = """
from topicgrid import corpus, embeddings, models, topics, vocabulary
table = pandas.DataFrame({"text_id": map(str, range(len(texts))), "text": texts})
documents, words, *_ = corpus.build_documents(corpus.prepare_texts(table).texts)
built = vocabulary.build_vocabulary(documents, words)
counts, own = built.counts, documents.set_index("document_id")["text"][built.document_ids]
fit = models.fit_embedding(embeddings.embed(own.tolist(), threads=2), counts.matrix, 20, threads=2)
topics.topic_terms(fit.beta, counts.tokens["token"], counts.corpus_count)
"""
THEIRS = "from bertopic import BERTopic; BERTopic(nr_topics=20).fit_transform(texts)"


def from_raw_text(code: str, path: Path) -> float:
    command = [sys.executable, "-c", READ + code, path]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[1]


def fit_alone(path: Path) -> tuple[float, float]:
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer

    from topicgrid.embeddings import Embeddings, embed
    from topicgrid.models import fit_embedding

    texts = pd.read_csv(path)["text"].tolist()
    encoded = embed(texts, threads=2)
    vectors = encoded.weights @ encoded.passages.vectors.astype(np.float32)

    def ours() -> None:  # BERTopic counts words as it fits, so we do too.
        fresh, counts = Embeddings.of_vectors(vectors), CountVectorizer().fit_transform(texts)
        for k in KS:
            fit_embedding(fresh, counts, k)

    def theirs() -> None:
        model = BERTopic().fit(texts, vectors)
        for k in KS:
            model.reduce_topics(texts, k)

    with threadpool_limits(1):
        ours(), theirs()
        return timed(ours, 3)[1], timed(theirs)[1]


def main() -> None:
    rows = []
    for path in map(Path, sys.argv[1:]):
        row, alone = {"corpus": path.stem}, fit_alone(path)
        whole = from_raw_text(OURS, path), from_raw_text(THEIRS, path)
        for name, (ours, theirs) in {"from raw text": whole, "five fits": alone}.items():
            row[name] = f"{ours:.2f} s against {theirs:.1f}: {theirs / ours:.1f} times"
        rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    main()
