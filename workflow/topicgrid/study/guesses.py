"""What a study's model says of the coders' categories."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.codebooks.categories import folded
from topicgrid.study.label_files import read_labels
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.model_inputs import read_embeddings
from topicgrid.study.results import Results, model_key
from topicgrid.topics.labels import place_labels
from topicgrid.topics.terms import leading_words
from topicgrid.validation.coding.correction import Guesses
from topicgrid.validation.coding.predictions import Predictor


def topic_categories(fit: Results, k: int, names: Sequence[str], label_file: str) -> np.ndarray:
    """(K,) each topic's place among `names`, by its category, theme or label. Else the last."""
    words = leading_words(pd.read_parquet(fit.topics["terms"]))
    placed = place_labels(read_labels(label_file, False), model_key(fit.fit_name), words)[0]
    places, own = (
        {folded(name): place for place, name in enumerate(names)},
        ModelFiles(fit).categories,
    )
    found = []
    for topic in range(1, k + 1):
        label = placed.get(topic)
        called = [own.get(topic), *((label.theme, label.label) if label and not label.hide else ())]
        matches = (places[folded(name)] for name in called if name and folded(name) in places)
        found.append(next(matches, len(names) - 1))
    return np.array(found)


def read_guesses(
    fit: Results, names: Sequence[str], label_file: str, folds: np.ndarray
) -> tuple[Guesses, Predictor]:
    """For all the documents. The last of the `names` is for all else."""
    files, n = ModelFiles(fit), len(folds)
    corpus, theta = files.corpus(), files.fit().theta
    placement, places = corpus.placement, topic_categories(fit, theta.shape[1], names, label_file)
    members = np.eye(len(names))[places]
    regressed = pd.read_parquet(fit.topics["shares"]).drop(columns="document_id").to_numpy()
    own, regressed = (placement.by_document(x @ members, n) for x in (theta, regressed))
    whole = placement.by_document(theta, n)
    has_theta = np.isfinite(whole[:, 0])
    whole[~has_theta] = theta.mean(axis=0)
    main = np.where(has_theta, places[whole.argmax(axis=1)], len(names) - 1)

    rows = placement.by_document(
        placement.with_copies(np.arange(corpus.counts.shape[0]))[:, None], n
    )[:, 0]
    empty = sparse.csr_matrix((1, corpus.counts.shape[1]), dtype=corpus.counts.dtype)
    counts = sparse.vstack([corpus.counts, empty], "csr")[np.nan_to_num(rows, nan=-1).astype(int)]
    vectors = None
    if found := read_embeddings(fit, corpus, files.model.needs()):
        vectors = found[rows.astype(int)].document_vectors()
    guesses = Guesses(own, regressed, members.any(axis=0), main)
    return guesses, Predictor(whole @ members, whole, counts, vectors, folds)
