"""Which documents a page has room for."""

import numpy as np
import pandas as pd

MOST_DOCUMENTS, MOST_WORDS = 6000, 750_000
LONGEST = 15_000  # words of one document that was not cut into passages


def choose_documents(documents: pd.DataFrame, top: pd.Series, seed: int) -> pd.DataFrame:
    """Rows of a table with `document_id`, `text_id` and `n_words`, in its order: all, if they fit.

    Otherwise first the ids in `top`, which has the best first. Then whole texts drawn at random,
    until the page is two thirds full, and then the other passages of the top ones' texts.
    """
    size = np.maximum(documents["n_words"].clip(upper=LONGEST) / MOST_WORDS, 1 / MOST_DOCUMENTS)
    if size.sum() <= 1:
        return documents
    rank = pd.Series(pd.Index(top.unique()).get_indexer(documents["document_id"]), documents.index)
    rank = rank.where(rank >= 0)
    texts, names = pd.factorize(documents["text_id"])
    chance = pd.Series(np.random.default_rng(seed).random(len(names))[texts], documents.index)
    taken = pd.Series(False, documents.index)
    for order, full in (
        (rank, 1 / 2),
        (chance, 2 / 3),
        (rank.groupby(texts).transform("min"), 1),
        (chance, 1),
    ):
        queue = order[~taken].dropna().sort_values(kind="stable").index
        taken[queue[size[queue].cumsum() <= full - size[taken].sum()]] = True
    return documents[taken]
