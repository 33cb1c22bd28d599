"""What the benchmarks of LDA and NMF share: their cases, options and the test of two threads."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import (
    HeldOut,
    hold_out,
    load_inaugural,
    load_poliblog,
    load_sotu,
    print_table,
    timed,
)
from topicgrid.models.fit import Fit

CASES = ["inaugural-15", "poliblog-20", "sotu-50"]
SEEDS = 1, 2, 3


def on_two_threads(fit: Callable[..., Fit], counts: Any, k: int) -> dict[str, Any]:
    one, slow = timed(lambda: fit(counts, k), repeats=3)
    two, fast = timed(lambda: fit(counts, k, threads=2), repeats=3)
    identical = np.array_equal(one.beta, two.beta) and np.array_equal(one.theta, two.theta)
    return {"two threads against one": f"{slow / fast:.2f}", "identical": identical}


def run(
    description: str, fit: Callable[..., Fit], beside_peer: Callable[[HeldOut, int], dict[str, Any]]
) -> None:
    """Read the command line, and print a row for each case."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--poliblog", type=Path, help="its folder; without it, it is left out")
    parser.add_argument("--cases", nargs="+", choices=CASES, help="default: all")
    parser.add_argument("--threads", action="store_true", help="time two threads against one")
    options = parser.parse_args()
    loaders = {"inaugural": load_inaugural, "sotu": load_sotu}
    if options.poliblog:
        loaders["poliblog"] = lambda: load_poliblog(options.poliblog)
    available = [case for case in CASES if case.split("-")[0] in loaders]
    if not set(options.cases or []) <= set(available):
        parser.error("the poliblog case needs --poliblog")

    rows = []
    for case in options.cases or available:
        name, topics = case.split("-")
        held, k = hold_out(loaders[name]()), int(topics)
        counts = held.training.counts
        fit(counts, k, max_iter=1)  # compiles the kernels for this K
        row = on_two_threads(fit, counts, k) if options.threads else beside_peer(held, k)
        rows.append({"case": case} | row)
    print_table(rows)
