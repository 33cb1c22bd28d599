"""Merging spare topics, which frees a fit from the luck of its start.

From a random start, two themes often share one topic while another theme takes two, and no
iteration undoes that. With topics to spare each theme gets one, and the doubles can be merged.
"""

import numpy as np

MAX_ROWS = 20_000  # of documents, and of tokens, that are compared


def with_spares(k: int) -> int:
    """The number of topics to start from."""
    return k + min(max(12, 3 * k // 5), 64)


def merge_plan(documents: np.ndarray, words: np.ndarray, k: int) -> list[list[int]]:
    """K groups of the columns of N_dk (D, topics) and N_wk (V, topics), merged pair by pair.

    A merge changes the fitted counts by the product of the pair's differences over documents and
    over tokens. So it costs about their harmonic size times both squared Hellinger distances.
    The size counts only by its root, which spares small topics that stand apart.
    """
    sizes = words.sum(axis=0, dtype=float) + 1e-9
    frequent = np.argsort(-words.sum(axis=1), kind="stable")[:MAX_ROWS]
    sample = documents[:: -(-len(documents) // MAX_ROWS)]
    roots = [np.sqrt(side.T + np.float32(1e-12), order="C") for side in (sample, words[frequent])]
    grams = [root @ root.T for root in roots]
    groups = {topic: [topic] for topic in range(len(sizes))}
    barred = np.tri(len(sizes), dtype=bool)
    while len(groups) > k:
        cost = np.sqrt(np.outer(sizes, sizes) / np.add.outer(sizes, sizes))
        for gram in grams:
            norms = np.sqrt(gram.diagonal())
            cost *= 1 - gram / np.outer(norms, norms)
        kept, gone = divmod(int(np.where(barred, np.inf, cost).argmin()), len(sizes))
        groups[kept] += groups.pop(gone)
        sizes[kept] += sizes[gone]
        barred[gone] = barred[:, gone] = True
        for root, gram in zip(roots, grams):
            root[kept] = np.sqrt(root[kept] ** 2 + root[gone] ** 2)
            gram[kept] = gram[:, kept] = np.einsum("kn,n->k", root, root[kept])
    return list(groups.values())
