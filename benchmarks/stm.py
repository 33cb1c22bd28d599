"""`fit_stm` beside topica, and beside R stm's stored fit of poliblog.

Both programs get the same nine tenths of a corpus, the same design, their default settings and one
thread. Compilation and the conversion of counts to topica's corpus are not timed. Each infers θ for
the other tenth in its own way, without covariates. Ours is also timed when it is cut off after the
fewest iterations that reach topica's held-out score.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import topica

from benchmarks.families import FURTHER_CASES, load, run
from benchmarks.harness import (
    Corpus,
    HeldOut,
    hold_out,
    print_table,
    timed,
)
from topicgrid.models import Fit, fit_stm

CASES = ["inaugural-15", "poliblog-20", "poliblog-60", "sotu-50", "sotu-100", *FURTHER_CASES]


def measure(held: HeldOut, k: int) -> list[list[float]]:
    """Seconds, held-out score, bound and seconds to the peer's score: ours, then topica's."""
    counts, design, tokens = held.training
    ours, our_seconds = timed(lambda: fit_stm(counts, k, design), repeats=3)
    documents, peer = topica.Corpus.from_documents(held.training.as_token_lists()), topica.STM(k)
    _, peer_seconds = timed(lambda: peer.fit(documents, design[:, 1:], num_threads=1))
    peer_beta = np.asarray(peer.topic_word)[:, pd.Index(peer.vocabulary).get_indexer(tokens)]
    peer_theta = np.asarray(peer.transform(held.seen.as_token_lists()))
    peer_score = held.score(peer_theta, peer_beta)

    def score(fit: Fit) -> float:
        return held.score(fit.infer(held.seen.counts), fit.beta)

    shorter = (
        timed(partial(fit_stm, counts, k, design, max_iter=n)) for n in range(1, ours.iterations)
    )
    level_seconds = next(
        (seconds for fit, seconds in shorter if score(fit) >= peer_score), our_seconds
    )
    return [
        [our_seconds, score(ours), ours.objective, level_seconds],
        [peer_seconds, peer_score, peer.bound, peer_seconds],
    ]


def beside_topica(corpus: Corpus, k: int) -> dict[str, Any]:
    # On a small corpus one split says little: both programs' iterations vary twofold with it.
    seeds = range(1, 11) if corpus.counts.sum() < 100_000 else [1]
    ours, peer = np.mean([measure(hold_out(corpus, seed), k) for seed in seeds], axis=0)
    return {
        "splits": len(seeds),
        "times as fast": f"{peer[0] / ours[0]:.1f}",
        "to its held-out score": f"{peer[3] / ours[3]:.1f}",
        "seconds": f"{ours[0]:.2f}",
        "topica's seconds": f"{peer[0]:.2f}",
        "held-out": f"{ours[1]:.3f}",
        "topica's held-out": f"{peer[1]:.3f}",
        "bound": f"{ours[2]:,.0f}",
        "topica's bound": f"{peer[2]:,.0f}",
    }


def beside_r(corpus: Corpus, folder: Path) -> dict[str, Any]:
    fit = fit_stm(corpus.counts, 20, corpus.design, match_r=True)
    table = pd.read_parquet(folder / "stm_k20_beta.parquet").set_index("token")
    r_beta = table.loc[corpus.tokens].to_numpy().T
    r_bounds = json.loads((folder / "stm_k20.json").read_text("utf-8"))["bound_by_iteration"]
    norms = np.linalg.norm(fit.beta, axis=1) * np.linalg.norm(r_beta, axis=1)
    lowest = ((fit.beta * r_beta).sum(axis=1) / norms).min()
    return {
        "lowest cosine with R": f"{lowest:.4f}",
        "bound": f"{fit.objective:,.0f}",
        "R's bound": f"{r_bounds[-1]:,.0f}",
        "iterations": fit.iterations,
        "R's iterations": len(r_bounds),
        "agrees": bool(lowest >= 0.98 and fit.objective >= r_bounds[-1] * 1.0005),
    }


def main() -> None:
    options = run(__doc__, fit_stm, beside_topica, CASES)
    if options.poliblog and not options.threads:
        agreement = beside_r(load("poliblog", options.poliblog), options.poliblog)
        print_table([{"case": "poliblog-20, match_r"} | agreement])


if __name__ == "__main__":
    main()
