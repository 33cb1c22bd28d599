"""`fit_stm` beside topica, and beside R stm's stored fit of poliblog.

Both programs get the same nine tenths of a corpus, the same design, their default settings and one
thread. Compilation and the conversion of counts to topica's corpus are not timed. Each infers θ for
the other tenth in its own way, without covariates.
"""

import argparse
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import topica

from benchmarks.harness import (
    Corpus,
    HeldOut,
    hold_out,
    load_inaugural,
    load_poliblog,
    load_sotu,
    print_table,
    timed,
)
from topicgrid.models import fit_stm

CASES = ["inaugural-15", "poliblog-20", "poliblog-60", "sotu-50", "sotu-100"]


@cache
def load(name: str, poliblog: Path) -> Corpus:
    if name == "poliblog":
        return load_poliblog(poliblog)
    return {"inaugural": load_inaugural, "sotu": load_sotu}[name]()


def measure(held: HeldOut, k: int) -> list[list[float]]:
    """Seconds, held-out score and bound: ours, then topica's."""
    counts, design, tokens = held.training
    fit_stm(counts, k, design, max_iter=1)
    ours, our_seconds = timed(lambda: fit_stm(counts, k, design), repeats=3)
    documents, peer = topica.Corpus.from_documents(held.training.as_token_lists()), topica.STM(k)
    _, peer_seconds = timed(lambda: peer.fit(documents, design[:, 1:], num_threads=1))
    peer_beta = np.asarray(peer.topic_word)[:, pd.Index(peer.vocabulary).get_indexer(tokens)]
    peer_theta = np.asarray(peer.transform(held.seen.as_token_lists()))
    return [
        [our_seconds, held.score(ours.infer(held.seen.counts), ours.beta), ours.objective],
        [peer_seconds, held.score(peer_theta, peer_beta), peer.bound],
    ]


def beside_topica(corpus: Corpus, k: int) -> dict[str, Any]:
    # On a small corpus one split says little: both programs' iterations vary twofold with it.
    seeds = range(1, 11) if corpus.counts.sum() < 100_000 else [1]
    ours, peer = np.mean([measure(hold_out(corpus, seed), k) for seed in seeds], axis=0)
    return {
        "splits": len(seeds),
        "times as fast": f"{peer[0] / ours[0]:.1f}",
        "seconds": f"{ours[0]:.2f}",
        "topica's seconds": f"{peer[0]:.2f}",
        "held-out": f"{ours[1]:.3f}",
        "topica's held-out": f"{peer[1]:.3f}",
        "bound": f"{ours[2]:,.0f}",
        "topica's bound": f"{peer[2]:,.0f}",
    }


def on_two_threads(corpus: Corpus, k: int) -> dict[str, Any]:
    fit_stm(corpus.counts, k, corpus.design, max_iter=1)
    one, slow = timed(lambda: fit_stm(corpus.counts, k, corpus.design), repeats=3)
    two, fast = timed(lambda: fit_stm(corpus.counts, k, corpus.design, threads=2), repeats=3)
    identical = np.array_equal(one.beta, two.beta) and np.array_equal(one.theta, two.theta)
    return {"two threads against one": f"{slow / fast:.2f}", "identical": identical}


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poliblog", type=Path, help="its folder; without it, it is left out")
    parser.add_argument("--cases", nargs="+", choices=CASES, help="default: all")
    parser.add_argument("--threads", action="store_true", help="time two threads against one")
    options = parser.parse_args()
    available = [case for case in CASES if options.poliblog or not case.startswith("poliblog")]
    if not set(options.cases or []) <= set(available):
        parser.error("the poliblog cases need --poliblog")

    if options.poliblog:
        agreement = beside_r(load("poliblog", options.poliblog), options.poliblog)
        print_table([{"case": "poliblog-20, match_r"} | agreement])
    compare = on_two_threads if options.threads else beside_topica
    rows = []
    for case in options.cases or available:
        name, k = case.split("-")
        rows.append({"case": case} | compare(load(name, options.poliblog), int(k)))
    print_table(rows)


if __name__ == "__main__":
    main()
