"""How often planted topics are called robust, and how often topics of noise are.

python -m benchmarks.verdicts [--generators separate learnt bursty] [--families stm lda nmf]
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.calibration import FOUND, GENERATORS, fit_family, partners, with_usual_filter
from benchmarks.harness import print_table
from topicgrid import models, topics
from topicgrid.topics.chance import sample_rows

SIZES = [(500, 300, 2), (1000, 60, 3), (5000, 15, 3), (20_000, 30, 1)]


def are_robust(counts: Any, family: str, k: int) -> tuple[models.Fit, np.ndarray]:
    """As in a study with one vocabulary and two larger values of K."""

    def words(fit: models.Fit) -> Any:
        tokens = [f"w{n}" for n in range(counts.shape[1])]
        return topics.in_single_words(fit.beta, tokens, fit.theta.mean(axis=0))

    chosen, shuffled = fit_family(family, counts, k), topics.shuffle_words(counts)
    noise = fit_family(family, shuffled, k)
    tests = (counts[sample_rows(counts, k)], k), (counts, k + 5), (counts, k + 10)
    matches = pd.concat(
        topics.match_topics(words(chosen), words(fit_family(family, *test)), words(noise)).assign(
            k=test[1]
        )
        for test in tests
    )
    scores = topics.cohesion(chosen.beta, counts)
    baseline = topics.noise_baseline(scores, topics.cohesion(noise.beta, shuffled))
    judged = topics.judge_topics(matches, scores["cohesion"].to_numpy(), baseline)
    return chosen, (judged["verdict"] == "robust").to_numpy()


def rates(generator: str, family: str, n: int, length: int, repeats: int) -> dict[str, str]:
    planted, noise = [], []
    for repeat in range(repeats):
        rng = np.random.default_rng([n, length, repeat])
        corpus = with_usual_filter(GENERATORS[generator](n, length, rng))
        fit, is_robust = are_robust(corpus.counts, family, len(corpus.beta))
        partner, similarity = partners(corpus.beta, fit)
        found = similarity >= FOUND
        planted += is_robust[partner[found]].tolist()
        shuffled = topics.shuffle_words(corpus.counts, seed=100 + repeat)
        noise += are_robust(shuffled, family, len(corpus.beta))[1].tolist()
    return {
        "planted and found": f"{sum(planted)} of {len(planted)}",
        "noise": f"{sum(noise)} of {len(noise)}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generators", nargs="*", default=list(GENERATORS))
    parser.add_argument("--families", nargs="*", default=["stm", "lda", "nmf"])
    arguments = parser.parse_args()
    for generator in arguments.generators:
        for family in arguments.families:
            print_table(
                [
                    {f"{generator}, {family}": f"{size[0]:,} × {size[1]}"}
                    | rates(generator, family, *size)
                    for size in SIZES
                ]
            )


if __name__ == "__main__":
    main()
