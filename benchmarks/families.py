"""What the benchmarks of the model families share: options, corpora and the test of two threads."""

import argparse
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import call
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import harness
from benchmarks.harness import Corpus, print_table, timed
from topicgrid.kernels.threads import block_map
from topicgrid.models.fit import Fit

FURTHER_CASES = ["news-40", "reviews-30", "sentences-20", "commons-20", "bundestag-25"]
CASES = ["inaugural-15", "poliblog-20", "sotu-50", *FURTHER_CASES]
SEEDS = 1, 2, 3
ROUNDS = 5


@cache
def load(name: str, poliblog: Path | None) -> Corpus:
    if name == "poliblog":
        return harness.load_poliblog(poliblog)
    return getattr(harness, f"load_{name}")()


def on_two_threads(fit: Callable[..., Fit], corpus: Corpus, k: int) -> dict[str, Any]:
    """Medians of rounds that take turns, since the machine's speed drifts. Two separate fits at
    once show the most that its two cores give."""
    options = {"design": corpus.design} if fit.__name__ == "fit_stm" else {}
    work, gains, ceilings = partial(fit, corpus.counts, k, **options), [], []
    for _ in range(ROUNDS):
        (one, slow), (two, fast) = timed(work), timed(partial(work, threads=2))
        gains.append(slow / fast)
        with block_map(2) as each:
            ceilings.append(2 * slow / timed(partial(each, call, [work, work]))[1])
    return {
        "two threads against one": f"{np.median(gains):.2f}",
        "range": f"{min(gains):.2f} to {max(gains):.2f}",
        "two fits at once": f"{np.median(ceilings):.2f}",
        "identical": np.array_equal(one.beta, two.beta) and np.array_equal(one.theta, two.theta),
    }


def run(
    description: str,
    fit: Callable[..., Fit],
    beside_peer: Callable[[Corpus, int], dict[str, Any]],
    cases: Sequence[str] = CASES,
) -> argparse.Namespace:
    """Read the command line, and print a row for each case."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--poliblog", type=Path, help="its folder; without it, it is left out")
    parser.add_argument("--cases", nargs="+", choices=cases, help="default: all")
    parser.add_argument("--threads", action="store_true", help="time two threads against one")
    options = parser.parse_args()
    available = [case for case in cases if options.poliblog or not case.startswith("poliblog")]
    if not set(options.cases or []) <= set(available):
        parser.error("the poliblog cases need --poliblog")

    rows = []
    for case in options.cases or available:
        name, topics = case.split("-")
        corpus, k = load(name, options.poliblog), int(topics)
        fit(corpus.counts, k, max_iter=3)  # Compiles the kernels for this K.
        row = on_two_threads(fit, corpus, k) if options.threads else beside_peer(corpus, k)
        rows.append({fit.__name__: case} | row)
    print_table(rows)
    return options
