"""`fit_nmf` beside scikit-learn's multiplicative updates for the same divergence.

Both programs get the same nine tenths of a corpus, their default settings and one thread.
Compilation is not timed. Our figures are means over three seeds; scikit-learn's start hardly
depends on one. "To its divergence" times a whole fit, cut off at the iteration that reaches it.
"""

from typing import Any

import numpy as np
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from benchmarks.families import SEEDS, run
from benchmarks.harness import Corpus, hold_out, timed
from topicgrid.models.nmf.fitting import fit_nmf


def measure(counts: Any, k: int, seed: int, goal: float) -> list[float]:
    """The default fit's seconds and divergence, and the seconds to `goal` (infinite if never)."""
    fit, seconds = timed(lambda: fit_nmf(counts, k, seed))
    reached = np.flatnonzero(fit.trace <= goal)
    if not len(reached):
        return [seconds, fit.objective, np.inf]
    short, to_goal = timed(lambda: fit_nmf(counts, k, seed, max_iter=reached[0] + 1))
    return [seconds, fit.objective, to_goal if short.objective <= goal else seconds]


def beside_scikit_learn(corpus: Corpus, k: int) -> dict[str, Any]:
    counts = hold_out(corpus).training.counts.astype(float)
    peer = NMF(k, beta_loss="kullback-leibler", solver="mu", random_state=1)
    with threadpool_limits(1):
        _, peer_seconds = timed(lambda: peer.fit(counts))
    goal = peer.reconstruction_err_**2 / 2
    seconds, divergence, to_goal = np.mean([measure(counts, k, s, goal) for s in SEEDS], axis=0)
    return {
        "times as fast": f"{peer_seconds / seconds:.1f}",
        "to its divergence": f"{peer_seconds / to_goal:.1f}",
        "seconds": f"{seconds:.2f}",
        "scikit-learn's seconds": f"{peer_seconds:.2f}",
        "divergence": f"{divergence:,.0f}",
        "scikit-learn's divergence": f"{goal:,.0f}",
    }


def main() -> None:
    run(__doc__, fit_nmf, beside_scikit_learn)


if __name__ == "__main__":
    main()
