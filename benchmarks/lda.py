"""`fit_lda` beside 1,000 sweeps of tomotopy's Gibbs sampler.

Both programs get the same nine tenths of a corpus, their default settings and one thread.
Compilation and the loading of documents into tomotopy are not timed. Each infers θ for the other
tenth in its own way. NPMI is that of each topic's ten top words in the training documents. It
varies by about 0.005 with the seed, so every figure is the mean over three seeds.
"""

from typing import Any

import numpy as np
import pandas as pd
import tomotopy

from benchmarks.families import SEEDS, run
from benchmarks.harness import Corpus, HeldOut, hold_out, timed
from topicgrid.models.lda.fitting import fit_lda
from topicgrid.selection.word_scores import npmi

# Seconds, θ of the held-out documents, and β.
Outcome = tuple[float, np.ndarray, np.ndarray]


def fit_ours(held: HeldOut, k: int, seed: int) -> Outcome:
    fit, seconds = timed(lambda: fit_lda(held.training.counts, k, seed))
    return seconds, fit.infer(held.seen.counts), fit.beta


def fit_peer(held: HeldOut, k: int, seed: int) -> Outcome:
    peer = tomotopy.LDAModel(k=k, seed=seed)
    for words in held.training.as_token_lists():
        peer.add_doc(words)
    _, seconds = timed(lambda: peer.train(1000, workers=1))
    columns = pd.Index(list(peer.used_vocabs)).get_indexer(held.training.tokens)
    beta = np.array([peer.get_topic_word_dist(topic) for topic in range(k)])[:, columns]
    theta, _ = peer.infer([peer.make_doc(words) for words in held.seen.as_token_lists()], workers=1)
    return seconds, np.array(theta), beta


def beside_tomotopy(corpus: Corpus, k: int) -> dict[str, Any]:
    held = hold_out(corpus)

    def figures(seconds: float, theta: np.ndarray, beta: np.ndarray) -> list[float]:
        return [seconds, held.score(theta, beta), npmi(beta, held.training.counts).mean()]

    ours, peer = (
        np.mean([figures(*fit(held, k, seed)) for seed in SEEDS], axis=0)
        for fit in (fit_ours, fit_peer)
    )
    return {
        "times as fast": f"{peer[0] / ours[0]:.1f}",
        "seconds": f"{ours[0]:.2f}",
        "tomotopy's seconds": f"{peer[0]:.2f}",
        "held-out": f"{ours[1]:.3f}",
        "tomotopy's held-out": f"{peer[1]:.3f}",
        "NPMI": f"{ours[2]:.3f}",
        "tomotopy's NPMI": f"{peer[2]:.3f}",
    }


def main() -> None:
    run(__doc__, fit_lda, beside_tomotopy)


if __name__ == "__main__":
    main()
